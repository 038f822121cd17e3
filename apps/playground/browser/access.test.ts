/** The page on a phone, by keyboard, and from another server. */
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { browserName } from "./browser.ts";
import { served, textOf, visit } from "./visit.ts";

describe("on a phone", () => {
  const phone = { viewport: { width: 390, height: 800 }, hasTouch: true };
  // Playwright sends Firefox no touches.
  const tap = (locator) =>
    browserName === "firefox" ? locator.click() : locator.tap();

  it("the page fits, and stays where a line is tapped", async () => {
    const { page, editor, pick, panel } = await visit(served, phone);
    await pick("illegal-block.s");
    const isCut = (element) => element.scrollWidth > element.clientWidth;
    expect(await panel("Blocks").locator("mark").evaluate(isCut)).toBe(false);
    expect(await page.locator("html").evaluate(isCut)).toBe(false);

    await tap(editor.getByText("FENTRY"));
    await textOf(panel("Blocks").locator("[data-selected]")).toContain(
      "FENTRY",
    );
    await page.evaluate(() => new Promise(requestAnimationFrame));
    expect(await page.evaluate(() => scrollY)).toBe(0);
  });

  it("a tap reads a heat map", async () => {
    const { page, pick, press, tab } = await visit(served, phone);
    await pick("gemm.s");
    await press("Tile");
    await tab("Tiles").click();
    await tap(page.getByLabel("Heat map"));
    await textOf(page.locator(".readout")).toMatch(/^\[1[56], 1[56]\]/);
  });
});

it("works by keyboard alone", async () => {
  const { page, editor, status, tab, panel } = await visit();
  const keys = async (...all) => {
    for (const key of all) await page.keyboard.press(key);
  };
  const focused = () => page.locator(":focus");

  await editor.focus();
  await keys(...Array(12).fill("ArrowDown"), "F9", "Control+Enter");
  await status("Paused at line 13");
  await keys("Alt+i");
  await status("Paused at line 14");
  await keys("Alt+z");
  await status("Paused at line 13");

  await keys("Tab");
  expect(await focused().getAttribute("aria-label")).toBe(
    "Height of the editor",
  );
  await tab("Blocks").focus();
  await keys("ArrowRight", "ArrowRight");
  expect(await focused().getAttribute("aria-selected")).toBe("true");
  await textOf(panel("Registers")).toContain("BARG");
});

it("leads a newcomer to the manual", async () => {
  const { page, press } = await visit();
  await press("What is Linx?");
  const opened = page.context().waitForEvent("page");
  await page.getByRole("link", { name: "Writing a kernel" }).click();
  await textOf((await opened).locator("h1")).toBe("Writing a kernel");
});

it("works from a plain static host, under any path", async () => {
  const folder = join(import.meta.dirname, "../../../dist/playground");
  const types = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
  };
  const host = createServer(async ({ url }, response) => {
    const name = url.replace("/some/path/", "");
    const bytes = await readFile(join(folder, name));
    response
      .writeHead(200, { "Content-Type": types[extname(name)] })
      .end(bytes);
  }).listen(0, "127.0.0.1");
  await once(host, "listening");
  onTestFinished(() => void host.close());

  const { press, panel } = await visit(
    `http://127.0.0.1:${host.address().port}/some/path/index.html`,
  );
  await press("Run");
  await textOf(panel("Output")).toBe("x . y = 999000\n");
});
