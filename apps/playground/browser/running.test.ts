/** Running, stepping and stopping. */
import { describe, expect, it } from "vitest";
import { eventually, main, textOf, visit } from "./visit.ts";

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

  it("makes each step that is asked for during another", async () => {
    const { page, press, status } = await visit();
    await page.getByRole("combobox", { name: "Lanes" }).selectOption("8");
    await press("Kernel");
    await status("in group 0");
    await page
      .getByRole("button", { name: "Group", exact: true })
      .evaluate((button) => {
        for (let count = 0; count < 5; count++) button.click();
      });
    await status("in group 5");
  });

  it("says that there was no kernel to run into", async () => {
    const { pick, press, status } = await visit();
    await pick("scratch.s");
    await press("Kernel");
    await status("There was no next kernel");
  });

  it("traces a trap in the library to its call", async () => {
    const { panel, press, status, write } = await visit();
    await write(main("BSTART.STD CALL, puts, ra=1f\nli 8, ->a0\n1:"));
    await press("Run");
    await status(/^Trapped in .*, called from line 3$/);
    await textOf(panel("Problems")).toContain("line 3called from here");
  });

  it("marks a race on the grid", async () => {
    const { page, pick, press, status, tab } = await visit();
    await pick("race.s");
    await tab("Lanes").click();
    await press("Run");

    await status("the sanitizer found 1 error");
    // Each of 16 columns races in each of 11 rows.
    expect(await page.locator(".grid .race").count()).toBe(16 * 11);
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
      await tab.insert("# more\n");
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

it("goes back by a step after a run, and not to the last tile", async () => {
  const { page, pick, press, status } = await visit();
  await pick("transpose.s");
  await press("Tile");
  await status(/^Paused/);
  await press("Continue");
  await status(/^Exited/);
  await press("Back");
  await textOf(page.locator(".current-line")).toContain("FRET.STK");
});
