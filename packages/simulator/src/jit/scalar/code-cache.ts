/**
 * The code cache: the regions that have been translated, by their entry. It translates a new one
 * when a block gets hot.
 */

import { getOrInsert } from "@linx/diagnostics";
import type { Focus } from "../../execute/observer.ts";
import type { AddressRange } from "../../state/memory.ts";
import { codeMap, codeRange } from "../../state/memory-map.ts";
import { numberOf } from "../../state/numbers.ts";
import type { LoadedBlock, Step } from "../../state/program.ts";
import type { JitContext, Translated } from "../host.ts";
import { FunctionWriter } from "../wasm.ts";
import type { RegionContext } from "./build.ts";
import { BlockCounters } from "./counters.ts";
import { translateDispatcher, translateRelay } from "./entries.ts";
import type { DirectBlocks } from "./launch.ts";
import type { Profile } from "./regions/profile.ts";
import { formRegion, lengthOf, type Node, pieceOf } from "./regions/region.ts";
import { unrollLoops } from "./regions/unroll.ts";
import { usageOf } from "./regions/usage.ts";
import { type SideExit, SideExits } from "./side-exits.ts";
import { translateRegion } from "./translate.ts";

/** An entry of the table has 16 bits. */
const maxRegions = 0xffff;
/** The first regions import the table, which makes their calls quicker. */
const directRegions = 200;

export class CodeCache {
  readonly sideExits = new SideExits();
  readonly counters: BlockCounters;
  /** How many functions it has translated. */
  translations = 0;

  readonly #context: RegionContext;
  readonly #profile: Profile;
  readonly #codeRange: AddressRange;
  readonly #entries: Uint16Array;
  /** By the address of the step, the index in the table of each later piece of a long block. */
  readonly #pieces = new Map<number, number>();
  /** The regions that have an index in the table, and are yet to be translated. */
  readonly #waiting: { nodes: Node[]; index: number }[] = [];
  /** Made when the first region runs. */
  #dispatcher: Translated | undefined;
  /** What the cached regions leave to the interpreter. */
  #focus: Focus | undefined;

  constructor(context: JitContext, profile: Profile, direct: DirectBlocks) {
    const { machine, host } = context;
    const range = codeRange(machine.image);
    this.counters = new BlockCounters(context);
    this.#context = {
      ...context,
      profile,
      direct,
      counters: this.counters,
      restOf: (block, step) => this.#restOf(block, step),
    };
    this.#profile = profile;
    this.#codeRange = range;
    const halfwords = Math.ceil((range.end - range.start) / 2);
    this.#entries = new Uint16Array(host.memory.buffer, codeMap, halfwords);
    host.table.set(0, host.instantiate(new FunctionWriter().codeSection()));
  }

  /** Profiles the block at `pc`. Returns whether a region starts there, which may be new. */
  visit(): boolean {
    const { machine, program, observers, host } = this.#context;
    const { focus } = observers;
    if (focus !== this.#focus) this.#flush(focus);

    const address = numberOf(machine.pc);
    const { block: last } = machine.barg;
    const from =
      last?.address === machine.previous
        ? last
        : program.blockAt(machine.previous);
    if (from?.branch === "IND" || from?.branch === "ICALL")
      this.#profile.noteTarget(from, address);
    if (this.#isEntry(address)) return true;

    const block = program.blockAt(address);
    const isDue =
      block &&
      this.#profile.visit(block) &&
      this.#canTranslate(block) &&
      host.table.length <= maxRegions;
    if (!isDue) return false;

    const nodes = this.#formRegion(address, from);
    const unrolled = unrollLoops(nodes, this.#profile);
    this.#profile.noteRegion(nodes.map((node) => node.block));
    this.#entries[this.#indexOf(address)] = this.#reserve(unrolled);
    for (let next = this.#waiting.pop(); next; next = this.#waiting.pop())
      this.#translate(next.nodes, next.index, true);
    return true;
  }

  /** Runs regions from the `pc` in its slot, on the fuel in the counter. */
  dispatch(): void {
    this.#dispatcher ??= this.#context.host.instantiate(
      translateDispatcher(this.#codeRange),
      this.#context.host.table,
    );
    this.#dispatcher(0);
  }

  #flush(focus: Focus | undefined): void {
    this.#focus = focus;
    this.#profile.clear();
    this.#entries.fill(0);
    this.#pieces.clear();
  }

  #canTranslate(block: LoadedBlock): boolean {
    const { launches, tiles } = this.#context.direct;
    return usageOf(block).isTranslatable
      ? !this.#focus?.includes(block)
      : launches.allows(block) || tiles.allows(block);
  }

  #isEntry(address: number): boolean {
    return Boolean(this.#entries[this.#indexOf(address)]);
  }

  #indexOf(address: number): number {
    return (address - this.#codeRange.start) / 2;
  }

  /**
   * After a call or a computed jump, the region takes all the blocks that it can reach. From
   * elsewhere it is only a bridge, and ends where another region starts.
   */
  #formRegion(address: number, from: LoadedBlock | undefined): Node[] {
    const { machine, program } = this.#context;
    const branch = from?.branch;
    const isWhole = branch === "CALL" || branch === "ICALL" || branch === "IND";

    const blockAt = (at: number): LoadedBlock | undefined => {
      const block = program.blockAt(at);
      return block && this.#canTranslate(block) ? block : undefined;
    };
    const hasOwnRegion = (at: number): boolean => !isWhole && this.#isEntry(at);
    return formRegion(
      { image: machine.image, profile: this.#profile, blockAt, hasOwnRegion },
      address,
    );
  }

  #restOf(block: LoadedBlock, step: number): number {
    const { address } = block.steps[step] as Step;
    return getOrInsert(this.#pieces, address, () =>
      this.#reserve([pieceOf(block, step)]),
    );
  }

  #reserve(nodes: Node[]): number {
    const index = this.#context.host.table.grow(1);
    this.#waiting.push({ nodes, index });
    return index;
  }

  /** A region whose guess fails as often as makes a block hot is translated again, with no guess. */
  #translate(nodes: Node[], index: number, isGuess: boolean): void {
    const { host, hotAfter } = this.#context;
    let failures = 0;
    const onFailure = (): void => {
      if (failures++ === hotAfter) this.#translate(nodes, index, false);
    };
    const numberOf = (exit: SideExit): number =>
      this.sideExits.add(
        exit,
        isGuess && !exit.isRoutine ? onFailure : undefined,
      );

    this.translations += 1;
    this.#profile.noteTranslation(lengthOf(nodes));
    const isRelayed = index > directRegions;
    if (isRelayed && !host.relay.get(0))
      host.relay.set(0, host.instantiate(translateRelay(), host.table));
    const options = { isGuess, isRelayed, numberOf };
    host.table.set(index, translateRegion(nodes, this.#context, options));
  }
}
