/**
 * Reaching definitions for relative registers: which instruction or block made what `t#2` names.
 *
 * A worklist search walks the control-flow graph backwards from the read, counts the pushes onto
 * T along each path, and stops at the second. A state is an instruction and a count, so a loop is
 * walked at most once for each count.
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
export type UnknownOrigin =
  "start" | "caller" | "resumption" | "group" | "jump" | "error";

export interface Origins {
  /** In the order of the source. */
  readonly producers: readonly SourceLocation[];
  readonly gaps: ReadonlySet<UnknownOrigin>;
}

export interface QueueRead {
  /** In lower case, such as `vt`, `u` or `acc`. */
  readonly queue: string;
  readonly distance: number;
  /** In a header `t#1` names a tile, and in an instruction a scalar. */
  readonly isTile: boolean;
}

/** What may come just before an instruction. */
type Predecessor = number | UnknownOrigin;

export class Producers {
  readonly #code: Code;
  readonly #before = new Map<number, Predecessor[]>();
  /** By the address of its last part, where a block commits and its tiles appear. */
  readonly #commits = new Map<number, Block>();
  /** The instructions just before a wrong statement. */
  readonly #beforeBadStatement = new Set<number>();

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

    for (const bad of code.badStatements) {
      const { before, within, after } = code.around(rootOf(bad).line);
      // A statement with only a bad expression is still emitted, and pushes as usual.
      if (code.sitesOf(bad).length > 0) continue;
      if (within.length > 0 && !bad.chain) continue;
      for (const site of [before, ...within]) {
        if (site) this.#beforeBadStatement.add(site.instruction.address);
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
  before(sites: readonly Site[], reading: QueueRead): Origins {
    const starts = sites.flatMap(
      ({ instruction }) => this.#before.get(instruction.address) ?? [],
    );
    return this.#search(starts, reading);
  }

  /** For a read by a wrong statement, which follows this instruction. */
  after({ instruction }: Site, reading: QueueRead): Origins {
    return this.#search([instruction.address], reading, instruction.address);
  }

  #search(
    starts: readonly Predecessor[],
    reading: QueueRead,
    beforeOwnStatement?: number,
  ): Origins {
    const found = new Set<Site>();
    const gaps = new Set<UnknownOrigin>();
    const seen = new Set<string>();
    const worklist = starts.map((at) => ({ at, left: reading.distance }));

    for (const { at, left } of worklist) {
      if (seen.has(`${at} ${left}`)) continue;
      seen.add(`${at} ${left}`);

      if (typeof at === "string") gaps.add(at);
      else if (this.#beforeBadStatement.has(at) && at !== beforeOwnStatement)
        gaps.add("error");
      else {
        const { pushes, producer } = this.#pushesAt(at, reading);
        if (pushes < left) {
          for (const earlier of this.#before.get(at) ?? [])
            worklist.push({ at: earlier, left: left - pushes });
        } else if (producer) found.add(producer);
      }
    }

    const sites = [...found].sort((a, b) => a.line - b.line);
    return { producers: sites.map(({ place }) => place), gaps };
  }

  #pushesAt(
    address: number,
    { queue, isTile }: QueueRead,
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
