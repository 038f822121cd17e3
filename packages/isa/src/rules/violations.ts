/**
 * The wording of the rules that are checked twice: by the validator before a run, and
 * by the simulator on a path that the validator could not decide.
 */
import { allOf } from "../phrases.ts";
import { tileLimits } from "../tiles/limits.ts";
import type { RuleCode } from "./index.ts";

export interface Violation {
  readonly code: RuleCode;
  readonly message: string;
  readonly help: string;
  readonly notes?: readonly string[];
}

/** Each takes the names of the registers or tiles concerned, such as `vt#1`. */
export const violations = {
  missingTile: (tile: string): Violation => ({
    code: "B7",
    message: `no block has made the tile ${tile}`,
    help: "#1 is the newest tile of its hand, and each output to the hand moves the others back by one",
  }),
  releasedTile: (tile: string): Violation => ({
    code: "B7",
    message: `the tile ${tile} is read after its release`,
    help: "a read releases its tile unless it says `.reuse`, and a released tile keeps its place in the hand",
  }),
  missingAccumulator: (): Violation => ({
    code: "A9.6",
    message: "this block reads ACC, which no product has written",
    help: "start the sums with a product that has no `.ACC`",
  }),
  freedAccumulator: (): Violation => ({
    code: "A9.6",
    message: "this block reads ACC, which ACCCVT has freed",
    help: "move ACC out once, after the last product; the next product then has no `.ACC`",
  }),
  noRoom: (size: string, live: string): Violation => ({
    code: "tile-size",
    message: `there is no room for a tile of ${size}: ${live} of ${tileLimits.live / 1024} KB are live`,
    help: "keep fewer or smaller tiles at a time, as by unrolling less. `--allow tile-size` lifts this limit",
    notes: [
      "a tile is live until a block that reads it without `.reuse` has ended",
      "a named tile that a loop reads on every turn stays live after the loop, unless it is read once more there",
    ],
  }),
  smallTile: (size: string): Violation => ({
    code: "tile-size",
    message: `a tile cannot have ${size}`,
    help: `the smallest tile has ${tileLimits.smallest} B: give it more rows or columns, and keep its valid area. \`--allow tile-size\` lifts this limit`,
  }),
  largeTile: (size: string): Violation => ({
    code: "tile-size",
    message: `a tile cannot have ${size}`,
    help: `the largest tile has ${tileLimits.largest / 1024} KB, and no option lifts that limit: do the work in several parts`,
  }),
  overlappingLines: (
    line: string,
    bytes: number,
    stride: bigint,
  ): Violation => ({
    code: "store-overlap",
    message: `the ${line}s of this TSTORE overwrite each other: each has ${bytes} bytes, and the stride is ${stride}`,
    help: `the stride is in bytes, and not in elements. \`--allow store-overlap\` stores the ${line}s in order`,
  }),
  floatScale: (type: string, bits: string): Violation => ({
    code: "number-format",
    message: `ACC holds ${type}, so its scale is an integer, and ${bits} looks like the bits of a float`,
    help: "convert to FP32 with no scale, and then multiply with TMULS. `--allow number-format` multiplies by the low 32 bits as an integer",
  }),
  unwrittenEntry: (entry: string): Violation => ({
    code: "unwritten",
    message: `this instruction reads ${entry}, which nothing has written`,
    help: "each group starts with empty queues: write the entry first, or pass the value in with B.IOR",
  }),
  releasedVector: (vector: string): Violation => ({
    code: "B15",
    message: `${vector} was released by an earlier read without \`.reuse\``,
    help: "add `.reuse` to every read of it but the last",
  }),
  wrongWidth: (vector: string, held: number, read: number): Violation => ({
    code: "B16",
    message: `${vector} holds ${held}-bit lanes, and is read as ${read}-bit`,
    help: `read it with a type of ${held} bits, or write it with ${read}`,
  }),
  unboundFormals(formals: readonly string[], areTiles: boolean): Violation {
    const quoted = formals.map((formal) => `\`${formal}\``);
    const which = formals.length > 1 ? "each" : "it";
    return {
      code: areTiles ? "A10.2" : "A10.1",
      message: `the body uses ${allOf(quoted)}, which its header does not bind`,
      help: areTiles
        ? `name a tile for ${which} with B.IOT`
        : `name a GGPR for ${which} with B.IOR`,
    };
  },
  ggprInBody: (ggpr: string): Violation => ({
    code: "A10.4",
    message: `a separated body cannot name the GGPR ${ggpr}`,
    help: "bind it in the header with B.IOR, and use its formal; or if this is scalar code, start it with a BSTART",
  }),
  secondWrite: (output: string): Violation => ({
    code: "A10.5",
    message: `${output} is written twice on one path through the body`,
    help: "combine the values in a vector register, and reduce once",
  }),
};
