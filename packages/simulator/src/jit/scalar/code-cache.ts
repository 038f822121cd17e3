/** The regions that have been translated, and the making of new ones. */
import type { Machine } from "../../state/machine.ts";
import type { AddressRange } from "../../state/memory.ts";
import type { LoadedBlock, Program } from "../../state/program.ts";
import type { Host, Translated } from "../host.ts";
import { codeRange, entryTable } from "../layout.ts";
import { FunctionWriter } from "../wasm.ts";
import type { Node } from "./control-flow.ts";
import { translateDispatcher } from "./entries.ts";
import type { FloatWatch } from "./float-flags.ts";
import { History } from "./profile.ts";
import { formRegion } from "./region.ts";
import { BailOuts } from "./side-exits.ts";
import { translate } from "./translate.ts";

/** An entry of the table has 16 bits. */
const maxRegions = 0xffff;

export class RegionTable {
  readonly bailOuts = new BailOuts();
  /** Of all that is translated, in instructions. */
  longestBlock = 1;

  readonly #machine: Machine;
  readonly #program: Program;
  readonly #host: Host;
  readonly #history: History;
  readonly #floatWatch: FloatWatch | undefined;
  readonly #codeRange: AddressRange;
  readonly #entries: Uint16Array;
  /** Made when the first region runs. */
  #dispatcher: Translated | undefined;

  constructor(
    machine: Machine,
    program: Program,
    host: Host,
    hotAfter: number,
    floatWatch: FloatWatch | undefined,
  ) {
    const range = codeRange(machine.image);
    this.#machine = machine;
    this.#program = program;
    this.#host = host;
    this.#history = new History(hotAfter);
    this.#floatWatch = floatWatch;
    this.#codeRange = range;
    this.#entries = new Uint16Array(
      machine.memory.wasm.buffer,
      entryTable,
      Math.ceil((range.end - range.start) / 2),
    );
    host.table.set(0, host.instantiate(new FunctionWriter().module()));
  }

  clear(): void {
    this.#history.clear();
    this.#entries.fill(0);
  }

  /** Notes that the machine has come to its `pc`. Gives whether a region starts there, which may be new. */
  visit(): boolean {
    const address = Number(this.#machine.pc);
    const from = this.#previousBlock;
    if (from?.branch === "IND" || from?.branch === "ICALL")
      this.#history.noteTarget(from, address);
    if (this.#isEntry(address)) return true;

    const block = this.#program.blockAt(address);
    const isDue =
      block &&
      this.#history.visit(block) &&
      this.#host.table.length <= maxRegions;
    const region = isDue && this.#compile(address);
    if (!region) return false;

    this.#entries[this.#indexOf(address)] = this.#host.table.grow(1, region);
    return true;
  }

  /** From the `pc` in its slot, on the fuel in the counter. */
  run(): void {
    this.#dispatcher ??= this.#host.instantiate(
      translateDispatcher(this.#codeRange),
    );
    this.#dispatcher(0);
  }

  get #previousBlock(): LoadedBlock | undefined {
    const { previous } = this.#machine;
    return previous === undefined ? undefined : this.#program.blockAt(previous);
  }

  #isEntry(address: number): boolean {
    return Boolean(this.#entries[this.#indexOf(address)]);
  }

  #indexOf(address: number): number {
    return (address - this.#codeRange.start) / 2;
  }

  /**
   * A function gets all of its blocks, and so does a case of a jump table, which older
   * regions did not know of. From elsewhere it is enough to get into another region.
   */
  #formRegion(address: number): Node[] {
    const { image, focus } = this.#machine;
    const { branch } = this.#previousBlock ?? {};
    const isWhole = branch === "CALL" || branch === "ICALL" || branch === "IND";

    const blockAt = (at: number): LoadedBlock | undefined => {
      const block = this.#program.blockAt(at);
      return block && focus?.includes(block) ? undefined : block;
    };
    const isCeded = (at: number): boolean => !isWhole && this.#isEntry(at);
    return formRegion(
      { image, history: this.#history, blockAt, isCeded },
      address,
    );
  }

  #compile(address: number): Translated | undefined {
    const { memory, focus } = this.#machine;
    const nodes = this.#formRegion(address);
    if (nodes.length === 0) return undefined;

    const blocks = nodes.map(({ block }) => block);
    const lengths = blocks.map(({ length }) => length);
    this.#history.noteRegion(blocks);
    this.longestBlock = Math.max(this.longestBlock, ...lengths);

    const { delegate } = this.#host;
    return this.#host.instantiate(
      translate(nodes, {
        memory,
        delegate,
        codeRange: this.#codeRange,
        bailOuts: this.bailOuts,
        floatWatch: this.#floatWatch,
        guarded: focus?.accesses,
      }),
    );
  }
}
