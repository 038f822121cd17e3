/** Shuffles, in which each lane reads a source as another lane has it. */
import type { Dialect } from "../../dialects.ts";
import type { Form, Operand } from "../../encoding/form.ts";
import type { ExpressionLike } from "../../meaning/expressions.ts";
import * as op from "../../meaning/expressions.ts";
import type { Expression } from "../../meaning/meaning.ts";
import { laneResult, unmaskedResult } from "../../operands/lanes.ts";
import { immediate } from "../../operands/numbers.ts";
import { threeRegisterBits } from "../formats.ts";
import { laneBits, laneFamily, threePrefix } from "./family.ts";
import { left, right, third } from "./integer.ts";

const lane = op.read({ file: "laneNumber" });

/** A lane's segment, its place in it, and the instruction's amount modulo its size. */
interface Segment {
  readonly size: Expression;
  readonly place: Expression;
  readonly amount: Expression;
}

function segmentOf(given: Expression, amount: ExpressionLike): Segment {
  const size = op.select(given, given, op.read({ file: "laneCount" }));
  return { size, place: op.remU(lane, size), amount: op.remU(amount, size) };
}

type Way = readonly [
  name: string,
  funct: number,
  summary: string,
  source: (segment: Segment) => Expression,
];

// biome-ignore format: a table
const ways: readonly Way[] = [
  ["up",   0, "Read a lower lane of the segment",  ({ place, amount }) => op.select(op.geU(place, amount), op.sub(lane, amount), lane)],
  ["down", 1, "Read a higher lane of the segment", ({ size, place, amount }) => op.select(op.ltU(amount, op.sub(size, place)), op.add(lane, amount), lane)],
  ["idx",  3, "Read one lane of the segment",      ({ place, amount }) => op.add(op.sub(lane, place), amount)],
];

export function shuffleForms(dialect: Dialect): Form[] {
  const immediateBits = laneBits(
    "imm[6:0] SrcR:5 SrcL:5 funct:3 RegDst:5 opcode:7",
    "imm[13:7] SrcR:5 SrcL:5 000 RegDst:5",
  );

  // Of all the shuffles, only `v.shfl.bfly` heeds the mask.
  // biome-ignore format: a table
  const table = [
    ["shfl",  laneBits(threeRegisterBits, threePrefix), { opcode: 0b0011101, SrcRType: 0 }, 0b000, third,            laneResult],
    ["shfli", immediateBits,                            { opcode: 0b0101101 },              0b100, immediate("imm"), unmaskedResult],
  ] as const;

  // biome-ignore format: tables
  return table.flatMap(([stem, bits, fixed, first, amount, butterflyResult]) => {
    const format = { bits, fixed, lanesOnly: true };
    const by: Operand<ExpressionLike> = amount;

    return [
      ...laneFamily(dialect, { ...format, operands: [left, right, by, unmaskedResult] }, ways.map(([name, funct, summary, source]) =>
        [`${stem}.${name}`, { funct: first + funct }, summary, (l, size, n, to) => to(op.fromLane(source(segmentOf(size, n)), l))],
      )),
      ...laneFamily(dialect, { ...format, operands: [left, by, butterflyResult] }, [
        [`${stem}.bfly`, { funct: first + 2, SrcR: 0 }, "Read the lane whose number differs in some bits", (l, n, to) => to(op.fromLane(op.xor(lane, n), l))],
      ]),
    ];
  });
}
