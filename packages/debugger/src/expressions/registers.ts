/** The names that start with `$`. */

import { sizeText } from "@linx/diagnostics";
import {
  bodyRegisterNamed,
  dataTypes,
  ggprNames,
  holdsFloatState,
  scalarQueues,
  sourceName,
  systemRegisters,
  tileHands,
} from "@linx/isa";
import { refuse } from "../refusal.ts";
import type { GroupView, VectorView } from "../views/group-view.ts";
import {
  entryPlace,
  formalPlace,
  ggprPlace,
  maskPlace,
} from "../views/places.ts";
import type { TileView } from "../views/tile-view.ts";
import type { Expression } from "./expressions.ts";
import type { Scope } from "./scope.ts";
import {
  type Lanes,
  pointerTo,
  type Scalar,
  scalarOf,
  type Table,
  tableIn,
  typeNamed,
} from "./values.ts";

/** Names ignore case, except that `$T#1` is a tile, and `$t#1` a scalar. */
export function registerNamed(scope: Scope, token: string): Expression {
  const name = token.slice(1).toLowerCase();
  const [, hand] = /^\$(\w)#\d+$/.exec(token) ?? [];
  const isScalar = scalarQueues.some((queue) => queue === hand);
  const isHand = tileHands.some((each) => each === hand?.toLowerCase());
  const isTile = (isHand && !isScalar) || name === "acc";
  if (isTile) return () => tileValue(scope, token, scope.state.tiles());

  return (
    scalarNamed(scope, name) ??
    inBodyNamed(scope, name, () => scope.group(`\`${token}\``)) ??
    refuse(`there is no register \`${token}\``)
  );
}

function scalarNamed(scope: Scope, name: string): Expression | undefined {
  const index = ggprNames.indexOf(name);
  if (index >= 0) {
    const make = name === "sp" || name === "ra" ? pointerTo : scalarOf;
    return () => ({
      ...make(scope.state.registers()[index] ?? 0n),
      place: ggprPlace(index),
    });
  }

  const entry = bodyRegisterNamed(name);
  if (entry?.file === "queue" && "distance" in entry)
    return () => ({
      ...scalarOf(new Map(scope.state.queues()).get(sourceName(entry)) ?? 0n),
      place: entryPlace(entry.queue, entry.distance),
    });

  if (name === "pc") return () => pointerTo(scope.state.address);
  if (name === "blocks") return () => scalarOf(BigInt(scope.state.blocks));
  if (name === "bpc")
    return () => pointerTo(scope.state.block()?.address ?? scope.state.address);

  const register = [...systemRegisters.values()].find(
    ({ fullName }) => fullName.toLowerCase() === name,
  );
  if (register && holdsFloatState(register)) scope.debugger.keepFloatFlags();
  return register && (() => scalarOf(scope.state.systemRegister(register)));
}

function inBodyNamed(
  scope: Scope,
  name: string,
  group: () => GroupView,
): Expression | undefined {
  const token = `$${name}`;
  const count = (value: number | undefined): ReturnType<Expression> =>
    scalarOf(BigInt(value ?? 0));
  const formal = (file: "inputs" | "outputs", index: number): Scalar => ({
    ...scalarOf(
      group()[file][index] ??
        refuse(`the block's header does not bind \`${token}\``),
    ),
    place: formalPlace(file, index),
  });

  if (name === "group") return () => count(group().number);
  if (name === "lane") return (lane) => group() && count(lane);

  const register = bodyRegisterNamed(name);
  switch (register?.file) {
    case "mask":
      return () => ({
        kind: "scalar",
        type: dataTypes.U64,
        bits: group().mask,
        place: maskPlace,
        format: "x",
      });
    case "bound":
      return () => count(group().grid.bounds[register.dimension]);
    case "counter":
      return (lane) =>
        count(
          group().grid.iterationOf(group().number, lane)[register.dimension],
        );
    case "input":
      return () => formal("inputs", register.index);
    case "output":
      return () => formal("outputs", register.index);
    case "inputTile":
    case "outputTile":
      return () => tileValue(scope, token, group().tiles());
  }
  const isEntry = register?.file === "vector" && "reuse" in register;
  if (!isEntry || register.reuse) return undefined;

  return () => {
    const vector = group()
      .vectors()
      .find((each) => each.name === name);
    return lanesOf(
      group(),
      vector ?? refuse(`nothing has written \`${token}\` in this group`),
    );
  };
}

/** A vector has a width and no type, so it starts as signed integers. */
export function lanesOf(
  group: GroupView,
  { bits, lanes, placeOf }: VectorView,
): Lanes {
  return {
    kind: "lanes",
    type: typeNamed(`i${bits}`),
    lanes,
    placeOf,
    isActive: (lane) => group.isActive(lane),
  };
}

function tileValue(
  scope: Scope,
  token: string,
  tiles: readonly TileView[],
): Table {
  const tile =
    tiles.find(
      ({ name }) => `$${name}`.toLowerCase() === token.toLowerCase(),
    ) ?? refuse(`there is no tile \`${token}\` here`);

  const {
    bytes,
    storage,
    matrix,
    indexOf,
    elementAt,
    releasedBy = 0,
    storedBits = 32,
  } = tile;
  if (!bytes)
    refuse(
      `\`${token}\` was released by the block at ${scope.describe(releasedBy)}`,
    );

  const heading = summaryOf(tile);
  if (!matrix || !indexOf || !elementAt) {
    const count = (8 * bytes.length) / storedBits;
    return {
      ...tableIn({ bytes, storage }, typeNamed(`i${storedBits}`), [count]),
      heading,
    };
  }

  const { rows, columns } = matrix.valid;
  return {
    ...tableIn({ bytes, storage }, matrix.type, [rows, columns]),
    bitsAt: ([row = 0, column = 0]) => elementAt(row, column),
    placeAt: ([row = 0, column = 0]) =>
      storage(indexOf(row, column) * matrix.type.bits),
    heading,
  };
}

/** `8 x 6 of 32 x 32 FP16 in Nz, 2 KB`. */
export function summaryOf({ matrix, size, storedBits }: TileView): string {
  if (!matrix)
    return `${sizeText(size)} of a body${storedBits ? `'s ${storedBits}-bit stores` : ""}`;

  const { valid, extent, type, layout } = matrix;
  const shapes = new Set(
    [valid, extent].map(({ rows, columns }) => `${rows} x ${columns}`),
  );
  return `${[...shapes].join(" of ")} ${type.name} in ${layout}, ${sizeText(size)}`;
}
