/** Links, and what the browser keeps. */
import { describe, expect, it } from "vitest";
import { linkTo, served, textOf, visit } from "./visit.ts";

describe("a link", () => {
  it("brings the source to another browser, and keeps its edits there", async () => {
    const sender = await visit();
    await sender.write("# 灵犀");
    await sender.press("Share");
    const link = await sender.page
      .getByRole("textbox", { name: "Link" })
      .inputValue();

    const { page, editor, write } = await visit(link);
    await textOf(editor).toBe("# 灵犀");
    await write("# answered");
    await page.waitForURL(served);
    await page.reload();
    await textOf(editor).toBe("# answered");

    await page.goto(link);
    await textOf(editor).toBe("# 灵犀");
    await page.getByLabel("Example").selectOption({ label: "灵犀… (edited)" });
    await textOf(editor).toBe("# answered");
  });

  it.each([
    ["damaged", linkTo("# text").slice(0, -6)],
    ["more than 256 KB", linkTo("#".repeat(300_000))],
  ])("that is %s says so, and leaves the example open", async (words, link) => {
    const { page, editor, press } = await visit(link);
    await textOf(page.getByRole("alert")).toContain(words);
    await textOf(editor).toContain("The dot product");

    await press("Run");
    await textOf(page.getByRole("alert")).toBe("");
  });
});

describe("work is kept", () => {
  it("by two tabs, which follow each other", async () => {
    const a = await visit();
    const b = await a.inAnotherTab();
    await b.write("# from B");
    await textOf(a.editor).toBe("# from B");

    await a.editor.press("ControlOrMeta+End");
    await a.insert(" and A");
    await textOf(b.editor).toBe("# from B and A");
    await b.page.reload();
    await textOf(b.editor).toBe("# from B and A");
  });

  it("after Revert, through another example and a reload", async () => {
    const { page, editor, pick, press, write } = await visit();
    await write("# mine");
    await press("Revert");
    await pick("saxpy.s");
    await pick("dot-product.s");
    await editor.press("ControlOrMeta+z");
    await textOf(editor).toBe("# mine");

    await press("Revert");
    await page.reload();
    await press("Undo revert");
    await textOf(editor).toBe("# mine");
  });

  it("when storage is full, by asking before the page is left", async () => {
    const { page, write } = await visit();
    await page.evaluate(() => {
      for (let size = 2 ** 23; size >= 1; size /= 2)
        try {
          localStorage.filler = (localStorage.filler ?? "") + "x".repeat(size);
        } catch {}
    });
    await write("# mine");
    await textOf(page.locator(".storage")).toContain("not keeping your edits");

    const isHeld = await page.evaluate(
      () => !dispatchEvent(new Event("beforeunload", { cancelable: true })),
    );
    expect(isHeld).toBe(true);
  });

  it("with the settings", async () => {
    const { page } = await visit();
    await page.getByLabel("Sanitizer").uncheck();
    await page.reload();
    expect(await page.getByLabel("Sanitizer").isChecked()).toBe(false);
  });
});
