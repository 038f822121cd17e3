/**
 * The types of tiles that pass through bodies. Between tile blocks the planner compares them. A
 * body names no type, so its instructions say what it takes a tile for, and what it leaves in one.
 */
import type { Block, Body } from "@linx/blocks";
import {
  allTypes,
  type DataType,
  inputTileNames,
  isInteger,
  isUnsigned,
  memoize,
  type NumberType,
  sourceShapes,
} from "@linx/isa";
import { madeAt, rolesOf, type TilePlan, tileMark } from "@linx/tile-model";
import type { Launch } from "../../state/launch.ts";
import type { Tile } from "../../state/tile-file.ts";
import { bodyValuesOf, type ElementUse } from "./body-values.ts";
import { type Describe, headerMark, type Reports } from "./reports.ts";

const code = "misread-tile";

export class TileTypes {
  readonly #reports: Reports;

  constructor(reports: Reports) {
    this.#reports = reports;
  }

  /** Whether an instruction of the launch would get a report, if it ran. */
  mayReport(launch: Launch): boolean {
    if (launch.spaces.local.inputs.length === 0) return false;

    for (const at of bodyValuesOf(launch.body).uses.keys()) {
      const describe = this.#misreading(launch, at);
      if (describe && this.#reports.isDue(code, at, describe)) return true;
    }
    return false;
  }

  checkStep(launch: Launch, at: number): void {
    const describe = this.#misreading(launch, at);
    if (describe) this.#reports.once(code, at, at, describe);
  }

  checkOperation(block: Block, plan: TilePlan, sources: readonly Tile[]): void {
    sources.forEach((tile, index) => {
      const held = tile.filledWith;
      const wanted = plan.sources[index]?.type;
      if (!held || !wanted || !misreadsAs(plan, index, wanted, held)) return;

      const mark = tileMark(block, "inputs", index);
      this.#reports.once(code, mark[0], mark[0], () => ({
        message: `${plan.operation.name} reads ${wanted.name}, and a body has filled this tile with ${held.name}`,
        marks: [mark, ...madeAt(tile.producer)],
        help: "name the type that the tile holds, or convert its elements in the body",
      }));
    });
  }

  #misreading(launch: Launch, at: number): Describe | undefined {
    for (const use of bodyValuesOf(launch.body).uses.get(at) ?? []) {
      const { load, type } = use;
      const tile = launch.spaces.local.inputs[load.tile];
      const held = heldBy(tile);
      if (!tile || !held || suits(use, held)) continue;

      const taken =
        typeof type === "string" && type !== "integer"
          ? typeOf(type)?.name
          : `${load.bits}-bit integers`;
      return () => ({
        message: `this instruction computes on the elements of ${inputTileNames[load.tile]} as ${taken}, and the tile holds ${held.name}`,
        marks: [
          [at],
          [load.instruction, "loaded here"],
          headerMark(launch),
          ...madeAt(tile.producer),
        ],
        help: "load and compute with the type that the tile holds, or convert it first; an unsigned type stands for plain bits",
      });
    }
    return undefined;
  }
}

/** Gives its type to each output that the body has filled with floats. */
export function noteTypes(
  body: Body,
  outputs: readonly (Tile | undefined)[],
): void {
  for (let at = 0; at < outputs.length; at++) {
    const tile = outputs[at];
    const type = storedTypesOf(body)[at];
    if (type && tile?.storedBits === type.bits) tile.filledWith = type;
  }
}

const storedTypesOf = memoize((body: Body) =>
  bodyValuesOf(body).stored.map((format) => format && typeOf(format)),
);

export function heldBy(tile: Tile | undefined): DataType | undefined {
  return tile?.holds?.type ?? tile?.filledWith;
}

/** Whether the body takes each of these inputs for what it holds. */
export function readsAsHeld(body: Body, inputs: readonly Tile[]): boolean {
  return [...bodyValuesOf(body).uses.values()].flat().every((use) => {
    const held = heldBy(inputs[use.load.tile]);
    return !held || suits(use, held);
  });
}

function typeOf(format: NumberType): DataType | undefined {
  return allTypes.find(({ number }) => number === format);
}

/** Unsigned elements may be the bits of anything, and a body unpacks those of half a byte itself. */
function isPlainBits(type: DataType): boolean {
  return isUnsigned(type) || type.bits < 8 || type.pairOf !== undefined;
}

/** TF32 and HF32 are the top bits of an FP32. */
function isSameFormat(a: DataType, b: DataType): boolean {
  return (
    a.number === b.number ||
    [a, b].every((type) => type.bits === 32 && !isInteger(type))
  );
}

function suits({ load, type }: ElementUse, held: DataType): boolean {
  if (isPlainBits(held)) return true;
  // Integer instructions may work on the bits of a float, and on a part of an element.
  if (type === "integer") return load.bits <= held.bits;
  if (typeof type === "object")
    return isInteger(held) && load.bits <= held.bits;

  const wanted = typeOf(type);
  return !wanted || isSameFormat(wanted, held);
}

function misreadsAs(
  plan: TilePlan,
  index: number,
  wanted: DataType,
  held: DataType,
): boolean {
  const { work, match } = plan.operation;
  if (isPlainBits(wanted) || plan.isVerbatim) return false;
  if (wanted.bits !== held.bits) return true;

  const role = rolesOf(plan)[index];
  const takes = (role && sourceShapes[role].match) ?? match ?? "numbers";
  const isMoved = work.kind === "store" || work.kind === "move";
  return takes === "numbers" && !isMoved && !isSameFormat(wanted, held);
}
