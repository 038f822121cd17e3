/**
 * Which instruction or block made what a relative register names.
 *
 * Instructions are joined into one graph whose edges point backwards. From a read of
 * `t#2` the search walks back along every path, counts the pushes onto T, and stops at
 * the second. A state is an instruction and a count, so a loop is walked at most once
 * for each count.
 */
import {
  type Block,
  type BlockNode,
  bindingsOf,
  hasComputedJump,
} from "@linx/blocks";
import type { SourceLocation } from "@linx/diagnostics";
import { destinationsOf, effectsOf, queueOf } from "@linx/isa";
import { append, type Code, partsOf, rootOf, type Site } from "./code.ts";

/** Why a path gives no producer, or may not be the only way. */
export type Gap =
  "start" | "caller" | "resumption" | "group" | "jump" | "error";

export interface Origins {
  /** In the order of the source. */
  readonly producers: readonly SourceLocation[];
  readonly gaps: ReadonlySet<Gap>;
}

export interface Reading {
  /** In lower case, such as `vt`, `u` or `acc`. */
  readonly queue: string;
  readonly distance: number;
  /** A header reads tiles, and so its `t` is another than an instruction's. */
  readonly isTile: boolean;
}

/** What may come just before an instruction. */
type Antecedent = number | Gap;

export class Producers {
  readonly #code: Code;
  readonly #before = new Map<number, Antecedent[]>();
  /** By the address of its last part, where a block's tiles come to be. */
  readonly #commits = new Map<number, Block>();
  /** The instructions just before a wrong statement. */
  readonly #beforeHoles = new Set<number>();

  constructor(code: Code) {
    this.#code = code;
    for (const node of code.graph) this.#addBlock(node);

    for (const body of code.bodies) {
      const mayBeJumpedInto = hasComputedJump(body);
      append(this.#before, body.address, "group");
      for (const [from, { successors }] of body.steps) {
        if (mayBeJumpedInto) append(this.#before, from, "jump");
        for (const to of successors) append(this.#before, to, from);
      }
    }

    for (const hole of code.holes) {
      const { before, within, after } = code.around(rootOf(hole).line);
      // An instruction that lacks only a value still pushes what it should.
      if (code.sitesOf(hole).length > 0) continue;
      if (within.length > 0 && !hole.chain) continue;
      for (const site of [before, ...within]) {
        if (site) this.#beforeHoles.add(site.instruction.address);
      }
      if (after && !after.block)
        append(this.#before, after.instruction.address, "error");
    }
  }

  #addBlock(node: BlockNode): void {
    const { block, next, target, entrance, predecessors } = node;
    let last: number | undefined;
    for (const { address } of partsOf(block)) {
      if (last !== undefined) append(this.#before, address, last);
      last = address;
    }
    if (last === undefined) return;

    this.#commits.set(last, block);
    for (const to of [next, target]) {
      if (to) append(this.#before, to.block.address, last);
    }
    if (node.mayBeJumpedTo) append(this.#before, block.address, "jump");
    if (entrance || predecessors === 0) {
      const gap = entrance === "function" ? "caller" : entrance;
      append(this.#before, block.address, gap ?? "resumption");
    }
  }

  /** For a read by these instructions. */
  before(sites: readonly Site[], reading: Reading): Origins {
    const starts = sites.flatMap(
      ({ instruction }) => this.#before.get(instruction.address) ?? [],
    );
    return this.#search(starts, reading);
  }

  /** For a read by a wrong statement, which follows this instruction. */
  after({ instruction }: Site, reading: Reading): Origins {
    return this.#search([instruction.address], reading, instruction.address);
  }

  #search(
    starts: readonly Antecedent[],
    reading: Reading,
    beforeOwnHole?: number,
  ): Origins {
    const found = new Set<Site>();
    const gaps = new Set<Gap>();
    const seen = new Set<string>();
    const pending = starts.map((at) => ({ at, left: reading.distance }));

    for (const { at, left } of pending) {
      if (seen.has(`${at} ${left}`)) continue;
      seen.add(`${at} ${left}`);

      if (typeof at === "string") gaps.add(at);
      else if (this.#beforeHoles.has(at) && at !== beforeOwnHole)
        gaps.add("error");
      else {
        const { pushes, producer } = this.#pushesAt(at, reading);
        if (pushes < left) {
          for (const earlier of this.#before.get(at) ?? [])
            pending.push({ at: earlier, left: left - pushes });
        } else if (producer) found.add(producer);
      }
    }

    const sites = [...found].sort((a, b) => a.line - b.line);
    return { producers: sites.map(({ place }) => place), gaps };
  }

  #pushesAt(
    address: number,
    { queue, isTile }: Reading,
  ): { pushes: number; producer?: Site } {
    if (isTile) {
      const block = this.#commits.get(address);
      if (!block || block.descriptors.length === 0) return { pushes: 0 };
      const { outputTiles } = bindingsOf(block);
      return {
        pushes: outputTiles.filter((output) => output?.to === queue).length,
        producer: this.#code.siteAt(block.address),
      };
    }

    const producer = this.#code.siteAt(address);
    const effects = producer ? effectsOf(producer.instruction) : [];
    const writes = destinationsOf(effects).filter(
      (to) => queueOf(to) === queue,
    );
    return { pushes: writes.length, producer };
  }
}
