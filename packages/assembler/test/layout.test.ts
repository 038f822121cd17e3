/** Sizes, offsets and conditions that depend on the layout. */
import { Random, times } from "@linx/test-support/random";
import { seedsFor } from "@linx/test-support/sizes";
import { expect, test } from "vitest";
import { expectError, hexOf, symbolsOf } from "./assembled.ts";
import { gnuData, isInstalled } from "./gnu.ts";

// biome-ignore format: a table
test.each([
  [".skip 5 - (2f - 1f), 9; 1: .byte 1, 2; 2:",                  "0909090102"],
  [".fill n, 2, 0x102; .zero n; n = 2",                          "020102010000"],
  [".space 2, v; .space n, v + 1; v = 7; n = 1",                 "070708"],
  [".org n, 9; .byte 1; n = 2",                                  "090901"],
  [".byte 1; . = . + (2f - 1f); 1: .byte 2, 3; 2:",              "0100000203"],
  [".skip 2f - 1f, 9; .bss; 1: .skip 4f - 3f; 2:; 3: .zero 2; 4:", "0909"],
  ["1: .skip n; .balign 4, 7; 2: .skip 2b - 1b, 9; n = 3",       "0000000709090909"],
  ["1: .uleb128 n; 2: .sleb128 73 - (2b - 1b) * 9; n = 128",     "800137"],
  ["1: .skip n; .if . - 1b < 8; .byte 1; .endif; n = 1",         "0001"],
])("%s", (text, bytes) => {
  expect(hexOf(`.data; ${text}`, ".data")).toBe(bytes);
});

test("a gap gives way to an instruction that grows", () => {
  const text = "a: C.BSTART DIRECT, far; .skip 16 - (. - a); b:";
  expect(symbolsOf(text)).toContain("b local .text 16");
});

test("an instruction grows to cross a gap", () => {
  const sizeOver = (n) =>
    hexOf(`C.BSTART DIRECT, 1f; .skip n; 1: n = ${n}`).length / 2 - n;
  expect([sizeOver(16), sizeOver(1 << 14)]).toEqual([2, 4]);
});

test("gaps that each measure all before them settle together", () => {
  const slot = "i = i + 1; C.BSTART DIRECT, far; .skip 8 * i - (. - table)";
  const text = `i = 0; table: .rept 500; ${slot}; .endr; end:`;
  expect(symbolsOf(text)).toContain("end local .text 4000");
});

test("a condition may measure an instruction that does not grow after all", () => {
  const text = "a: BSTART.STD DIRECT, a; .if . - a != 4; .error; .endif; b:";
  expect(symbolsOf(text)).toContain("b local .text 4");
});

// biome-ignore format: a table
test.each([
  ["a: C.BSTART DIRECT, far; .if «. - a == 2»; .endif",  "expression", "was true at its line"],
  ["a: C.BSTART DIRECT, a; .rept «. - a»; .endr",        "expression", "an instruction that may grow"],
  [".if «2f - 1f»; .endif; 1:; 2:",                      "expression", "`2f` is not defined yet"],
  [".balign «n»; n = 4",                                 "expression", "`n` is not defined yet"],
  ["a: .balign «a»",                                     "expression", "this is an address"],
  ["1: .skip «2f - 1b»; .byte 1; 2:",                    "expression", "does not settle"],
  ["1: .skip «8 - (2f - 1b)»; 2:",                       "expression", "does not settle"],
  [".skip «1f - 2f»; 1: .byte 0; 2:",                    "range",      "at least 0, not -1"],
  [".skip «far»",                                        "expression", "`far` is not defined"],
  [".byte 1, 2; .org «n»; n = 1",                        "range",      "cannot go back"],
  [".org «1f»; .data; 1:",                               "expression", "in this section"],
  [".skip 1, «v»; v = 256",                              "range",      "does not fit"],
  [".bss; .skip n, «1»; n = 1",                          "section",    "only zeros"],
  ["«.section .x»; .skip n; n = 1 << 60",                "limit",      "larger than"],
])("%s", expectError);

/**
 * Lines between the labels `L0` and `Ln`. They are written in a random order, and each measures
 * only lines that are written already. So no size depends on itself, and there is one right layout.
 */
function program(random, length) {
  const lines = times(length, () => undefined);
  const later = [];

  const definedLater = (text) => {
    later.push(`n${later.length} = ${text}`);
    return `n${later.length - 1}`;
  };
  const distance = () => {
    let from = random.below(length);
    let to = from;
    while (lines[to] && !random.oneIn(5)) to++;
    while (lines[from - 1] && !random.oneIn(3)) from--;
    const text = `(L${to} - L${from})`;
    return random.oneIn(4) ? definedLater(text) : text;
  };
  const small = () =>
    random.pick([
      () => `${distance()} % 7`,
      () => `16 - (${distance()} & 15)`,
      () => `(${distance()} > ${distance()}) & 3`,
      () => `(${distance()} + ${distance()}) / 2 & 31`,
    ])();
  const byte = () => random.below(256);
  const anywhere = [
    () => `.byte ${times(1 + random.below(4), byte)}`,
    () => `.4byte L${random.below(length)} - L${random.below(length)}`,
    () => `.skip ${small()}, ${byte()}`,
    () => `.zero ${small()}`,
    () => `.fill ${small()}, ${random.pick([1, 2, 3, 8])}, ${byte()}`,
    () => `.uleb128 ${distance()} * 50`,
    // GNU as 2.40 may give the wrong sign to a product of distances that it knows at once.
    () => `.sleb128 ${definedLater(`100 - ${distance()} * 9`)}`,
  ];
  const afterAllBefore = [
    () => `.balign ${random.pick([2, 8, 32])}, ${byte()}, ${random.below(20)}`,
    // GNU as takes zero for an origin that names a later label.
    (at) => `.org . + (L${at} - L${random.below(at + 1)}) % 7, ${byte()}`,
    () => `.skip -(. - L0) & 7, ${byte()}`,
  ];

  const open = times(length, (at) => at);
  while (open.length > 0) {
    const isFirst = random.oneIn(3);
    const [at] = open.splice(isFirst ? 0 : random.below(open.length), 1);
    lines[at] = random.pick(isFirst ? afterAllBefore : anywhere)(at);
  }
  const labelled = lines.map((line, at) => `L${at}: ${line}`);
  return [".data", ...labelled, `L${length}: .byte 1`, ...later, ""].join("\n");
}

test.skipIf(!isInstalled).each(seedsFor(12, 300))(
  "the layout of program %i is that of GNU as",
  (seed) => {
    const text = program(new Random(seed), 24);
    expect(hexOf(text, ".data"), text).toBe(gnuData(text));
  },
);
