/**
 * `number-format`: a float is read and stored in the format in which it was computed.
 *
 * A register has a width and no format, so the format is that of the instruction that made the
 * value. Moves, selects and shuffles pass it on. Any other integer operation works on bits, and
 * its result may be read as anything, as may a load of enough bits.
 */
import type { Body, BodyStep, Finding, Mark } from "@linx/blocks";
import {
  bitsOfFormat,
  contradictionIn,
  type Expression,
  type FloatFormat,
  formatComputedBy,
  formatViolations,
  isComparison,
  memoize,
  nodesOf,
  type Reduce,
  resultOf,
  type Store,
  sharesEncoding,
  type Violation,
  type Write,
} from "@linx/isa";
import { following, type Lookup } from "./origins.ts";
import { findViolations } from "./paths.ts";

/** What a value is. `writer` is the instruction that made it, which a loop counter lacks. */
type Contents = { readonly writer?: number } & (
  | { readonly kind: "float" | "packed"; readonly format: FloatFormat }
  | { readonly kind: "integer" }
  | { readonly kind: "loaded"; readonly bits: number }
);

/** A select gives some lanes one of these, and others another. */
type Origin = readonly Contents[];

/** A value, and how many of its low bits are left after the moves within one instruction. */
type Moved = readonly [contents: Contents, bits: number];

/** Cached, since the simulator asks for each header of a body. */
export const checkFormats = memoize((body: Body): Finding[] =>
  [...body.steps.values()].some(({ nodes }) => nodes.some(isFloating))
    ? findViolations(body, following({ originOf, keyOf, check }))
    : [],
);

const isFloating = ({ op }: { op: string }): boolean =>
  op === "float" || op === "convert";

function nameOf(contents: Contents): string {
  if (contents.kind === "integer") return contents.kind;
  return `${contents.kind} ${"bits" in contents ? contents.bits : contents.format}`;
}

function keyOf(origin: Origin): string {
  return origin.map(nameOf).join("|");
}

function originOf(
  effect: Write | Reduce,
  lookup: Lookup<Origin>,
  writer: number,
): Origin {
  const origin = movedTo(resultOf(effect), lookup, writer).map(
    ([each]) => each,
  );
  return origin.length > 1
    ? [...new Map(origin.map((each) => [nameOf(each), each])).values()]
    : origin;
}

/** The values of which an expression is a copy. Empty if nothing is known of them. */
function movedTo(
  node: Expression,
  lookup: Lookup<Origin>,
  writer: number,
  bits = 64,
): Moved[] {
  const through = (value: Expression, kept = bits): Moved[] =>
    movedTo(value, lookup, writer, kept);

  switch (node.op) {
    case "extend":
      return through(node.value, Math.min(bits, node.bits));
    case "fromLane":
      return through(node.value);
    case "select":
      return [...through(node.ifTrue), ...through(node.ifFalse)];
    case "read": {
      const { file } = node.source;
      if (file === "counter" || file === "bound")
        return [[{ kind: "integer" }, bits]];
      return (lookup(node.source) ?? []).map((each) => [each, bits]);
    }
    default: {
      const contents = computedBy(node, writer);
      return contents ? [[contents, bits]] : [];
    }
  }
}

function computedBy(node: Expression, writer: number): Contents | undefined {
  const integer = { kind: "integer", writer } as const;
  switch (node.op) {
    case "load":
      return { kind: "loaded", bits: 8 * node.size, writer };
    case "float":
    case "convert": {
      const format = formatComputedBy(node);
      return format ? { kind: "float", format, writer } : integer;
    }
    case "binary": {
      if (isComparison(node.operator)) return integer;
      // Only a conversion to a packed type joins converted elements with `or`.
      const isJoin = node.operator === "or";
      const element = isJoin ? nodesOf([node]).find(isFloating) : undefined;
      if (element?.op !== "convert") return undefined;
      return typeof element.to === "string"
        ? { kind: "packed", format: element.to, writer }
        : integer;
    }
    default:
      return undefined;
  }
}

function check(step: BodyStep, lookup: Lookup<Origin>): Finding | undefined {
  const { address } = step.instruction;
  const contradiction = contradictionIn(step.instruction);
  if (contradiction) return { ...contradiction, marks: [[address]] };

  for (const node of step.nodes) {
    const use = useBy(node);
    if (!use) continue;

    for (const operand of use.operands) {
      for (const moved of movedTo(operand, lookup, address)) {
        const violation = use.objection(moved);
        if (!violation) continue;

        const [{ writer = address }] = moved;
        const made: Mark[] =
          writer === address ? [] : [[writer, "the value is made here"]];
        return { ...violation, marks: [[address], ...made] };
      }
    }
  }
  return undefined;
}

interface Use {
  readonly operands: readonly Expression[];
  readonly objection: (moved: Moved) => Violation | undefined;
}

function useBy(node: BodyStep["nodes"][number]): Use | undefined {
  switch (node.op) {
    case "float":
      return reading(node.type, node.operands);
    case "convert":
      return typeof node.from === "string"
        ? reading(node.from, [node.value])
        : undefined;
    case "reduce": {
      const fold = resultOf(node);
      return fold.op === "float" ? reading(fold.type, [node.value]) : undefined;
    }
    case "write":
      return { operands: [node.value], objection: cut };
    case "store":
      return {
        operands: [node.value],
        objection: (moved) => misstored(node, moved),
      };
    default:
      return undefined;
  }
}

function reading(format: FloatFormat, operands: readonly Expression[]): Use {
  return { operands, objection: ([contents]) => misread(contents, format) };
}

function misread(held: Contents, read: FloatFormat): Violation | undefined {
  if (held.kind === "integer") return formatViolations.integerAsFloat(read);
  if (held.kind === "loaded")
    return held.bits < bitsOfFormat(read)
      ? formatViolations.narrowLoad(held.bits, read)
      : undefined;
  return sharesEncoding(held.format, read)
    ? undefined
    : formatViolations.misread(held.format, read);
}

/** The low part of a packed value is whole elements, so it may be cut. */
function cut([held, bits]: Moved): Violation | undefined {
  return held.kind === "float" && bits < bitsOfFormat(held.format)
    ? formatViolations.cut(held.format, bits)
    : undefined;
}

function misstored(store: Store, [held, kept]: Moved): Violation | undefined {
  const bits = 8 * store.size;
  const violation = cut([held, Math.min(kept, bits)]);
  if (violation || held.kind !== "float") return violation;

  // A compiler spills all 64 bits of a scalar, whatever it holds.
  const { space, value } = store;
  const isSpill =
    space === "local" && value.op === "read" && value.source.file === "queue";
  return bits > bitsOfFormat(held.format) && !isSpill
    ? formatViolations.storedWide(held.format, bits)
    : undefined;
}
