/**
 * The code cache: the regions that have been translated, by their entry. It translates a new one
 * when a block gets hot.
 */
import type { Focus } from "../../execute/observer.ts";
import type { AddressRange } from "../../state/memory.ts";
import { codeMap, codeRange } from "../../state/memory-map.ts";
import type { LoadedBlock } from "../../state/program.ts";
import type { JitContext, Translated } from "../host.ts";
import { FunctionWriter } from "../wasm.ts";
import type { Node } from "./control-flow.ts";
import { BlockCounters } from "./counters.ts";
import { translateDispatcher } from "./entries.ts";
import { Profile } from "./profile.ts";
import { formRegion } from "./region.ts";
import { SideExits } from "./side-exits.ts";
import { RegionTranslator } from "./translate.ts";

/** An entry of the table has 16 bits. */
const maxRegions = 0xffff;

export class CodeCache {
  readonly sideExits = new SideExits();
  readonly counters: BlockCounters;
  /** The length of the longest translated block, in instructions. */
  longestBlock = 1;

  readonly #context: JitContext;
  readonly #profile: Profile;
  readonly #codeRange: AddressRange;
  readonly #entries: Uint16Array;
  /** Made when the first region runs. */
  #dispatcher: Translated | undefined;
  /** What the cached regions leave to the interpreter. */
  #focus: Focus | undefined;

  constructor(context: JitContext) {
    const { machine, host, hotAfter } = context;
    const range = codeRange(machine.image);
    this.#context = context;
    this.counters = new BlockCounters(context);
    this.#profile = new Profile(hotAfter);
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

    const address = Number(machine.pc);
    const from = program.blockAt(machine.previous);
    if (from?.branch === "IND" || from?.branch === "ICALL")
      this.#profile.noteTarget(from, address);
    if (this.#isEntry(address)) return true;

    const block = program.blockAt(address);
    const isDue =
      block && this.#profile.visit(block) && host.table.length <= maxRegions;
    const region = isDue && this.#compile(address, from);
    if (!region) return false;

    this.#entries[this.#indexOf(address)] = host.table.grow(1, region);
    return true;
  }

  /** Runs regions from the `pc` in its slot, on the fuel in the counter. */
  dispatch(): void {
    this.#dispatcher ??= this.#context.host.instantiate(
      translateDispatcher(this.#codeRange),
    );
    this.#dispatcher(0);
  }

  #flush(focus: Focus | undefined): void {
    this.#focus = focus;
    this.#profile.clear();
    this.#entries.fill(0);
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
      return block && this.#focus?.includes(block) ? undefined : block;
    };
    const hasOwnRegion = (at: number): boolean => !isWhole && this.#isEntry(at);
    return formRegion(
      { image: machine.image, profile: this.#profile, blockAt, hasOwnRegion },
      address,
    );
  }

  #compile(
    address: number,
    from: LoadedBlock | undefined,
  ): Translated | undefined {
    const context = this.#context;
    const nodes = this.#formRegion(address, from);
    if (nodes.length === 0) return undefined;

    const blocks = nodes.map(({ block }) => block);
    const lengths = blocks.map(({ length }) => length);
    this.#profile.noteRegion(blocks);
    this.longestBlock = Math.max(this.longestBlock, ...lengths);

    const translator = new RegionTranslator(
      nodes,
      context,
      this.sideExits,
      this.counters,
    );
    return context.host.instantiate(translator.codeSection());
  }
}
