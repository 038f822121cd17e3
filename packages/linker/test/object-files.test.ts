import { SourceFile } from "@linx/diagnostics";
import { readElf, writeElf } from "@linx/elf";
import { dialects } from "@linx/isa";
import { caseCount } from "@linx/test-support/sizes";
import fc from "fast-check";
import { expect, test } from "vitest";
import { link } from "../src/index.ts";
import { data, global, input, local, relocate, text, weak } from "./objects.ts";

const nearPowerOfTwo = fc
  .tuple(fc.bigInt(0n, 62n), fc.constantFrom(1n, -1n), fc.bigInt(-4n, 4n))
  .map(([power, sign, near]) => (sign << power) + near);

const anyUse = fc.record({
  type: fc.constantFrom(
    9,
    ...dialects.manual.relocations.all().map(({ number }) => number),
  ),
  offset: fc.nat(15),
  target: fc.nat(6),
  addend: fc.oneof(fc.constant(0n), nearPowerOfTwo),
});

function inputsOf(uses, value) {
  const code = text(Array(16).fill(0xa5));
  const table = data(8);
  const targets = [
    local("near", code, 6),
    local("odd", code, BigInt.asUintN(64, value)),
    global("far"),
    global("missing"),
    weak("optional"),
    global("constant", "absolute", 0x4000_1010),
    undefined,
  ];
  for (const { offset, type, target, addend } of uses)
    relocate(code, offset, type, targets[target], addend);

  const far = global("far", table, BigInt.asUintN(64, value));
  return [input("a.o", [code]), input("b.o", [table], [far])];
}

// The last leaves just room for the program below 2^53.
const bases = [undefined, 0, 2 ** 31 - 8, 2 ** 32 - 8, 2 ** 53 - 0x4000];

function outcomeOf(inputs, base) {
  const script = `SECTIONS { .text ${base} : { *(.text) } .data ALIGN(4096) : { *(.data) } }`;
  const { executable, diagnostics, unresolved } = link(inputs, {
    partial: true,
    scripts: base === undefined ? [] : [new SourceFile("a.ld", script)],
  });
  return { segments: executable?.segments, diagnostics, unresolved };
}

// Targets in memory are looked up in full, and those of a file mostly in a table of numbers.
test("objects link alike from memory and from their files", () => {
  const verdicts = new Set();
  fc.assert(
    fc.property(
      fc.array(anyUse, { minLength: 1, maxLength: 3 }),
      fc.oneof(fc.constant(0n), nearPowerOfTwo),
      fc.constantFrom(...bases),
      (uses, value, base) => {
        const read = inputsOf(uses, value).map(({ name, object }) => ({
          name,
          object: readElf(writeElf(object)).file,
        }));
        const outcome = outcomeOf(read, base);

        // The same objects, so that their symbols are in the same order.
        const [code] = read[0].object.sections;
        code.relocations = [...code.relocations];
        expect(outcome).toEqual(outcomeOf(read, base));
        verdicts.add(`${outcome.segments ? "linked" : "refused"} at ${base}`);
      },
    ),
    { seed: 233, numRuns: caseCount(300, 600) },
  );
  expect(verdicts.size).toBe(2 * bases.length);
});
