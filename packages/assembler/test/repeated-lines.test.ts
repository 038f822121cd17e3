import { decode, print } from "@linx/encoder";
import { instructionSet, storeBits } from "@linx/isa";
import { Parser } from "@linx/parser";
import { caseCount, everyNth } from "@linx/test-support/sizes";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import {
  expectError,
  hexOf,
  objectOf,
  relocationsOf,
  run,
  symbolsOf,
} from "./assembled.ts";

/** The text is read in chunks, and a line is known from the next chunk on. */
const gap = `#${" ".repeat(5000)}`;
const placeholder = /(?<![\w.#])\d+(?![\w.])/;
/** The last line of a text is never known. */
const lines = (...all) => `${all.join("\n")}\n\n`;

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
  expect(relocationsOf(text)).toEqual([
    "0 TPCREL_HI20 x 0",
    "4 TPCREL_HI20 y 8",
  ]);
});

test("so does a call", () => {
  const line = "BSTART CALL, p";
  const text = lines("p = x", line, gap, "p = y + 8", line);
  expect(relocationsOf(text)).toEqual([
    expect.stringMatching(/ x 0$/),
    expect.stringMatching(/ y 8$/),
  ]);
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

test("a `v.*` that runs once is marked on each of its lines", () => {
  const line = "v.swi ri0.ud, [ri1.ud, 0]";
  const { object } = run(lines(line, gap, line));
  expect(
    object.symbols.filter(({ name }) => name === ".L$runs-once"),
  ).toHaveLength(2);
});

test("a line takes its own number, in any spelling", () => {
  const numbers = ["1", "2", "0x3", "04", "2+3", "--6"];
  const text = numbers.map((number) => `addi a0, ${number}, ->a0`);
  expect(hexOf(text.join(`\n${gap}\n`))).toBe(
    [1, 2, 3, 4, 5, 6].map(addi).join(""),
  );
});

test("a number that does not fit is blamed, after others that did", () => {
  const text = lines("addi a0, 1, ->a0", gap, "addi a0, «4096», ->a0");
  expectError(text, "range", "from 0 to 4095, not 4096");
});

test("a name of another length is blamed where it stands", () => {
  const branches = lines(".L1: BSTOP", "BSTART COND, .L1", gap);
  expectError(`${branches}\nBSTART COND, «.Lnone»\n`, "symbol", "not defined");
  expectError(lines(".L1:", gap, ".L22:", "«.L22»:", ""), "symbol", "already");
});

/** No line is kept that ends in a semicolon. */
function expectSameAsParsed(all, end = "\n", options = {}) {
  const outcome = (text) => {
    const { object, locate, diagnostics } = run(text, {
      isDraft: true,
      ...options,
    });
    const [code] = object.sections;
    const place = ({ line, column, length }) => [line, column, length].join();
    return [
      Array.from(
        code.bytes,
        (byte, at) => `${byte} ${place(locate(code, at))}`,
      ),
      code.relocations.map((each) => ({ ...each, symbol: each.symbol?.name })),
      diagnostics.map((each) => [each.message, place(each.labels[0].location)]),
    ];
  };
  const parsed = all.map((line) => line.replace(/ #| \/\/|$/, ";$&"));
  expect(outcome(all.join(end))).toEqual(outcome(parsed.join(end)));
}

test("a source means the same when every line is parsed", () => {
  // biome-ignore format: a list
  const shape = fc.constantFrom(
    "add a0, a1, ->t", "add a0, a1, ->u", "  add a0, a1, ->t # é", "1: BSTOP", "BSTOP // N", "add a0, a1",
    "addi a0, n, ->t", "n = n + 1", "C.BSTART COND, 1b", "li N, ->a0", "hl.addi a0, N, ->t", "addi a0 N ->t",
    "addi a0, -N, ->t", "ldi [sp, -N], ->t", "ldi [sp, N], ->t", "addi a0, N*2, ->t", "addi t#1, (N), ->t",
    "addi a0, 'N, ->t", "BSTART.MSEQ N", "BSTART CALL, S", "C.BSTART DIRECT, S", "C.BSTART COND, S+N",
    "BSTART.STD (S)", "S:", "S: BSTOP", ".weak S", "addtpc %tpcrel_hi(S), ->t", "addi a0, %what(S), ->t",
    ".if n & 1", ".else", ".endif", ".rept 2", ".endr", ".text", ".bss", ".byte 0, 0", "/*", "*/", gap, gap,
  );
  const number = fc.constantFrom(
    ..."0 1 8 010 0x8 4095 4096 4294967297 1b".split(" "),
  );
  const name = fc.constantFrom(..."f n .L1 .Lwhile . a0 RET t#1".split(" "));
  const lineOf = (shapes) =>
    fc
      .tuple(fc.constantFrom(gap, ...shapes), number, name)
      .map(([text, n, s]) => text.replace(/\bN\b/, n).replace(/\bS\b/, s));

  // Each source has few shapes, so that they come again.
  const source = fc
    .array(shape, { minLength: 1, maxLength: 6 })
    .chain((shapes) =>
      fc.array(lineOf(shapes), { maxLength: 40, size: "max" }),
    );
  const ending = fc.constantFrom("\n", "\r\n", "\r");
  const property = fc.property(source, ending, (some, end) =>
    expectSameAsParsed(["n = 0", ...some, "/**/"], end),
  );
  fc.assert(property, { seed: 56, numRuns: caseCount(40, 400) });
});

test.each(["manual", "llvm"])(
  "each form of the %s dialect takes a number alike in a known line",
  (dialect) => {
    const isa = instructionSet(dialect);
    const words = fc.sample(fc.noBias(fc.integer()), { seed: 56, numRuns: 8 });
    const numbers = everyNth(3, [0, 1, 2, 3, 4, 8, 31, 32, 64, 2048, 65536]);

    const texts = isa.forms.flatMap(({ layout: { size, mask, match } }) =>
      [0, ...words]
        .flatMap((word) => {
          const bytes = new Uint8Array(size);
          const low = match.low | (word & ~mask.low);
          storeBits(bytes, 0, size, {
            low,
            high: match.high | (word & ~mask.high),
          });
          const instruction = decode(isa, bytes, 0, 0);
          const text = instruction && print(instruction);
          return text && placeholder.test(text) ? [text] : [];
        })
        .slice(0, 2),
    );
    expect(texts.length).toBeGreaterThan(200);

    // In parts, to stay below the limit on errors.
    for (let at = 0; at < texts.length; at += 50) {
      const part = texts.slice(at, at + 50);
      const varied = numbers.flatMap((number) =>
        part.map((text) => text.replace(placeholder, number)),
      );
      expectSameAsParsed([...part, gap, ...varied, ""], "\n", { dialect });
    }
  },
);

test.each([
  ["addi a0, 1, ->a0 # one", "addi a0, 22, ->a0 # another"],
  ["ldi [sp, -8], ->a0", "  ldi [sp, -16], ->a0"],
  ["addi a0, 2*4, ->a0", "addi a0, 2*4, ->a0"],
  ["addtpc %tpcrel_hi(x), ->t", "addtpc %tpcrel_hi(other), ->t"],
  [".L1:", ".Lnext:"],
])("after `%s`, the grammar does not see `%s`", (first, second) => {
  const { advance } = Parser.prototype;
  const spies = new Set();
  const spy = vi.spyOn(Parser.prototype, "advance");
  spy.mockImplementation(function (listener) {
    spies.add(vi.spyOn(listener, "visit"));
    advance.call(this, listener);
  });

  objectOf([first, gap, "", second, "# comment", "", ""].join("\r\n"));
  spy.mockRestore();
  const parsed = [...spies].flatMap(({ mock }) => mock.calls);
  expect(parsed.map(([{ start }]) => start)).toEqual([0]);
});

test("a branch to a bare label is as one to that label plus nothing", () => {
  const branch = fc.tuple(
    fc.constantFrom(
      "C.BSTART COND,",
      "BSTART DIRECT,",
      "BSTART CALL,",
      "setret",
      "c.setret",
    ),
    fc.nat(7),
    fc.constantFrom(0, 2, 60, 2000, 4090, 70_000),
  );
  const property = fc.property(
    fc.array(branch, { minLength: 8, maxLength: 8 }),
    (branches) => {
      const outcome = (addend) => {
        const text = branches.map(
          ([start, to, size], at) =>
            `.L${at}:\n${start} .L${to}${addend}\n.space ${size}`,
        );
        const { object, diagnostics } = run(lines(...text), { isDraft: true });
        return [
          Buffer.from(object.sections[0].bytes).toString("hex"),
          diagnostics.map(({ message }) => message),
        ];
      };
      expect(outcome("")).toEqual(outcome("+0"));
    },
  );
  fc.assert(property, { seed: 56 });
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
