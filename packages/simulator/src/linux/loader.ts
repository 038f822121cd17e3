/** Loads an executable, and makes the process that is about to run its first block. */
import type { Image } from "@linx/blocks";
import { hex } from "@linx/diagnostics";
import { alignUp, type Executable, pageSize } from "@linx/elf";
import { ggpr, maxLanes, userRing } from "@linx/isa";
import { type Machine, machineAtReset } from "../state/machine.ts";
import { type AddressRange, Memory } from "../state/memory.ts";
import { guestOffset } from "../state/memory-map.ts";
import { cString } from "./calls/parameters.ts";
import { Descriptors } from "./descriptors.ts";
import { deviceRange, virtDevices } from "./devices.ts";
import { FileTree } from "./file-tree.ts";
import { Heap } from "./heap.ts";
import {
  endOfHeap,
  guardBytes,
  mebibyte,
  memorySizes,
  windowAround,
} from "./layout.ts";
import type { Process, ProcessHost } from "./process.ts";
import { extendStack } from "./stack.ts";

const maxArgumentBytes = 2 * mebibyte;
const maxImageBytes = 1024 * mebibyte;

/** The program cannot be started. */
export class LoadError extends Error {}

/** Bytes that are put in memory before the program starts. Memory is mapped there, even if they are none. */
export interface Patch {
  readonly address: number;
  readonly bytes: Uint8Array;
  /** The stack then reaches down to them from the start. */
  readonly isOnStack?: boolean;
}

/** A function to start at, in place of the entry point. */
export interface Call {
  readonly address: number;
  readonly arguments: readonly bigint[];
}

export interface LoadOptions extends ProcessHost {
  /** `argv`, the program's name included. */
  readonly arguments?: readonly string[];
  /** The run ends when this function returns. */
  readonly call?: Call;
  /** Starts in ACR0 with no arguments, as a program that defines `__end_init_stack` always does. */
  readonly bareMetal?: boolean;
  readonly patches?: readonly Patch[];
  readonly lanes?: number;
}

export function load(
  executable: Executable,
  image: Image,
  options: LoadOptions,
): Process {
  const { call, patches = [], lanes = maxLanes, environment = {} } = options;
  const refusal = loadRefusal(executable);
  if (refusal) throw new LoadError(refusal);

  const extent = extentOf(withStoredCopies(executable));
  const memory = allocate(executable, image, extent, options);
  const { window } = memory;
  const boardStack =
    declaredStack(executable) ??
    (options.bareMetal ? BigInt(window.end) : undefined);
  const isLinux = boardStack === undefined;

  // A board has only the stored copy of a variable, until start-up code copies it.
  const loaded = withStoredCopies(executable).filter(
    ({ write, loadAddress }) =>
      isLinux || call || !write || loadAddress === undefined,
  );
  fill(memory, [...loaded, ...patches]);

  const [, argument] = options.arguments ?? [];
  if (!isLinux && !call && argument !== undefined)
    throw new LoadError(
      `a program on bare metal has no arguments, so it cannot be given \`${argument}\``,
    );

  const machine = machineAtReset(image, memory, {
    entry: call?.address ?? executable.entry,
    ring: isLinux ? userRing : 0,
    lanes,
  });

  const sp = call
    ? passArguments(machine, call)
    : (boardStack ?? buildStack(memory, executable, options.arguments ?? []));
  machine.registers.setGgpr(ggpr.sp, sp);

  const heap = new Heap(memory, { start: extent.end, end: endOfHeap(window) });
  const process: Process = {
    machine,
    memory,
    environment,
    output: options.output,
    descriptors: new Descriptors(),
    files: new FileTree(environment.fileSystem),
    heap,
    guardsStack: isLinux,
    warned: new Set(),
    blockedSignals: 0n,
    randomState: 0x2545_f491,
  };

  if (isLinux) memory.stackLimit = heap.extent.end + guardBytes;
  else heap.expose(extent.end);
  for (const { address, bytes, isOnStack } of patches) {
    if (isOnStack && isLinux) extendStack(process, address);
    else if (address + Math.max(bytes.length, 1) > extent.end)
      heap.expose(address);
  }
  return process;
}

export function fill(memory: Memory, patches: readonly Patch[]): void {
  for (const { address, bytes } of patches)
    memory.bytes(BigInt(address), bytes.length).set(bytes);
}

/** Puts a machine that has already run at the start of a function. */
export function enterCall(machine: Machine, call: Call): void {
  machine.pc = BigInt(call.address);
  machine.registers.setGgpr(ggpr.sp, passArguments(machine, call));
}

/** The board starts sp at this symbol, so a program that defines it is meant for bare metal. */
function declaredStack({ symbols }: Executable): bigint | undefined {
  const { value } =
    symbols.find(({ name }) => name === "__end_init_stack") ?? {};
  return value ? BigInt(value) : undefined;
}

/** The segments, after a read-only copy of each that has a load address. */
function withStoredCopies({ segments }: Executable): Executable["segments"] {
  const copies = segments.flatMap(({ loadAddress: address, bytes }) =>
    address === undefined
      ? []
      : { address, bytes, size: bytes.length, write: false, execute: false },
  );
  return [...copies, ...segments];
}

/** What is wrong with the segments of an executable, if they cannot be loaded. */
export function loadRefusal(executable: Executable): string | undefined {
  const segments = withStoredCopies(executable);
  if (segments.length === 0) return "the executable has nothing to load";

  const { start, end } = extentOf(segments);
  if (end - start <= maxImageBytes) return undefined;

  const huge = segments.find(({ size }) => size > maxImageBytes);
  const cause = huge
    ? `its segment at ${hex(huge.address)} takes ${Number((huge.size / 2 ** 30).toFixed(1))} GiB, so `
    : "";
  return `${cause}the program spans ${hex(start)} to ${hex(end)}, and the simulator loads at most 1 GiB`;
}

function extentOf(segments: Executable["segments"]): AddressRange {
  const lowest = Math.min(...segments.map(({ address }) => address));
  const end = alignUp(
    Math.max(...segments.map(({ address, size }) => address + size)),
    pageSize,
  );
  return { start: lowest - (lowest % pageSize), end };
}

/** The code sections, less the data in those that are writable. */
function codeRangesOf(image: Image): AddressRange[] {
  return image.sections.flatMap(({ section, address, end }) => {
    if (!section.flags.write) return { start: address, end };

    const ranges: AddressRange[] = [];
    for (let start = address; start < end; ) {
      const next = Math.min(image.nextMapping(start), end);
      if (image.endOfData(start) === undefined)
        ranges.push({ start, end: next });
      start = next;
    }
    return ranges;
  });
}

function allocate(
  executable: Executable,
  image: Image,
  extent: AddressRange,
  { environment, output }: LoadOptions,
): Memory {
  const window = windowAround(
    extent,
    environment?.memory ?? memorySizes.standard,
  );
  if (endOfHeap(window) < extent.end) {
    throw new LoadError(
      `the program leaves no room for a stack below the devices at ${hex(deviceRange.start)}`,
    );
  }

  const readOnly = [
    ...executable.segments
      .filter(({ write, loadAddress }) => !write && loadAddress === undefined)
      .map(({ address, size }) => ({ start: address, end: address + size })),
    ...codeRangesOf(image),
  ];
  try {
    return new Memory(
      guestOffset(image),
      window,
      readOnly,
      virtDevices(output),
    );
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new LoadError(
      "the host has no room for the program's memory, which `--memory` sets",
    );
  }
}

/** Where a called function returns to. It is above the stack, so no code is there. */
export function returnAddress({ window }: Memory): bigint {
  return BigInt(window.end);
}

/** Passes them in a0 to a7, and the rest in 8 bytes each from sp upward. Returns that sp. */
function passArguments({ memory, registers }: Machine, call: Call): bigint {
  const inRegisters = call.arguments.slice(0, ggpr.a7 - ggpr.a0 + 1);
  for (const [index, word] of inRegisters.entries())
    registers.setGgpr(ggpr.a0 + index, word);
  registers.setGgpr(ggpr.ra, returnAddress(memory));

  const rest = BigInt64Array.from(call.arguments.slice(inRegisters.length));
  if (rest.byteLength > maxArgumentBytes) throw tooManyArguments();

  const sp = BigInt(memory.window.end - alignUp(rest.byteLength, 16));
  memory.writableBytes(sp, rest.byteLength).set(new Uint8Array(rest.buffer));
  return sp;
}

function tooManyArguments(): LoadError {
  return new LoadError("the arguments take more than 2 MiB");
}

/** argc, argv, an empty environment and the auxiliary vector, as Linux lays them out. */
function buildStack(
  memory: Memory,
  { entry, programHeaders }: Executable,
  argv: readonly string[],
): bigint {
  let top = memory.window.end;
  const push = (bytes: Uint8Array, alignment = 1): number => {
    top -= bytes.length;
    top -= top % alignment;
    if (top < memory.window.end - maxArgumentBytes) throw tooManyArguments();
    memory.writableBytes(BigInt(top), bytes.length).set(bytes);
    return top;
  };

  const strings = argv.map((text) => push(cString(text)));
  // AT_RANDOM's bytes are fixed, since runs are deterministic.
  const randomBytes = push(Uint8Array.from({ length: 16 }, (_, at) => at + 1));

  // biome-ignore format: a table
  const auxiliary = [
    [3,  programHeaders?.address ?? 0],   // AT_PHDR
    [4,  programHeaders?.entrySize ?? 0], // AT_PHENT
    [5,  programHeaders?.count ?? 0],     // AT_PHNUM
    [6,  pageSize],                       // AT_PAGESZ
    [9,  entry],                          // AT_ENTRY
    [25, randomBytes],                    // AT_RANDOM
    [0,  0],
  ];
  const words = [argv.length, ...strings, 0, 0, ...auxiliary.flat()];
  // From the start of a page, so that the alignment of frames does not depend on the arguments.
  return BigInt(
    push(new Uint8Array(BigUint64Array.from(words, BigInt).buffer), pageSize),
  );
}
