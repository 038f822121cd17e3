import { describe, expect, it } from "vitest";
import { disassemble, formatDiagnostic, link, run } from "../src/index.ts";

const returning = (name, value) =>
  `.globl ${name}\n${name}: BSTART.STD RET\n addi zero, ${value}, ->a0\n setc.tgt ra\n`;
const long = "_ZN4blas4gemmILi64EEEvPyS1_S1_S1_";
const contents = `
${returning("_Z4sizei", 4)}
${returning("_Z4sizel", 8)}
        .globl ${long}
${long}:
        BSTART.STD RET
        ldi [zero, 0], ->a0
        setc.tgt ra
        BSTOP
        .data
_ZN4blas5countE: .word 7
`;
const files = [{ name: "a.s", contents }];
const linked = link({ files, entry: long });
const executable = { name: "a.out", contents: linked.executable };

describe("C++ names", () => {
  it.each([[files], [[executable]]])("choose a function and data", (files) => {
    const save = { "blas::count": { type: "i32" } };
    const { returned, saved } = run({ files, call: "size(long)", save });
    expect(returned).toBe(8n);
    expect(saved["blas::count"].values[0]).toBe(7);

    const { diagnostics } = run({ files, call: "size" });
    expect(diagnostics[0].message).toBe(
      "cannot call `size`: 2 C++ symbols have that name",
    );
  });

  it("are short in the text of a trap, and raw in its value", () => {
    const [trap] = run({ files: [executable], call: "blas::gemm" }).diagnostics;
    expect(trap.labels[0].location.symbol).toContain(long);
    expect(formatDiagnostic(trap)).toContain("a.out: blas::gemm<...>+0x");
    expect(formatDiagnostic(trap)).not.toContain("_Z");
  });

  it("are whole in a listing, and raw in source", () => {
    expect(disassemble({ file: executable }).text).toContain(
      "# _Z4sizel\nsize(long):\n",
    );
    expect(
      disassemble({ file: executable, show: ["assembly"] }).text,
    ).toContain("\n_Z4sizel:");
  });
});
