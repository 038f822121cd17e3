/** Mistakes that depend on a function's arguments, and so show only in a run. Each has a legal twin. */
import { describe, expect, it } from "vitest";
import { run } from "../src/index.ts";

const data = '.data; .balign 8; x: .ascii "abcdefgh"; .zero 65528';

describe.each(["reference", "fast"])("in the %s engine", (engine) => {
  const call = (text, words, options) =>
    run({
      files: [{ name: "f.s", contents: `f: ${text}\nret\n${data}` }],
      call: "f",
      arguments: words,
      engine,
      ...options,
    });
  const codesOf = ({ diagnostics }) => diagnostics.map(({ code }) => code);

  const counting = (bound) =>
    `BSTART; li 0, ->a0; BSTART.MPAR; B.DIM a1, ${bound}, ->lb0; B.IOR [], [a0]; B.TEXT count
    .section .text.body
    count: v.addi zero.uw, 1, ->vt.w; v.rdadd vt#1.uw, ->ro0.d; BSTOP
    .text`;
  const loading = "TLOAD <LB0:a1, U8>, [a0], ->T<64KB>";
  const storing = (layout) => `TLOAD <LB0:16, LB1:16, FP32>, [a0], ->T<1KB>
    TSTORE${layout} <LB0:16, LB1:16, FP32>, T#1, [a0, a1]`;
  const scaling = `TLOAD.ND2NZ <LB0:32, LB1:32, S8>, [a0], ->T<1KB>
    TLOAD.ND2ZN <LB0:32, LB1:32, S8>, [a0], ->T<1KB>
    TMATMUL <M:32, N:32, K:32, S8>, T#2, T#1, ->ACC<4KB>
    ACCCVT NZ2ND, <Row:32, Col:32, S32>, ACC, [a1], ->U<4KB>`;
  const multiplying = (type) => `TLOAD <LB0:64, ${type}>, [a0], ->T<256B>
    TMULS <LB0:64, ${type}>, T#1, [a1], ->T<256B>`;
  const copying = `BSTART; add a0, a1, ->a1; li 8, ->a2; MCOPY [a1, a0, a2]
    BSTART; ldi [a0, 0], ->a0`;

  it.each([
    ["B17", counting(0), 65536, 65535],
    ["B17", counting(0), 2 ** 32, 0],
    ["B17", counting(3), 65533, -3],
    ["B17", counting(3), -4, 1],
    ["B17", loading, 65536, 65535],
    ["store-overlap", storing(""), 63, 64],
    ["store-overlap", storing(""), 0, 128],
    ["number-format", scaling, "f32=0.5", -3],
    ["number-format", multiplying("FP16"), "f32=0.5", "f16=-0.5"],
    ["number-format", multiplying("FP32"), "f64=0.1", "f32=-0.1"],
    ["A11.4", copying, 7, 8],
  ])("%s: case %# traps unless allowed", (code, text, wrong, right) => {
    expect(codesOf(call(text, ["x", wrong]))).toEqual([code]);
    expect(codesOf(call(text, ["x", wrong], { allow: [code] }))).toEqual([]);
    expect(codesOf(call(text, ["x", right]))).toEqual([]);
  });

  it("a computed scalar of an integer type may wrap", () => {
    expect(codesOf(call(multiplying("U8"), ["x", 257]))).toEqual([]);
  });

  it("what is allowed does as the manual says", () => {
    const allow = ["B17", "A11.4"];
    const { returned: count } = call(counting(0), [0, 70000], { allow });
    expect(count).toBe(70000n - 65536n);

    // Byte 2 gets byte 0, and so on upward: "abababab".
    const { returned: bytes } = call(copying, ["x", 2], { allow });
    expect(bytes).toBe(0x6261_6261_6261_6261n);
  });

  it("a rule with no way on says that it cannot be allowed", () => {
    const text = "TSTORE <LB0:64, U8>, T#1, [a0]";
    const [trap] = call(text, ["x"], { allow: ["B7"] }).diagnostics;
    expect(trap.notes.join()).toContain("B7 cannot be allowed");
  });

  describe.each(["manual", "llvm"])(
    "an undefined weak symbol, in %s",
    (dialect) => {
      it.each([
        ["bad-target", "call hook"],
        ["bad-target", "BSTART.STD DIRECT, hook"],
        ["memory", "BSTART; lw.pcr [hook], ->a1"],
        ["memory", "BSTART; sw.pcr a1, [hook]"],
      ])("is a %s trap in `%s`, unless a test skips that", (code, use) => {
        const text = `.weak hook
        BSTART COND, 1f; la hook, ->a1; setc.eq a1, a0
        ${use}
        1:`;
        for (const start of ["0x40000000", "0x90000000"]) {
          const contents = `SECTIONS { .text ${start} : { } }`;
          const options = { dialect, scripts: [{ name: "a.ld", contents }] };
          expect(codesOf(call(text, [0], options))).toEqual([]);

          const { diagnostics } = call(text, [1], options);
          expect(diagnostics).toMatchObject([{ code }]);
          expect(JSON.stringify(diagnostics)).toContain(
            "`hook`, a weak symbol",
          );
        }
      });
    },
  );
});
