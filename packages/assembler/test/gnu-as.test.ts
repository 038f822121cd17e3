/** Random directives, macros and expressions give the same data as GNU as does. */

import { caseCount } from "@linx/test-support/sizes";
import fc from "fast-check";
import { expect, test } from "vitest";
import { hexOf } from "./assembled.ts";
import { gnuData, isInstalled } from "./gnu.ts";

const files = { "blob.bin": "0123456789", "part.inc": "x = x + 1\n.8byte x\n" };
const include = (name) => ({ name, contents: files[name] });

/** A template whose holes are drawn from arbitraries. */
const t = (parts, ...holes) =>
  fc.tuple(...holes).map((values) => String.raw(parts, ...values));
const oneOf = (words) => fc.constantFrom(...words.split(" "));
const upTo = (max) => fc.integer({ min: 0, max });

const { expression } = fc.letrec((tie) => ({
  expression: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(upTo(9), oneOf("x y 0x7f 017 0b101 'a' 0xffffffffffffffff")),
    t`${tie("expression")} ${oneOf("+ - * & | ^ ! == != <> < <= > >= && ||")} ${tie("expression")}`,
    t`(${tie("expression")} ${oneOf("/ % << >>")} ${oneOf("2 3 7 63")})`,
    t`[${tie("expression")}]`,
    t`${oneOf("- ~ !")}(${tie("expression")})`,
  ),
}));

const word = oneOf("a b 1 a+1");
const float = t`${oneOf("+ -")}${upTo(999)}.${upTo(99999)}e${oneOf("-3 -1 0 1")}`;

// Only what means the same on every little-endian host, which `.word` and `.align` do not.
const plain = fc.oneof(
  t`.8byte ${expression}, ${expression}`,
  t`${oneOf(".byte .2byte .short .4byte .long")} (${expression}) & 0xff, -${upTo(128)}`,
  t`${oneOf(".uleb128 .sleb128")} ${fc.maxSafeNat()}`,
  t`.sleb128 -${upTo(99999)}`,
  t`${oneOf(".set .equ")} ${oneOf("x y")}, ${expression}`,
  t`${oneOf(".float .double")} ${float}, ${oneOf("0f 0d 0e")}${float}`,
  t`${oneOf(".ascii .asciz .string")} "a\n\101\x7e; #", "\\\""`,
  t`.fill ${upTo(3)}, ${oneOf("1 2 4 8")}, ${upTo(255)}`,
  t`.space ${oneOf("1 5")}, ${upTo(255)}`,
  t`.balign ${oneOf("2 4 16")}, ${upTo(255)}, ${upTo(9)}`,
  t`.4byte (. - start) * ${upTo(9)}`,
  t`2: .fill ${upTo(3)}; .if . - 2b > 1; .byte 1; .endif`,
  t`.p2align ${upTo(3)}`,
  t`.org . + ${upTo(4)}, ${upTo(255)}`,
  t`.incbin "blob.bin", ${upTo(4)}, ${oneOf("1 6")}`,
  t`.include "part.inc"`,
  t`.pushsection .rodata; .byte 1; .popsection; .section .rodata; .previous`,
  t`1: .2byte 1f - 1b; .byte ${upTo(9)}; 1:`,
  t`pair (${expression}), (${expression})`,
  t`PAIR ${upTo(9)} ${upTo(9)}`,
  t`pair second=${upTo(9)}, first=(${expression})`,
  t`pair "${expression}"`,
  t`list ${upTo(9)}, (${expression}), (${expression})`,
  t`count ${upTo(4)}`,
  t`.altmacro
  join %${expression}, <${upTo(9)}, x!>${upTo(9)}>, "a,b"
  .noaltmacro`,
  t`text ${fc.constantFrom("word", '"two, words"', "1 + 2")}`,
);

const condition = fc.oneof(
  t`${oneOf(".if .ifeq .ifne .iflt .ifle .ifgt .ifge")} ${expression}`,
  t`${oneOf(".ifdef .ifndef")} ${oneOf("x start nothing")}`,
  t`${oneOf(".ifc .ifnc")} ${word}, ${word}`,
  t`${oneOf(".ifeqs .ifnes")} "${word}", "${word}"`,
  t`${oneOf(".ifb .ifnb")} ${fc.constantFrom("", "a")}`,
);

const lines = (...parts) => fc.tuple(...parts).map((texts) => texts.join("\n"));
const { statement } = fc.letrec((tie) => ({
  statement: fc.oneof(
    { maxDepth: 3 },
    { arbitrary: plain, weight: 4 },
    lines(
      condition,
      tie("statement"),
      t`.elseif ${expression}`,
      tie("statement"),
      t`.else`,
      tie("statement"),
      t`.endif`,
    ),
    lines(t`.rept ${upTo(3)}`, tie("statement"), tie("statement"), t`.endr`),
    lines(
      t`.irp v, ${upTo(9)}, ${upTo(9)} ${upTo(9)}`,
      t`.byte \v`,
      tie("statement"),
      t`.endr`,
    ),
    lines(t`.irpc d, ${upTo(999)}`, t`.byte 1\d`, tie("statement"), t`.endr`),
  ),
}));

const prelude = String.raw`
.macro pair first:req, second=7
  .8byte \first, \second, \@
.endm
.macro list head, rest:vararg
  .8byte \head
  .ifnb \rest
    list \rest
  .endif
.endm
.macro count n
  .ifeq \n
    .exitm
  .endif
  .L\@\()x: .byte \n
  count \n-1
.endm
.macro text s
  .asciz "<\s>"
.endm
.macro join n, list, words
  LOCAL here
  here: .8byte n, list, . - here
  .ascii words, "n&0 a&n"
.endm
.data
x = 3
y = -5
start: .byte 0
`;

test.skipIf(!isInstalled)("the data is that of GNU as", () => {
  const program = fc.array(statement, { minLength: 30, maxLength: 30 });
  const property = fc.property(program, (statements) => {
    const text = `${prelude}${statements.join("\n")}\n`;
    expect(hexOf(text, ".data", { include })).toBe(gnuData(text, files));
  });
  const numRuns = caseCount(6, 25);
  fc.assert(property, { seed: 1, numRuns, endOnFailure: true });
});
