/** A tile block as a call of its operation: its operands, and where each is written. */
import {
  type Bindings,
  type Block,
  descriptorsOf,
  type Mark,
} from "@linx/blocks";
import {
  type Attribute,
  type DataType,
  hasScales,
  type SourceRole,
  type TileOperation,
} from "@linx/isa";

/** What a header says. It names no address, so equal headers may share one. */
export interface TileCall {
  readonly bindings: Bindings;
  readonly operation: TileOperation;
  readonly type: DataType;
  /** What its dimensions count. */
  readonly unit: DataType;
}

export function secondTypeOf({ bindings, type }: TileCall): DataType {
  return bindings.attributes.type ?? type;
}

/** What each source is for. Scales that a product ignores are gaps. */
export function rolesOf(call: TileCall): (SourceRole | undefined)[] {
  const { sources, repeats = 0 } = call.operation;
  const given = call.bindings.inputTiles.length;
  if (given > 1 && given <= repeats)
    return Array<SourceRole | undefined>(given).fill(sources[0]);

  const isUnused = (role: SourceRole): boolean =>
    (role === "left scales" && !hasScales(call.type)) ||
    (role === "right scales" && !hasScales(secondTypeOf(call)));
  return given === sources.length
    ? sources.map((role) => (isUnused(role) ? undefined : role))
    : sources.filter((role) => !isUnused(role));
}

/** The B.IOT that binds the n-th input or output, or else the block. */
export function tileMark(
  block: Block,
  side: "inputs" | "output",
  index: number,
  message?: string,
): Mark {
  const addresses = descriptorsOf(block, "tiles").flatMap((descriptor) =>
    descriptor[side === "inputs" ? side : "outputs"].map(
      () => descriptor.instruction.address,
    ),
  );
  const address = addresses[index];
  return address === undefined
    ? [block.address, message]
    : [address, message, side];
}

export function attributeMark(block: Block, attribute: Attribute): Mark {
  const setter = descriptorsOf(block, "data").findLast(
    ({ attributes }) => attributes[attribute] !== undefined,
  );
  return [setter?.instruction.address ?? block.address];
}

export function madeAt(producer: number | undefined): Mark[] {
  return producer === undefined ? [] : [[producer, "the tile was made here"]];
}
