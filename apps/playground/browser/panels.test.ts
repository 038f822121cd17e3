/** What the panels show. */
import { describe, expect, it } from "vitest";
import { eventually, main, textOf, visit } from "./visit.ts";

describe("what is shown", () => {
  it("has the linked bytes, and the symbol", async () => {
    const { tab, panel, write } = await visit();
    await write(
      main("BSTART.STD\nlwu.pcr [count], ->a0", ".data\ncount: .word 7"),
    );
    await tab("Bytes").click();

    await textOf(panel("Bytes")).toContain("lwu.pcr [count], ->a0");
    expect(await panel("Bytes").textContent()).not.toContain("before linking");
  });

  it.each([
    ["w", 2, ".float 1234567.5, 0", "float", "1234567.5 bits 0x4996b43c"],
    ["d", 3, ".quad -1, 0", "hex", "0xffffffffffffffff bits"],
    ["d", 3, ".quad 0x7fffffffffffffff, 0", "signed", "9223372036854775807 "],
    ["d", 3, ".double 1.7e308, -1.7e308", "float", "1.7e+308 "],
  ])(
    "has the exact element: %s %i %s",
    async (width, shift, data, reading, text) => {
      const { page, press, tab, write } = await visit();
      await write(
        main(
          "BSTART.STD\nla data, ->a0\nBSTART.MPAR VS8\nB.DIM zero, 2, ->lb0\nB.IOT last, ->t<256B>\nB.IOR [a0], []\nB.TEXT copy",
          `.section .text.body
copy: v.l${width}i [ri0.ud, lc0<<${shift}, 0], ->vt.${width}
v.s${width}i.local vt#1.u${width}, [to, lc0<<${shift}, 0]
BSTOP
.data
data: ${data}`,
        ),
      );
      await tab("Tiles").click();
      await press("Tile");
      await page.getByLabel("Read as").selectOption(reading);
      await textOf(page.locator(".readout")).toContain(`[0, 0] = ${text}`);
    },
  );

  it("has a mistyped label before any run, and leads to it", async () => {
    const { page, panel, write } = await visit();
    await write(main("loop: BSTART.STD COND, lop\nsetc.ne a0, zero"));
    await panel("Problems").getByText("undefined symbol").click();
    await textOf(page.locator(".cm-lineNumbers .cm-activeLineGutter")).toBe(
      "3",
    );
  });

  it("keeps the path of storage from covering a large heat map", async () => {
    const { page, press, tab, write } = await visit();
    await write(
      main(
        "BSTART.STD\nla data, ->a0\nli 256, ->a1\nTLOAD.ND2NZ <LB0:128, LB1:128, FP16>, [a0, a1], ->T<32KB>",
        ".bss\ndata: .zero 32768",
      ),
    );
    await tab("Tiles").click();
    await press("Tile");
    await eventually(() => page.locator(".fractals rect").count()).toBe(64);
    expect(await page.locator(".fractals circle").count()).toBe(3);
  });

  it("follows the cursor in a repetition, a macro and its call", async () => {
    const { editor, panel, tab, write } = await visit();
    await write(
      main(
        ".macro square\nmul a0, a0, ->a0\n.endm\n.rept 3\nBSTART.STD\nsquare\nxori a0, 1, ->a0\n.endr",
      ),
    );
    for (const name of ["Blocks", "Bytes"]) {
      await tab(name).click();
      const selected = () =>
        eventually(() => panel(name).locator("[data-selected]").count());
      for (const [word, count] of [
        ["xori", 3],
        ["FENTRY", 1],
        ["mul", 3],
      ]) {
        await editor.getByText(word, { exact: true }).click();
        await selected().toBe(count);
      }
    }
  });

  it("has the result of each run in front", async () => {
    const { pick, press, status, tab, panel } = await visit();
    await tab("Problems").click();
    await press("Run");
    await textOf(panel("Output")).toContain("999000");

    await pick("race.s");
    for (let run = 0; run < 2; run++) {
      await tab("Output").click();
      await press("Run");
      await status("the sanitizer found");
      await textOf(panel("Problems")).toContain("A8.12");
    }
  });
});
