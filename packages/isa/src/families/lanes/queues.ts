/** Pushes and pops of hardware queues, which the active lanes make in turn. */
import type { Dialect } from "../../dialects.ts";
import type { Form, Operand } from "../../encoding/form.ts";
import { eq, intrinsic, perform, shrU } from "../../meaning/expressions.ts";
import type { Effect, Expression } from "../../meaning/meaning.ts";
import { laneResult, laneTarget } from "../../operands/lanes.ts";
import { immediateBits, registerBits } from "../formats.ts";
import { laneBits, laneFamily, onePrefix, twoPrefix } from "./family.ts";
import { left, right } from "./integer.ts";

const intoVector: Operand<boolean> = {
  value: (instruction) => laneTarget.value(instruction).file === "vector",
};

/** A lane stays active only if its pop succeeds, which the top bits of the status tell. */
function maskingPop(queue: Expression): Effect {
  const value = eq(shrU(intrinsic("queuePop", queue), 62), 0);
  return { op: "write", to: { file: "maskBit" }, value };
}

export function queueLaneForms(dialect: Dialect): Form[] {
  const opcode = 0b1111101;

  // biome-ignore format: tables
  return [
    ...laneFamily(dialect, { bits: laneBits(registerBits, twoPrefix), operands: [left, right, laneResult] }, [
      ["qpush", { opcode, funct: 0b001 }, "Push onto a hardware queue", (queue, r, to) => to(intrinsic("queuePush", queue, r, 0))],
    ]),
    ...laneFamily(dialect, { bits: laneBits(immediateBits, onePrefix), operands: [left, laneResult, intoVector] }, [
      ["qpop", { opcode, funct: 0b010, imm: 0 }, "Pop from a hardware queue", (queue, to, masks) =>
        [to(intrinsic("queueFront", queue)), masks ? maskingPop(queue) : perform("queuePop", queue)]],
    ]),
  ];
}
