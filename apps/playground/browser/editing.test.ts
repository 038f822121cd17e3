/** The editor. */
import { describe, expect, it } from "vitest";
import { eventually, main, textOf, visit } from "./visit.ts";

describe("editing", () => {
  it("marks a broken rule, and refuses to run", async () => {
    const { page, editor, panel, press, status } = await visit();
    await editor.click();
    await page
      .locator(".cm-scroller")
      .evaluate((lines) => lines.scrollTo(0, 300));
    await editor.getByText("setc.lti").click();
    await page.keyboard.press("ControlOrMeta+/");

    await textOf(panel("Problems")).toContain("error[A14]");
    await eventually(async () =>
      (await page.locator(".cm-lintRange-error").allTextContents()).join(""),
    ).toBe("BSTART.STD COND, .Lfill");
    await textOf(panel("Blocks").locator("[data-wrong]")).toContain(".Lfill");

    await press("Run");
    await status("Not run");
  });

  it("completes a mnemonic, explains it, and shows its fields", async () => {
    const { page, insert, tab, panel, write } = await visit();
    await write("BSTART.STD\n");
    await page.keyboard.type("addtp");
    await page.getByRole("option", { name: /^addtpc/ }).click();
    await insert(" 1, ->a0");

    await tab("Bytes").click();
    await textOf(panel("Bytes")).toContain("00010RegDst");

    // The pointer brings no help while a completion or a fresh check is on its way.
    const help = page.locator(".cm-tooltip-hover");
    await eventually(async () => {
      await page.mouse.move(0, 0);
      await page.locator(".colour-mnemonic").hover();
      return help.textContent({ timeout: 3000 });
    }).toContain("addtpc");
  });

  it("explains a word of a header at F1", async () => {
    const { page, editor } = await visit();
    await editor
      .locator(".colour-keyword", { hasText: "FALL" })
      .first()
      .click();
    await page.keyboard.press("F1");
    await textOf(page.locator(".cm-tooltip-hover")).toContain("the next block");
  });

  it("starts a line at Enter, unless a completion has been chosen", async () => {
    const { page, insert, write } = await visit();
    // The list ignores keys for a moment after it opens.
    const typeForList = async (text) => {
      await page.keyboard.type(text);
      await page.getByRole("listbox").waitFor();
      await page.waitForTimeout(200);
    };

    await write("BSTART.STD\naddi zero, 6, ->");
    await typeForList("t");
    await page.keyboard.press("Enter");
    await insert("addt");
    await typeForList("p");
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");

    await eventually(() => page.locator(".cm-line").allTextContents()).toEqual([
      "BSTART.STD",
      "addi zero, 6, ->t",
      "addtpc",
    ]);
  });

  it("completes a whole word from its middle", async () => {
    const { page, editor, write } = await visit();
    await write("addtxx");
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.type("p");
    await page.getByRole("option", { name: /^addtpc/ }).click();
    await textOf(editor).toBe("addtpc");
  });

  it("keeps edits through another example and a reload, until they are reverted", async () => {
    const { page, editor, pick, press, write } = await visit();
    await write("# mine");
    await pick("saxpy.s");
    await page.reload();
    await textOf(editor).toContain("y = a * x + y");

    await pick("dot-product.s");
    await textOf(editor).toBe("# mine");
    await press("Revert");
    await textOf(editor).toContain("The dot product");
    await editor.press("ControlOrMeta+z");
    await textOf(editor).toBe("# mine");
  });

  it("shows markup in source, messages and output as text", async () => {
    const markup = "<b id=made>bold</b>";
    const source = main(
      "BSTART.STD CALL, puts, ra=1f\nla text, ->a0\n1:",
      `.data\ntext: .asciz "${markup}"`,
    );
    const { page, press, panel, write } = await visit();
    await write(source);
    await press("Run");
    await textOf(panel("Output")).toBe(`${markup}\n`);

    await write(`.error "${markup}"`);
    await textOf(panel("Problems")).toContain(markup);
    expect(await page.locator("#made").count()).toBe(0);
  });
});
