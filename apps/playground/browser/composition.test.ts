/** Chinese that is typed through an input method. Only Chromium's protocol can drive one. */
import { describe, expect, it } from "vitest";
import { browserName } from "./browser.ts";
import { eventually, textOf, visit } from "./visit.ts";

async function visitWithInputMethod() {
  const tab = await visit();
  const { page } = tab;
  const session = await page.context().newCDPSession(page);
  return {
    ...tab,
    /** Shows each text in turn, as the letters of a word's pinyin are typed. */
    async compose(...texts) {
      for (const text of texts) {
        const end = text.length;
        const caret = { selectionStart: end, selectionEnd: end };
        await session.send("Input.imeSetComposition", { text, ...caret });
      }
    },
    commit: (text) => session.send("Input.insertText", { text }),
    async left(count) {
      for (let at = 0; at < count; at++) await page.keyboard.press("ArrowLeft");
    },
    marked: () =>
      eventually(async () =>
        (await page.locator(".cm-lintRange-error").allTextContents()).join(""),
      ),
  };
}

describe.runIf(browserName === "chromium")("composed text", () => {
  it("in a comment is kept once, and is the title of its link", async () => {
    const { page, editor, commit, compose, press, write } =
      await visitWithInputMethod();
    await write("# ");
    await compose("l", "ling", "ling'x");
    await compose("ling'xi");
    await commit("灵犀");
    await compose("k", "kuai");
    await commit("块");
    await textOf(page.locator(".colour-comment")).toBe("# 灵犀块");
    await page.reload();
    await textOf(editor).toBe("# 灵犀块");

    await press("Share");
    const other = await visit(
      await page.getByRole("textbox", { name: "Link" }).inputValue(),
    );
    await textOf(other.page.locator(".source-picker :checked")).toBe("灵犀块…");
  });

  it("in a string outlasts the problems that come meanwhile, whose columns stay right", async () => {
    const { editor, commit, compose, left, marked, panel, write } =
      await visitWithInputMethod();
    await write('.error ""; wrong');
    await left('"; wrong'.length);
    await compose("n", "ni");
    await textOf(panel("Problems").locator("h2").first()).toMatch(/\]ni$/);
    await compose("ni'h", "ni'hao");
    await textOf(panel("Problems")).toContain("ni'hao");
    // The last character takes two code units.
    await commit("你好𠮷");

    await textOf(editor).toBe('.error "你好𠮷"; wrong');
    await textOf(panel("Problems")).toContain("你好𠮷");
    await marked().toMatch(/[^ ]wrong$/);
  });

  it("in a word that is marked as wrong is neither lost nor doubled", async () => {
    const { editor, commit, compose, marked, panel, write } =
      await visitWithInputMethod();
    await write("BSTART.STD; ");
    for (const text of ["z", "zh", "zhong"]) {
      await compose(text);
      await textOf(panel("Problems").locator("h2").first()).toContain(
        `instruction ${text}`,
      );
    }
    await commit("中");
    await textOf(editor).toBe("BSTART.STD; 中");

    // A composition that is cancelled leaves nothing.
    await compose("w", "wen", "");
    await marked().toBe("中");
    expect(await editor.textContent()).toBe("BSTART.STD; 中");
  });
});
