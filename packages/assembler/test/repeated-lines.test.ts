import fc from "fast-check";
import { expect, test } from "vitest";
import {
  expectError,
  hexOf,
  relocationsOf,
  run,
  symbolsOf,
} from "./assembled.ts";

/** The text is read in chunks, and a line is known from the next chunk on. */
const gap = `#${" ".repeat(5000)}`;
const lines = (...all) => all.join("\n");

// addi is 0010101, a0 is 2, and the number starts at bit 20.
const addi = (number) => `1501${number}100`;

test("a line that names a symbol is read afresh", () => {
  const line = "addi a0, n, ->a0";
  expect(hexOf(lines("n = 1", line, gap, "n = 2", line))).toBe(
    addi(1) + addi(2),
  );
});

test("a line that refers to a symbol follows it when it is set anew", () => {
  const line = "addtpc %tpcrel_hi(p), ->t";
  const text = lines("p = x", line, gap, "p = y + 8", line);
  expect(relocationsOf(text)).toEqual(["0 PCREL_HI20 x 0", "4 PCREL_HI20 y 8"]);
});

test("a macro takes over a line that was an instruction", () => {
  const line = "addi a0, 1, ->a0";
  const macro = ".macro addi all:vararg; .short 7; .endm";
  expect(hexOf(lines(line, gap, macro, line))).toBe(`${addi(1)}0700`);
});

test("a macro that is defined by another takes over, until it is purged", () => {
  const line = "addi a0, 1, ->a0";
  const maker = ".macro make; .macro ADDI all:vararg; .short 7; .endm; .endm";
  const text = lines(maker, line, gap, "make", line, ".purgem addi", line);
  expect(hexOf(text)).toBe(`${addi(1)}0700${addi(1)}`);
});

test("a line is passed over in a body, and in a branch that is not taken", () => {
  const line = "addi a0, 1, ->a0";
  const text = lines(line, gap, ".if 0", line, ".endif", ".rept 2", line);
  expect(hexOf(lines(text, ".endr"))).toBe(addi(1).repeat(3));
});

test("what follows a statement on its line is read each time", () => {
  const line = "addi a0, 1, ->a0; .short 7";
  expect(hexOf(lines(line, gap, line))).toBe(`${addi(1)}0700`.repeat(2));
});

test("a line that comes again is blamed where it stands", () => {
  const text = lines("BSTOP # end", gap, ".bss", "  «BSTOP» # end");
  expectError(text, "section", "cannot hold instructions");
});

test("a warning is given for each of its lines", () => {
  const line = "v.swi ri0.ud, [ri1.ud, 0]";
  const { diagnostics } = run(lines(line, gap, line));
  expect(diagnostics.map(({ code }) => code)).toEqual([
    "runs-once",
    "runs-once",
  ]);
});

test("a source means the same when a comment makes each line differ", () => {
  // biome-ignore format: a list
  const line = fc.constantFrom(
    "add a0, a1, ->t", "add a0, a1, ->u", "  add a0, a1, ->t", "1: BSTOP", "BSTOP", "add a0, a1",
    "addi a0, n, ->t", "n = n + 1", "C.BSTART COND, 1b", "li 99999, ->a0", "hl.addi a0, 5, ->t",
    "BSTART CALL, n", "C.BSTART DIRECT, f", "f:", ".weak f", "addtpc %tpcrel_hi(n), ->t", "addi a0, %what(f), ->t",
    ".if n & 1", ".else", ".endif", ".rept 2", ".endr", ".text", ".bss", ".byte 0, 0", "/*", "*/", gap, gap,
  );
  const outcome = (text) => {
    const { object, locate, diagnostics } = run(text, { isDraft: true });
    const [code] = object.sections;
    const place = ({ line, column, length }) => [line, column, length];
    return [
      Array.from(code.bytes, (byte, at) => [byte, place(locate(code, at))]),
      diagnostics.map((each) => [each.message, place(each.labels[0].location)]),
    ];
  };

  const source = fc.array(line, { maxLength: 40, size: "max" });
  const ending = fc.constantFrom("\n", "\r\n", "\r");
  const property = fc.property(source, ending, (some, end) => {
    const all = ["n = 0", ...some, "/**/"];
    const distinct = all.map((each, index) => `${each} # ${index}`);
    expect(outcome(all.join(end))).toEqual(outcome(distinct.join(end)));
  });
  fc.assert(property, { seed: 56, numRuns: 200 });
});

test("thousands of symbols keep their values and their order", () => {
  const names = Array.from({ length: 3000 }, (_, index) => `s${index}_`);
  const text = names.map((name, index) => `${name} = ${index}`).join("\n");
  expect(symbolsOf(`${text}\ns7_ = s2999_ + 1`)).toEqual(
    names.map(
      (name, index) => `${name} local absolute ${index === 7 ? 3000 : index}`,
    ),
  );
});
