import { caseCount } from "@linx/test-support/sizes";
import fc from "fast-check";
import { expect, test } from "vitest";
import {
  expectError,
  hexOf,
  objectOf,
  relocationsOf,
  sectionOf,
} from "./assembled.ts";

// The expected bytes are worked out from these figures, with H = distance / 2:
//
//   C.BSTART COND    H[11:0] 0100         DIRECT and CALL end in 0010
//   BSTART.STD       H[16:0] type 00000 0000001, with DIRECT 2, COND 3, CALL 4
//   HL.BSTART.STD    H[28:17] 1110, then the word of BSTART.STD
//   c.setret         01010 H[4:0] 010110
//   setret           H[19:0] 0101 0000 0111
//   hl.setret        H[31:20] 1110, then the word of setret
//   ld.pcr ->a0      distance[16:0] 011 00010 0111001

/** The bytes of an instruction, as it comes out with `gap` bytes up to `target`. */
function forward(instruction, gap) {
  const { bytes } = sectionOf(`${instruction}; .space ${gap}; target:`);
  return Buffer.from(bytes.subarray(0, bytes.length - gap)).toString("hex");
}

function backward(instruction, gap) {
  const { bytes } = sectionOf(`target: .space ${gap}; ${instruction}`);
  return Buffer.from(bytes.subarray(gap)).toString("hex");
}

test.each([
  ["C.BSTART COND, target", 4092, "f47f"],
  ["C.BSTART COND, target", 4094, "01b00004"],
  ["C.BSTART COND, target", 131066, "01b0ff7f"],
  ["C.BSTART COND, target", 131068, "0e0001b00080"],
  ["BSTART.STD COND, target", 0, "01300100"],
  ["c.setret target", 60, "d657"],
  ["c.setret target", 62, "07150200"],
  ["setret target", 2 ** 21 - 6, "07f5ffff"],
  ["setret target", 2 ** 21 - 4, "1e0007150000"],
  ["ld.pcr [target], ->a0", 65531, "39b1ff7f"],
  ["ld.pcr [target], ->a0", 65532, "0e0039310180"],
])("forward: %s over %i bytes", (instruction, gap, expected) => {
  expect(forward(instruction, gap)).toBe(expected);
});

test.each([
  ["C.BSTART COND, target", 4096, "0480"],
  ["C.BSTART COND, target", 4098, "01b0fffb"],
  ["C.BSTART COND, target", 131072, "01300080"],
  ["C.BSTART COND, target", 131074, "feff01b0ff7f"],
  ["c.setret target", 0, "1650"],
  ["c.setret target", 2, "feff07f5ffff"],
])("backward: %s over %i bytes", (instruction, gap, expected) => {
  expect(backward(instruction, gap)).toBe(expected);
});

test("a number is an offset, and a symbol is an address", () => {
  expect(hexOf("C.BSTOP; C.BSTART COND, 2 * 4")).toBe("00004400");
  expect(hexOf("C.BSTOP; C.BSTART COND, . + 8")).toBe("00004400");
  expect(hexOf("C.BSTART COND, 4096")).toBe("01300004");
  expect(relocationsOf("rom = 8; C.BSTART COND, rom")).toEqual([
    "0 48_BNEXT - 8",
  ]);
});

test.each([
  ["C.BSTART COND, far + 2", "0 48_BNEXT far 2"],
  ["BSTART CALL, far@plt, ra=1f; 1:", "0 48_BNEXT far 0"],
  ["w: C.BSTART DIRECT, w; .weak w", "0 48_BNEXT w 0"],
  ["c.setret 1f; .section .text.b; C.BSTOP; 1:", "0 HLSETRET .text.b 2"],
  ["sd.pcr a0, [far]", "0 Store_Symbol_Target_29 far 0"],
  ["L.BSTART.STD DIRECT, far", "0 64_BNEXT far 0"],
  ["B.TEXT far", "0 BTEXT far 0"],
])("a target that only the linker knows: %s", (text, expected) => {
  expect(relocationsOf(text)).toEqual([expected]);
});

test("a global target in the same section needs no relocation", () => {
  const text = ".globl f; f: C.BSTART DIRECT, f; C.BSTART DIRECT, f@plt";
  expect([hexOf(text), relocationsOf(text)]).toEqual(["0200f2ff", []]);
});

test.each([
  ["f: C.BSTART CALL, f, ra=1f; 1:", "02005650"],
  ["f: C.BSTART CALL, f; .data; .byte 0; .text; c.setret 2", "02005650"],
  ["f: C.BSTART DIRECT, f; .p2align 1; C.BSTOP", "02000000"],
  ["f: C.BSTART CALL, f; C.BSTOP", "014000000000"],
  ["f: C.BSTART CALL, f", "01400000"],
  ["f: C.BSTART CALL, f; .half 6; c.setret 2", "0140000006005650"],
  ["f: C.BSTART DIRECT, f; c.setret 2", "012000005650"],
  ["f: BSTART CALL, f", "0e0001400000"],
])("a header says whether it is a call: %s", (text, expected) => {
  expect(hexOf(text)).toBe(expected);
});

/** Each setret just reaches over the next, and the last one does not reach. */
function chain(links) {
  const lines = Array.from({ length: links }, (_, n) =>
    `c.setret .L${n}; .space 20; .L${n - 1}: .space 18`.replace(".L-1:", ""),
  );
  return `${lines.join("\n")}\n.space 24; .L${links - 1}:`;
}

test.each([1, 20, 5000])("growth travels back along a chain of %i", (links) => {
  expect(sectionOf(chain(links)).size).toBe(links * (4 + 38) + 24);
});

test("padding absorbs growth, and labels after it stay put", () => {
  const text = "a: C.BSTART COND, far; .p2align 3; b: .byte b - a";
  expect(hexOf(text)).toBe("0e0001300000060008");
});

test("every header of a random layout lands on its target", () => {
  const piece = fc.record({
    target: fc.nat(19),
    gap: fc.constantFrom(0, 2, 1020, 2040, 2044, 4090, 65530),
    alignment: fc.nat(4),
  });
  const property = fc.property(
    fc.array(piece, { minLength: 20, maxLength: 20 }),
    (pieces) => {
      const lines = pieces.map(
        ({ target, gap, alignment }, n) =>
          `l${n}: C.BSTART COND, l${target}; .space ${gap}; .p2align ${alignment}`,
      );
      const { sections, symbols } = objectOf(lines.join("\n"));
      const bytes = Buffer.from(sections[0].bytes);
      const at = (n) =>
        Number(symbols.find(({ name }) => name === `l${n}`).value);

      const branchTargets = pieces.map(
        (_, n) => at(n) + 2 * halfwords(bytes, at(n)),
      );
      expect(branchTargets).toEqual(pieces.map(({ target }) => at(target)));
    },
  );
  fc.assert(property, { seed: 1, numRuns: caseCount(15, 100) });
});

function halfwords(bytes, at) {
  const first = bytes.readInt16LE(at);
  if (first & 1) return bytes.readInt32LE(at) >> 15;
  if ((first & 15) !== 14) return first >> 4;
  return ((first >> 4) << 17) + (bytes.readUInt32LE(at + 2) >>> 15);
}

test.each([
  ["C.BSTART COND, «1f»; .byte 0; 1:", "range", "a multiple of 2"],
  ["C.BSTART COND, «. + (1 << 29)»", "range", "536870912 bytes away"],
  ["C.BSTART COND, «far@got»", "expression", "does not take `@got`"],
  ["C.BSTART COND, «.Lgone»", "symbol", "not defined"],
  ["a: C.BSTART COND, a; .balign «. - a»", "expression", "known by this line"],
])("%s", expectError);
