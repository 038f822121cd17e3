/**
 * The loop over the groups, round the blocks of a body: what a group knows of its launch and its
 * place in the grid. The position is kept in slots, so the host can stop and start it anywhere.
 *
 * Groups are *coalesced* if the body cannot tell where one ends and the next begins. A strip of
 * them then runs as one long group, with one set of checks.
 */
import {
  builders,
  type Expression,
  expression,
  formalCounts,
  maxLanes,
} from "@linx/isa";
import type { Grid } from "../../../state/grid.ts";
import { windowCount } from "../../../state/local-space.ts";
import { limitSlots } from "../../../state/memory-map.ts";
import { Block } from "../../ir/graph.ts";
import { constantOf } from "../../ir/simplify.ts";
import { type Value, Values, Variable } from "../../ir/values.ts";
import { chunk } from "../../simd/graph.ts";
import { instructionsPerPoll, longestStrip, slot } from "../layout.ts";
import {
  type BodyBlock,
  type BodyStatement,
  define,
  readSlot,
  writeSlot,
} from "../statements.ts";

// biome-ignore format: a list
const { add, divU, geU, ltU, minU, mul, ne, or, remU, select, shl, shrU, sub, zext } = builders;

/** What a translation is specialised for. */
export interface Variant {
  readonly lanes: number;
  /** Whether a group may span two rows. */
  readonly isFlat: boolean;
  /** Divides the size of every group. */
  readonly sizeUnit: number;
  /** Present if every launch so far has had rows of this length. */
  readonly rowLength?: number;
  /** The same for small inputs, such as a number of trips. */
  readonly inputs: readonly (number | undefined)[];
  readonly hasScratch: boolean;
  /** Whether a call runs all the groups that are left, in ascending order. */
  readonly isInOrder: boolean;
  /** Present if the header gives all bounds as constants. */
  readonly fixed?: Grid;
}

/**
 * Which groups a version of a body runs: all, in strips or one by one; or the whole ones, which
 * have a constant size; or the partial one that ends each row.
 */
export type Share = "strips" | "all" | "whole" | "partial";

export const counterBits = 16;

export class Groups {
  readonly values = new Values();
  readonly isCoalesced: boolean;
  readonly variant: Variant;

  /** Control goes from `entry` to `head`, through the body to `tail`, and back to `head`. */
  readonly entry: BodyBlock = new Block();
  readonly head: BodyBlock = new Block();
  readonly tail: BodyBlock = new Block();

  readonly inputs: readonly Value[];
  readonly bounds: readonly Value[];
  /** By window. */
  readonly tiles: readonly { start: Value; size: Value }[];
  readonly gap: { start: Value; end: Value };

  /** The number of the group, or of the first in the strip. */
  readonly number: Value;
  /** How many groups run together, and their lanes that have an iteration. */
  readonly count: Value;
  readonly size: Value;
  /** Divides `size`. */
  readonly sizeUnit: number;
  /** The most that `size` can be. */
  readonly longest: number;
  /** It counts through the whole strip. */
  readonly lane: Variable;
  /** Unless the grouping is flat. */
  readonly lc0: Value | undefined;
  /** 0 in the lanes that only fill up the last chunk. */
  readonly exists: Value;
  /** A bit for each lane that has an iteration. It means nothing in a strip. */
  readonly everyLane: Value;
  /** lc0 of lane 0, or with flat grouping the number of its iteration. Then lc1 and lc2. */
  readonly position: readonly [Value, Value, Value];

  readonly #handover: BodyBlock = new Block();
  readonly #atEntry: BodyStatement[] = [];
  readonly #atHead: BodyStatement[] = [];
  readonly #rowLength: Value;
  readonly #endGroup: Value;

  constructor(variant: Variant, share: Share) {
    const isCoalesced = share === "strips";
    const { values } = this;
    const { lanes, isFlat, sizeUnit, fixed } = variant;
    this.longest = isCoalesced ? longestStrip : lanes;
    const ofLaunch = (at: number, bits?: number): Value =>
      readSlot(this.#atEntry, at, bits);
    const ofGroup = (at: number, bits?: number): Value =>
      readSlot(this.#atHead, at, bits);
    this.variant = variant;
    this.isCoalesced = isCoalesced;

    const misfits: Expression[] = [];
    const assumed = (at: number, constant?: number): Value => {
      if (constant === undefined) return ofLaunch(at);
      misfits.push(ne(ofLaunch(at), constant));
      return values.of(constant);
    };
    this.inputs = times(formalCounts.inputs, (at) =>
      assumed(slot.inputs + at, variant.inputs[at]),
    );
    this.#rowLength = values.of(
      fixed?.rowLength ?? assumed(slot.rowLength, variant.rowLength),
    );
    this.bounds = times(3, (at) => {
      const known =
        fixed?.bounds[at] ??
        (at === 0 && !isFlat ? variant.rowLength : undefined);
      return values.of(known ?? ofLaunch(slot.bounds + at, counterBits));
    });
    this.tiles = times(windowCount, (at) => ({
      start: ofLaunch(slot.tiles + 2 * at, 32),
      size: ofLaunch(slot.tiles + 2 * at + 1, 32),
    }));
    this.gap = {
      start: ofLaunch(limitSlots.gapStart),
      end: ofLaunch(limitSlots.gapEnd),
    };
    this.#endGroup = ofLaunch(slot.endGroup);

    this.number = ofGroup(slot.group);
    const [, rows = Infinity, planes = Infinity] = fixed?.bounds ?? [];
    const { rowLength = Infinity } = variant;
    const counter = (at: number, isAlwaysZero: boolean): Value =>
      isAlwaysZero
        ? values.of(0)
        : ofGroup(slot.counters + at, isFlat ? 64 : counterBits);
    this.position = [
      counter(0, rowLength <= lanes),
      counter(1, rows === 1),
      counter(2, planes === 1),
    ];
    const left = sub(this.#rowLength, this.position[0]);
    const rest = rowLength % lanes;
    // A strip may start at any group, since the interpreter may have run those before it.
    const known = {
      strips: 0,
      all: rest === 0 ? lanes : 0,
      whole: lanes,
      partial: rest,
    }[share];
    this.size = values.of(known || zext(minU(left, this.longest), 16));
    const length = Number(constantOf(this.size));
    const sizes = length || lanes | (variant.rowLength ?? sizeUnit);
    this.sizeUnit = sizes & -sizes;
    this.everyLane = length && !isCoalesced ? this.#maskOfSize : new Variable();
    this.count = values.of(
      isCoalesced ? divU(add(this.size, lanes - 1), lanes) : 1,
    );
    this.lane = new Variable(Math.log2(Math.max(this.longest, maxLanes)), true);
    this.lc0 = isFlat ? undefined : this.counter(0, this.lane);
    this.exists = values.of(
      this.sizeUnit < chunk ? ltU(this.lane, this.size) : 1,
    );

    // A direct launch may bring a row or an input that this variant does not fit.
    const end: BodyBlock = new Block();
    const misfit = values.of(
      misfits.reduce(or, remU(this.#rowLength, sizeUnit)),
    );
    if (constantOf(misfit) !== 0n) this.entry.addEdge(end, misfit);
    this.entry.addEdge(this.head);
    if (share === "whole" || share === "partial") {
      const isForeign = share === "whole" ? ltU : geU;
      this.head.addEdge(this.#handover, values.of(isForeign(left, lanes)));
    }
    for (const to of [end, end, this.head]) this.tail.addEdge(to);
  }

  /** lc0, lc1 or lc2 of a lane. */
  counter(dimension: number, lane: Value): Value {
    const [column] = this.position;
    if (!this.variant.isFlat) {
      const lc0 = zext(add(column, lane), counterBits);
      return dimension === 0
        ? this.values.of(lc0)
        : (this.position[dimension] as Value);
    }

    // Long addition of the lane to the first iteration, whose digits are the counters.
    let [first, carry, digit] = [column, lane, lane];
    for (const bound of this.bounds.slice(0, dimension + 1)) {
      const sum = add(zext(remU(first, bound), counterBits), carry);
      carry = smallQuotient(sum, bound);
      digit = zext(sub(sum, mul(carry, bound)), counterBits);
      first = divU(first, bound);
    }
    return this.values.of(digit);
  }

  /** Whether a node is lc0 less that of lane 0. */
  isLaneNumber(node: Expression): boolean {
    return (
      node.op === "binary" &&
      node.operator === "sub" &&
      node.left === this.lc0 &&
      node.right === this.position[0]
    );
  }

  /** Fills in the blocks that are not the body's. `instructions` is what the group has run by `tail`. */
  fill(block: BodyBlock, instructions: Value): void {
    if (block === this.entry) {
      block.parameters = [this.lane];
      block.statements.push(...this.#atEntry);
    }
    if (block === this.head) this.#begin(block.statements);
    if (block === this.#handover)
      block.statements.push({ kind: "handover", inputs: [], outputs: [] });
    if (block === this.tail) this.#advance(block, instructions);
  }

  get #maskOfSize(): Value {
    return this.values.of(shrU(-1, sub(maxLanes, this.size)));
  }

  #begin(statements: BodyStatement[]): void {
    const { everyLane } = this;
    statements.push(...this.#atHead);
    if (everyLane instanceof Variable)
      statements.push(define(everyLane, this.#maskOfSize));
    if (!this.variant.hasScratch) return;

    const inputs = [1, 0].map((at) => readSlot(statements, slot.scratch + at));
    statements.push({ kind: "clear", inputs, outputs: [] });
  }

  #advance({ statements, edges }: BodyBlock, instructions: Value): void {
    const { values, count } = this;
    const write = (at: number, value: Expression): void =>
      void statements.push(writeSlot(at, values.of(value)));
    // The position is read again, so that it takes up no registers of the host meanwhile.
    const read = (at: number): Value => readSlot(statements, at);

    let carry: Value = this.size;
    [this.#rowLength, this.bounds[1], expression(-1)].forEach((bound, at) => {
      const isAlwaysZero = this.position[at]?.op === "constant";
      const next = add(isAlwaysZero ? 0 : read(slot.counters + at), carry);
      carry = geU(next, bound as Value);
      if (!isAlwaysZero) write(slot.counters + at, select(carry, 0, next));
    });

    const next = add(read(slot.group), count);
    const total = add(read(slot.instructions), mul(instructions, count));
    write(slot.group, next);
    write(slot.instructions, total);
    const reasons = [
      geU(next, this.#endGroup),
      geU(total, instructionsPerPoll),
    ];
    edges.forEach((edge, at) => {
      edge.condition = reasons[at] && values.of(reasons[at]);
    });
  }
}

/** For a dividend below `divisor + maxLanes`: a comparison, or a product with the reciprocal. */
function smallQuotient(dividend: Expression, divisor: Value): Expression {
  const reciprocal = zext(add(divU(shl(1, 16), divisor), 1));
  const product = shrU(zext(mul(dividend, reciprocal)), 16);
  return select(geU(divisor, maxLanes), geU(dividend, divisor), product);
}

function times<T>(length: number, make: (at: number) => T): T[] {
  return Array.from({ length }, (_, at) => make(at));
}
