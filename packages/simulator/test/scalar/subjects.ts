/** Every model of a form that stands outside a body, by subject. */
import * as accesses from "./models/accesses.ts";
import { arithmetic, constants, moves, shifts } from "./models/arithmetic.ts";
import * as bitFields from "./models/bit-fields.ts";
import * as blocks from "./models/blocks.ts";
import * as conditions from "./models/conditions.ts";
import * as descriptors from "./models/descriptors.ts";
import {
  conversions,
  exponentials,
  floatArithmetic,
  integerExtremes,
} from "./models/floats.ts";
import * as multiply from "./models/multiply.ts";
import * as privileged from "./models/privileged.ts";
import * as system from "./models/system.ts";
import { Random } from "./random.ts";

export const subjects = {
  arithmetic,
  shifts,
  moves,
  constants,
  ...multiply,
  ...conditions,
  ...bitFields,
  ...accesses,
  ...system,
  ...privileged,
  ...blocks,
  ...descriptors,
  floatArithmetic,
  exponentials,
  integerExtremes,
  conversions,
};

/** The test cases of a subject whose instructions the dialect has: `llvm` lacks those of 64 bits. */
export function testCasesOf(subject, dialect) {
  return [...subjects[subject](new Random(56), dialect)].filter(
    ({ mnemonic }) => dialect === "manual" || !mnemonic.startsWith("l."),
  );
}
