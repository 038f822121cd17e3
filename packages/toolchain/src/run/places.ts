/** Where data goes to or comes from: a symbol, `SYMBOL+OFFSET`, an address or `sp-N`. */
import { hex } from "@linx/diagnostics";
import type { Executable } from "@linx/elf";
import { ggpr } from "@linx/isa";
import { deviceRange, type Process } from "@linx/simulator";
import { DataError, parseInteger } from "@linx/tensors";
import { type DataSymbol, findData, findSymbol } from "./symbols.ts";

export interface MemoryPlace {
  /** As the user wrote it. */
  readonly name: string;
  readonly address: number;
  /** Set for a bare symbol, whose size the data must match. Any other place takes the data's size. */
  readonly symbol?: DataSymbol;
  /** Whether it is counted from `sp`. */
  readonly isOnStack?: boolean;
  /** The bytes from here to the end of the symbol that an offset leads into. */
  readonly room?: number;
}

/** A base, then an offset and an alignment, which are both optional. */
const placePattern = /^(.+?)([-+]\d\w*)?(?:@(\d\w*))?$/;

const stackHelp =
  "the stack lies below `sp`, and a place is the lowest address of its data";

export class MemoryPlaces {
  readonly #executable: Executable;
  readonly #load: () => Process;
  #loaded: Process | undefined;

  /** `load` gives the process at its entry point. It is not called for bare symbols. */
  constructor(executable: Executable, load: () => Process) {
    this.#executable = executable;
    this.#load = load;
  }

  get #process(): Process {
    this.#loaded ??= this.#load();
    return this.#loaded;
  }

  get #sp(): bigint {
    return this.#process.machine.registers.ggpr(ggpr.sp);
  }

  find(name: string): MemoryPlace {
    const executable = this.#executable;
    const [, base = name, offset, alignment] = placePattern.exec(name) ?? [];
    const isAddress = /^\d/.test(base);
    if (
      (base === name && base !== "sp" && !isAddress) ||
      executable.symbols.some((symbol) => symbol.name === name)
    ) {
      const symbol = findData(executable, name);
      return { name, address: symbol.address, symbol };
    }

    const from = (start: bigint): number =>
      Number(roundDown(start + parseInteger(offset ?? "0"), alignment));
    if (isAddress) return { name, address: from(parseInteger(base)) };
    if (base === "sp")
      return { name, address: from(this.#sp), isOnStack: true };

    const { value, size } = findSymbol(executable, base);
    const address = from(value);
    const room = Number(value) + size - address;
    return { name, address, ...(room > 0 && room <= size && { room }) };
  }

  /** Refuses `size` bytes at a place with no size of its own, unless they are all memory for data. */
  checkHolds({ address, isOnStack, room }: MemoryPlace, size: number): void {
    if (room !== undefined && size > room) {
      throw new DataError(
        `its symbol ends after ${room} bytes, and the data has ${size}`,
        `to reach beyond the symbol, give the address, ${hex(address)}`,
      );
    }

    const process = this.#process;
    const { memory, image } = process.machine;
    const bytes = `its ${size} bytes at ${hex(address)}`;
    const floor = process.heap.extent.start;
    if (isOnStack && process.guardsStack && address < floor) {
      throw new DataError(
        `${bytes} start below the stack, which can grow down to ${hex(floor)}`,
        "`--memory SIZE` gives the stack more room",
      );
    }
    if (!memory.holds(address, size)) {
      const { start, end } = memory.window;
      throw new DataError(
        `${bytes} are not all in memory, which is from ${hex(start)} to ${hex(end)}`,
        isOnStack
          ? stackHelp
          : end === deviceRange.start
            ? "this program's memory ends at the devices, whatever `--memory` is; name a buffer on the stack as `sp-N`"
            : "memory starts with the program, and `--memory SIZE` sets how much follows it",
      );
    }

    const code = image.sections.find(
      (section) =>
        Math.max(section.address, address) <
        Math.min(section.end, address + size),
    );
    if (code)
      throw new DataError(`${bytes} overlap the code of ${code.section.name}`);
  }

  /** Refuses to fill bytes that the loader would then overwrite with the arguments. */
  checkBelowArguments({ address }: MemoryPlace, size: number): void {
    const excess = Math.min(size, address + size - Number(this.#sp));
    if (excess > 0 && this.#process.guardsStack) {
      throw new DataError(
        `${excess} of its ${size} bytes lie from \`sp\` upward, where the arguments are`,
        stackHelp,
      );
    }
  }
}

function roundDown(address: bigint, alignmentText = "1"): bigint {
  const alignment = parseInteger(alignmentText);
  if (alignment > 0n && (alignment & (alignment - 1n)) === 0n)
    return address & -alignment;
  throw new DataError(`an alignment is a power of two, not ${alignmentText}`);
}
