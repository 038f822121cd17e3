/** `LINX_OPERANDS=1000000 npx vitest run native` tries that many for each operation. */

import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sized } from "@linx/test-support/sizes";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { engines } from "../scalar/programs.ts";
import { Random, times } from "../scalar/random.ts";
import { differences, flags, randomCase, runnerOf } from "./cases.ts";
import { floats, isFloat, mnemonics, variantsOf } from "./types.ts";

const count = Number(process.env.LINX_OPERANDS ?? sized(100, 900));
const batchSize = 50_000;

/** Other processors detect tininess before rounding, and other libraries lack `fromfpx`. */
const hasCompiler =
  process.arch === "x64" &&
  process.report.getReport().header.glibcVersionRuntime &&
  spawnSync("gcc", ["--version"]).status === 0;
if (!hasCompiler)
  console.warn("The comparison with C needs gcc and glibc on x86-64.");

/** These negate the rounded result, so C is asked for that. */
const negated = { fnmadd: "fmadd", fnmsub: "fmsub" };

describe.skipIf(!hasCompiler)("values and flags are those of C", () => {
  let folder = "";

  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), "linx-floats-"));
    const source = join(import.meta.dirname, "native.c");
    const strictly = ["-O0", "-frounding-math", "-fsignaling-nans"];
    execFileSync("gcc", [...strictly, source, "-o", "native", "-lm"], {
      cwd: folder,
    });
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  function askC(mnemonic, cases) {
    const requests = new BigUint64Array(6 * cases.length);
    cases.forEach(({ variant: { from, to }, mode, operands }, at) => {
      const choices = [from.code, to.code, mode].map(BigInt);
      requests.set([...choices, ...operands], 6 * at);
    });

    const output = execFileSync(
      join(folder, "native"),
      [negated[mnemonic] ?? mnemonic],
      { input: new Uint8Array(requests.buffer), maxBuffer: Infinity },
    );
    return cases.map((each, at) => {
      const raised = output[16 * at + 8];
      const value = asInLinx(each, output.readBigUInt64LE(16 * at), raised);
      return { value, flags: raised | each.before };
    });
  }

  it.each(mnemonics)("in %s", { timeout: 300_000 + count }, (mnemonic) => {
    const random = new Random(754);
    const variants = floats.flatMap((type) =>
      variantsOf(mnemonic, type, floats),
    );
    const runOn = runnerOf(variants.map(({ text }) => text));

    for (let left = count; left > 0; left -= batchSize) {
      const cases = times(Math.min(left, batchSize), () =>
        randomCase(random, random.pick(variants)),
      );
      const expected = askC(mnemonic, cases);
      for (const engine of engines) {
        const actual = runOn(cases, engine);
        expect(differences(cases, actual, expected), engine).toEqual([]);
      }
    }
  });
});

/** C leaves two things open: which NaN it gives, and which integer for an invalid conversion. */
function asInLinx({ variant, operands: [a] }, value, raised) {
  const { mnemonic, from, to } = variant;
  const isNotANumber = (type, bits) => bits % type.sign > type.infinity;

  if (isFloat(to)) {
    const canonical = isNotANumber(to, value) ? to.nan : value;
    return mnemonic in negated ? canonical ^ to.sign : canonical;
  }
  if (!(raised & flags.NV)) return value;

  const bits = BigInt.asUintN(from.bits, a);
  const isBelow = bits >= from.sign && !isNotANumber(from, bits);
  return BigInt.asUintN(64, isBelow ? to.least : to.greatest);
}
