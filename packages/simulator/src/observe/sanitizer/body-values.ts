/**
 * Where the values of a body come from, by abstract interpretation. In
 *
 *     l.add   ri0.ud, lc1.uh<<6, ->t.d
 *     v.lwi   [t#1.ud, lc0<<2, 4], ->vt.w
 *
 * the address is ri0 plus an index, so the load must stay in the object that ri0 points into. The
 * same pass follows the elements of tiles to the instructions that compute on them. It is done
 * once for each body, and so costs an access nothing.
 */
import { type Body, type BodyStep, hasComputedJump } from "@linx/blocks";
import {
  type Expression,
  evaluator,
  formalCounts,
  memoize,
  type NumberType,
  queueDepth,
  queueOf,
  type Source,
} from "@linx/isa";

/** The address of an access to memory. */
export interface Address {
  /** They are numbered from 0 in each body. */
  readonly index: number;
  /** The RIs that it adds up unscaled. Its base is one of them. */
  readonly inputs: readonly number[];
  /** Whether it adds only constants to them. */
  readonly isField: boolean;
  /** The sum of its constant terms. */
  readonly offset: number;
}

/** A load from an input tile. */
export interface TileLoad {
  readonly instruction: number;
  readonly tile: number;
  readonly bits: number;
}

/** An instruction computes on what a load gave. `integer` stands for arithmetic of any width. */
export interface ElementUse {
  readonly load: TileLoad;
  readonly type: NumberType | "integer";
}

export interface BodyValues {
  /** By instruction. One whose base may have been loaded from memory is left out. */
  readonly addresses: ReadonlyMap<number, Address>;
  readonly uses: ReadonlyMap<number, readonly ElementUse[]>;
  /** By output tile, the float format of all that is stored to it. */
  readonly stored: readonly (NumberType | undefined)[];
}

interface Value {
  /** A bit for each of its unscaled terms. */
  readonly terms: number;
  /** The sum of its constant terms, where all paths agree on that. */
  readonly offset?: number;
  /** Set while it is just what a load from an input tile gave. */
  readonly load?: TileLoad;
  /** Set while it is just what a float instruction gave. */
  readonly format?: NumberType;
}

/** The bits of `terms`: one for each formal, then one for any index and one for what may be a pointer. */
const firstInputTile = formalCounts.inputs;
const firstOutputTile = firstInputTile + formalCounts.inputTiles;
const indexTerm = 1 << (firstOutputTile + formalCounts.outputTiles);
const unknownTerm = 2 * indexTerm;

const zero: Value = { terms: 0 };
const index: Value = { terms: indexTerm };
const unknown: Value = { terms: unknownTerm };

/** By name, newest first. */
type Queues = ReadonlyMap<string, readonly Value[]>;

/** What one instruction does with its operands. */
interface Visit {
  readonly instruction: number;
  readonly queues: Queues;
  readonly uses: ElementUse[];
  /** Its address in memory. */
  address?: Value;
  tileStore?: Value;
}

const abstract = (value: bigint | Value): Value =>
  typeof value === "bigint" ? { terms: 0, offset: Number(value) } : value;

const sums = new Set(["add", "sub", "and", "or", "xor"]);
const arithmetic = new Set(["add", "sub", "mul", "divS", "divU"]);

const evaluate = evaluator<Value, Visit>({
  read,

  apply(node, operands, visit) {
    const values = operands.map(abstract);
    const [left = zero, right = zero, third = zero] = values;
    if (node.op === "select") return join(right, third);
    if (node.op === "extend")
      return node.bits === 64 ? left : narrowed(left, node.bits);
    if (
      node.op === "unary" ||
      !(sums.has(node.operator) || arithmetic.has(node.operator))
    ) {
      return node.op === "binary" &&
        node.operator === "shl" &&
        operands[1] === 0n
        ? left
        : index;
    }

    const isMove =
      operands[1] === 0n && sums.has(node.operator) && node.operator !== "and";
    if (isMove) return left;
    if (arithmetic.has(node.operator)) use(values, "integer", visit);
    if (!sums.has(node.operator)) return index;

    const terms = left.terms | right.terms;
    if (node.operator !== "add") return { terms };
    return { terms, offset: (left.offset ?? 0) + (right.offset ?? 0) };
  },

  opaque(node, visit) {
    switch (node.op) {
      case "load": {
        const address = valueAt(node.address, visit);
        const loaded = node.size === 8 ? unknown : index;
        if (node.space === "global") visit.address = address;

        const tile =
          node.space === "local" ? soleTile(address.terms) : undefined;
        if (tile === undefined || tile >= formalCounts.inputTiles)
          return loaded;
        const { instruction } = visit;
        return { ...loaded, load: { instruction, tile, bits: 8 * node.size } };
      }
      case "aligned":
        return valueAt(node.address, visit);
      case "fromLane":
        return valueAt(node.value, visit);
      case "float": {
        const { operator, type, operands } = node;
        use(
          operands.map((each) => valueAt(each, visit)),
          type,
          visit,
        );
        return givesInteger.has(operator) ? index : { ...index, format: type };
      }
      case "convert":
        use([valueAt(node.value, visit)], node.from, visit);
        return typeof node.to === "object"
          ? index
          : { ...index, format: node.to };
      case "intrinsic":
        return unknown;
    }
  },
});

const givesInteger = new Set(["eq", "ne", "lt", "ge", "classify"]);

function valueAt(node: Expression, visit: Visit): Value {
  return abstract(evaluate(node, visit));
}

function read(source: Source, { queues }: Visit): bigint | Value {
  switch (source.file) {
    case "queue":
    case "vector":
      return (
        queues.get(queueOf(source) as string)?.[source.distance - 1] ?? unknown
      );
    case "input":
      return { terms: 1 << source.index };
    case "inputTile":
      return { terms: 1 << (firstInputTile + source.index) };
    case "outputTile":
      return { terms: 1 << (firstOutputTile + source.index) };
    case "ggpr":
      return source.index === 0 ? 0n : unknown;
    default:
      return index;
  }
}

/** Its low bits are no address, and may be a narrower part of an element. */
function narrowed({ load, format }: Value, bits: number): Value {
  return {
    ...index,
    format,
    load: load && bits < load.bits ? { ...load, bits } : load,
  };
}

function use(
  values: readonly Value[],
  type: ElementUse["type"],
  { uses }: Visit,
): void {
  for (const { load } of values) if (load) uses.push({ load, type });
}

/** The tile that an address lies in, counting the outputs after the inputs. */
function soleTile(terms: number): number | undefined {
  const tiles = (terms % indexTerm) >> firstInputTile;
  return tiles !== 0 && (tiles & (tiles - 1)) === 0
    ? Math.log2(tiles)
    : undefined;
}

function join(a: Value, b: Value): Value {
  return {
    terms: a.terms | b.terms,
    offset: a.offset === b.offset ? a.offset : undefined,
    load: a.load?.instruction === b.load?.instruction ? a.load : undefined,
    format: a.format === b.format ? a.format : undefined,
  };
}

function isSame(a: Value, b: Value): boolean {
  return (
    a.terms === b.terms &&
    a.offset === b.offset &&
    a.load === b.load &&
    a.format === b.format
  );
}

/** Undefined if `old` already covers `next`. An entry that only one of them has keeps its value. */
function widened(old: Queues, next: Queues): Queues | undefined {
  const result = new Map(old);
  let hasChanged = false;
  for (const [name, values] of next) {
    const entries = [...(old.get(name) ?? [])];
    values.forEach((value, at) => {
      const before = entries[at];
      entries[at] = before ? join(before, value) : value;
      hasChanged ||= !before || !isSame(before, entries[at]);
    });
    result.set(name, entries);
  }
  return hasChanged ? result : undefined;
}

/** Returns the queues after the step. */
function transfer({ effects }: BodyStep, visit: Visit): Queues {
  const after = new Map(visit.queues);
  for (const effect of effects) {
    if (effect.op === "branch" || effect.op === "refuse") continue;

    let value = valueAt(effect.value, visit);
    if (effect.op === "store") {
      const address = valueAt(effect.address, visit);
      if (effect.space === "global") visit.address = address;
      else visit.tileStore = { terms: address.terms, format: value.format };
    } else if (effect.op === "reduce") {
      valueAt(effect.combine(effect.value, effect.initial), visit);
      value = unknown;
    }

    const queue = "to" in effect && queueOf(effect.to);
    if (queue)
      after.set(
        queue,
        [value, ...(after.get(queue) ?? [])].slice(0, queueDepth),
      );
  }
  return after;
}

/** A forward dataflow analysis with a worklist. The last visit of a step has seen every path. */
function visitsOf(body: Body): Visit[] {
  const before = new Map<number, Queues>([[body.address, new Map()]]);
  const visits = new Map<number, Visit>();
  const waiting = new Set([body.address]);

  for (const instruction of waiting) {
    waiting.delete(instruction);
    const step = body.steps.get(instruction);
    if (!step) continue;

    const queues = before.get(instruction) as Queues;
    const visit: Visit = { instruction, queues, uses: [] };
    const after = transfer(step, visit);
    visits.set(instruction, visit);

    for (const successor of step.successors) {
      const old = before.get(successor);
      const next = old ? widened(old, after) : after;
      if (!next) continue;
      before.set(successor, next);
      waiting.add(successor);
    }
  }
  return [...visits.values()];
}

export const bodyValuesOf = memoize((body: Body): BodyValues => {
  const visits = hasComputedJump(body) ? [] : visitsOf(body);

  const addresses = new Map<number, Address>();
  const uses = new Map<number, readonly ElementUse[]>();
  for (const { instruction, address = unknown, uses: own } of visits) {
    const { terms, offset = 0 } = address;
    if (own.length > 0) uses.set(instruction, own);
    if (terms & unknownTerm) continue;

    addresses.set(instruction, {
      index: addresses.size,
      inputs: [...Array(firstInputTile).keys()].filter(
        (at) => terms & (1 << at),
      ),
      isField: !(terms & indexTerm),
      offset,
    });
  }

  const stores = visits.flatMap(({ tileStore }) => tileStore ?? []);
  const stored = Array.from({ length: formalCounts.outputTiles }, (_, at) => {
    const tile = formalCounts.inputTiles + at;
    const mayReach = stores.filter(
      ({ terms }) => (soleTile(terms) ?? tile) === tile,
    );
    const [format, ...others] = new Set(mayReach.map(({ format }) => format));
    return others.length === 0 ? format : undefined;
  });
  return { addresses, uses, stored };
});
