import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, it, onTestFinished } from "vitest";
import { eventually, served, visit } from "./visit.ts";

const main = (code, rest = "") => `.globl main
main: FENTRY [ra ~ s0], sp!, 16
${code}
FRET.STK [ra ~ s0], sp!, 16
${rest}`;
const linkTo = (source) =>
  `${served}#source=${gzipSync(source).toString("base64url")}`;
const textOf = (locator) => eventually(() => locator.textContent());

describe("running", () => {
  it("picks an example and runs it", async () => {
    const { pick, press, status, panel } = await visit();
    await pick("transpose.s");
    await press("Run");

    await status("Exited with status 0");
    expect(await panel("Output").textContent()).toMatch(
      /^block\ngroup\nlanes\n/,
    );
  });

  it("steps through a kernel", async () => {
    const { page, press, status, tab, panel } = await visit();
    await page.getByRole("combobox", { name: "Lanes" }).selectOption("8");
    await press("Kernel");
    await status("in group 0");
    await textOf(panel("Blocks").locator(".body[aria-current]")).toContain(
      "dot",
    );

    await press("Group");
    await status("in group 1");
    await press("Instruction");
    await textOf(page.locator(".current-line")).toContain("ys.ud");

    // x[i] = i, and lane 3 of group 1 has i = 11.
    await tab("Lanes").click();
    await eventually(() =>
      page.getByRole("row").nth(4).getByRole("cell").allTextContents(),
    ).toEqual(["1", "11", "11"]);
    expect(await page.locator(".grid .on").count()).toBe(8);

    await tab("Registers").click();
    await press("Block");
    await textOf(page.locator("[data-changed]", { hasText: /^a1/ })).toContain(
      "999000",
    );
  });

  it("says that there was no kernel to run into", async () => {
    const { pick, press, status } = await visit();
    await pick("scratch.s");
    await press("Kernel");
    await status("There was no next kernel");
  });

  it("traces a trap in the library to its call", async () => {
    const { press, status, write } = await visit();
    await write(main("BSTART.STD CALL, puts, ra=1f\nli 8, ->a0\n1:"));
    await press("Run");
    await status(/^Trapped in .*, called from line 3$/);
  });

  it("marks a race on the grid", async () => {
    const { page, pick, press, status, tab } = await visit();
    await pick("race.s");
    await tab("Lanes").click();
    await press("Run");

    await status("the sanitizer found 1 error");
    const cells = await page
      .locator(".grid .race")
      .evaluateAll((all) => all.map(({ title }) => title));
    expect(cells).toEqual(["group 0, lane 0", "group 1, lane 0"]);
  });

  it("draws a tile and its fractals, and reads an element by keys", async () => {
    const { page, pick, press, tab } = await visit();
    await pick("gemm.s");
    await tab("Tiles").click();
    await press("Run past the next tile block");
    await page.getByLabel("Heat map").hover({ position: { x: 1, y: 1 } });
    await page.getByLabel("Heat map").press("ArrowDown");

    // a[i][j] is (70 i + j) mod 13.
    await textOf(page.locator(".readout")).toBe(
      "[1, 0] = 5 bits 0x4500 element 16 in storage",
    );
    expect(await page.locator(".fractals rect").count()).toBe(4);
  });

  it("draws a timeline whose bars lead to their lines", async () => {
    const { page, pick, tab } = await visit();
    await pick("gemm.s");
    await tab("Timeline").click();

    // 40 x 50 is four tiles of 32 x 32, and K = 70 takes three products for each.
    const products = page.locator("[data-unit=cube] button");
    await eventually(() => products.count()).toBe(4 * 3);
    const [, line] = /^TMATMUL at line (\d+)/.exec(
      await products.first().getAttribute("title"),
    );
    await products.first().click();
    await textOf(page.locator(".cm-lineNumbers .cm-activeLineGutter")).toBe(
      line,
    );
    // The first product of each tile is on that line.
    await eventually(() => page.locator(".track [data-selected]").count()).toBe(
      4,
    );
  });
});

describe("an endless loop", () => {
  it("is stopped where it is", async () => {
    const { pick, press, status } = await visit();
    await pick("endless-loop.s");
    await press("Run");
    await status("Running");
    await press("Stop");
    await status(/Stopped at line \d+/);
  });

  it("gives way to the mended program", async () => {
    const { press, status, write } = await visit();
    await write(main("1: BSTART.STD DIRECT, 1b"));
    await press("Run");
    await write(main("BSTART.STD\nli 7, ->a0"));
    await status("Running an earlier version");
    await press("Run");
    await status("Exited with status 7");
  });

  it("in a translated body leaves the editor working, and is stopped with its machine", async () => {
    const source = main(
      "BSTART.MPAR VS8\nB.DIM zero, 60000, ->lb0\nB.TEXT body",
      ".section .text.body\nbody: v.addi lc0.uh, 1, ->vt.w\nj body\nBSTOP",
    );
    const { page, press, status, panel, write } = await visit();
    await write(source);
    await page.getByLabel("Sanitizer").uncheck();
    await press("Run");
    await status("Running");

    await write(main("BSTART.STD\nnonsense"));
    await textOf(panel("Problems")).toContain("nonsense");
    await status("Running");
    await write(source);
    await press("Stop");
    await status(/Stopped at line \d+, in group 0/);

    await write(main("BSTART.STD\naddi zero, 7, ->a0"));
    await press("Run");
    await status("Exited with status 7");
  });

  it("that prints is paused, with only the end of its output shown", async () => {
    const source = main(
      "1: BSTART.STD CALL, write, ra=1b\nli 1, ->a0\nla text, ->a1\nli 4096, ->a2",
      ".data\ntext: .fill 4096, 1, 'x'",
    );
    const { page, press, status, write } = await visit();
    await write(source);
    await press("Run");

    await status("after 1 MB of output");
    expect(await page.locator(".output").textContent()).toHaveLength(32768);
  });
});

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
    const { page, tab, panel, write } = await visit();
    await write("BSTART.STD\n");
    await page.keyboard.type("addtp");
    await page.getByRole("option", { name: /^addtpc/ }).click();
    await page.keyboard.insertText(" 1, ->a0");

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

  it("starts a line at Enter, unless a completion has been chosen", async () => {
    const { page, write } = await visit();
    // The list ignores keys for a moment after it opens.
    const typeForList = async (text) => {
      await page.keyboard.type(text);
      await page.getByRole("listbox").waitFor();
      await page.waitForTimeout(200);
    };

    await write("BSTART.STD\naddi zero, 6, ->");
    await typeForList("t");
    await page.keyboard.press("Enter");
    await page.keyboard.insertText("addt");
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

describe("work is kept", () => {
  it("by two tabs, which follow each other", async () => {
    const a = await visit();
    const b = await a.inAnotherTab();
    await b.write("# from B");
    await textOf(a.editor).toBe("# from B");

    await a.editor.press("ControlOrMeta+End");
    await a.page.keyboard.insertText(" and A");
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

  it("with the settings", async () => {
    const { page } = await visit();
    await page.getByLabel("Sanitizer").uncheck();
    await page.reload();
    expect(await page.getByLabel("Sanitizer").isChecked()).toBe(false);
  });
});

describe("a breakpoint", () => {
  const setAt = async ({ editor, page }, line) => {
    await editor.press("ControlOrMeta+Home");
    for (let at = 1; at < line; at++) await page.keyboard.press("ArrowDown");
    await page.keyboard.press("F9");
  };

  it("shows, outlasts Revert and another example, and stops Kernel", async () => {
    const tab = await visit();
    const { page, editor, pick, press, status } = tab;
    await setAt(tab, 14);
    const picture = await page
      .locator(".breakpoint")
      .evaluate((dot) => getComputedStyle(dot).backgroundImage);
    expect(picture).toContain("radial-gradient");

    for (const end of ["Home", "End"]) {
      await editor.press(`ControlOrMeta+${end}`);
      await page.keyboard.insertText("# more\n");
    }
    await press("Revert");
    await pick("saxpy.s");
    await pick("dot-product.s");
    await press("Kernel");
    await status("Paused at line 14");
  });

  it("that is set during a run stops it", async () => {
    const tab = await visit();
    await tab.write(main("1: BSTART.STD DIRECT, 1b\naddi a0, 1, ->a0"));
    await tab.press("Run");
    await tab.status("Running");
    await setAt(tab, 4);
    await tab.status("Paused at line 4");
  });
});

it("finishes the tile that is being made, and goes back by kernels", async () => {
  const { page, pick, press } = await visit();
  const line = () => textOf(page.locator(".current-line"));
  await pick("transpose.s");
  await press("Kernel");
  await line().toContain("l.mul");
  await press("Tile");
  await line().toContain("BSTART.MPAR");
  await press("Kernel");
  await line().toContain("v.add");
  await press("Back");
  await line().toContain("l.mul");
});

describe("on a phone", () => {
  const phone = { viewport: { width: 390, height: 800 }, hasTouch: true };

  it("the page fits, and stays where a line is tapped", async () => {
    const { page, editor, pick, panel } = await visit(served, phone);
    await pick("illegal-block.s");
    const isCut = (element) => element.scrollWidth > element.clientWidth;
    expect(await panel("Blocks").locator("mark").evaluate(isCut)).toBe(false);
    expect(await page.locator("html").evaluate(isCut)).toBe(false);

    await editor.getByText("FENTRY").tap();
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
    await page.getByLabel("Heat map").tap();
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
