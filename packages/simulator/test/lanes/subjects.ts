/** Every model of an instruction of a body, by subject. */
import { Random } from "../scalar/random.ts";
import * as accesses from "./models/accesses.ts";
import { reductions, shuffles } from "./models/across-lanes.ts";
import { bitFields } from "./models/bit-fields.ts";
import { branches, hardwareQueues } from "./models/control.ts";
import { betweenFloats, withIntegers } from "./models/conversions.ts";
import {
  floatArithmetic,
  floatFunctions,
  fusedArithmetic,
} from "./models/floats.ts";
import {
  compares,
  selects,
  shiftsAndProducts,
  sumsAndLogic,
} from "./models/integers.ts";

export const subjects = [
  ["sums and logic", 64, sumsAndLogic],
  ["shifts and products", 64, shiftsAndProducts],
  ["compares", 64, compares],
  ["selects", 64, selects],
  ["bit fields", 64, bitFields],
  ["float arithmetic", 64, floatArithmetic],
  ["fused arithmetic", 64, fusedArithmetic],
  ["float functions", 64, floatFunctions],
  ["conversions between floats", 64, betweenFloats],
  ["conversions with integers", 64, withIntegers],
  ["reductions", 64, reductions],
  ["shuffles", 64, shuffles],
  ["shuffles", 16, shuffles],
  ["loads and stores", 64, accesses.loadsAndStores],
  ["atomics", 64, accesses.atomics],
  ["hardware queues", 64, hardwareQueues],
  ["branches", 64, branches],
].map(([subject, lanes, testCasesOf]) => ({
  subject,
  lanes,
  testCases: [...testCasesOf(new Random(lanes))],
}));
