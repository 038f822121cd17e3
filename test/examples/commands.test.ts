/** Runs the command lines of `--help` and of the docs, with the bundles that `npm test` builds first. */
import { rmSync, writeFileSync } from "node:fs";
import { afterAll, describe, expect, it } from "vitest";
import { listing, listings, read } from "./pages.ts";
import { Stage } from "./stage.ts";

const stage = new Stage();
afterAll(() => rmSync(stage.folder, { recursive: true }));

/** A server waits for its client, and the arrays are made by NumPy. Each has a test of its own. */
const canRun = (line) => !/linx (?:lsp|dap|playground)|arrays\.npz/.test(line);

function expectSuccess(line) {
  const { status, stderr } = stage.run(line);
  expect(status, `${line}\n${stderr}`).toBe(0);
  expect(stderr, line).not.toMatch(/^(?:error|warning)/m);
}

describe("the help", () => {
  const [, list] = stage.run("linx --help").stdout.split("Commands:");
  const names = list.match(/(?<=^ {2})(?!help|linx)[a-z]+/gm);

  it("lists the commands of docs/reference/commands.md", () => {
    const documented = read("docs/reference/commands.md").match(
      /(?<=^\| `linx )\w+/gm,
    );
    expect(names.toSorted()).toEqual(documented.toSorted());
  });

  it.each(["", ...names])("of linx %s has examples that work", (name) => {
    const [, examples] = stage
      .run(`linx ${name} --help`)
      .stdout.split("\nExample:\n");
    const lines = examples.trim().split(/\n */);

    for (const line of lines) expect(line).toMatch(`linx ${name}`);
    for (const line of lines.filter(canRun)) expectSuccess(line);
  });
});

describe("the docs", () => {
  const sessions = listings
    .filter(({ language }) => language === "sh")
    .filter(({ page }) => page !== "docs/guides/cycles.md") // tuning.test.ts runs those
    .map(({ page, text }) => ({
      page,
      lines: (text.match(/^(?:npx )?linx .*/gm) ?? []).filter(canRun),
    }))
    .filter(({ lines }) => lines.length > 0);

  it.each(sessions)("have commands that work: $page", ({ lines }) => {
    for (const line of lines) expectSuccess(line);
  });

  it("show what `npm start` prints", () => {
    const { start } = JSON.parse(read("package.json")).scripts;
    const { stdout } = stage.run(start.replace(/.*linx\.cjs/, "linx"));
    expect(listing("README.md", "npm start")).toContain(
      `prints "${stdout.trim()}"`,
    );
  });

  it.each([
    [
      "README.md",
      "estimated cycles",
      "run fixtures/examples/dot-product.s --cycles",
    ],
    ["docs/reference/objdump.md", "Disassembly", "objdump kernel.o"],
    [
      "docs/guides/tracing.md",
      "lane use",
      "run fixtures/examples/gemm.s --stats",
    ],
  ])("show lines that are printed: %s", (page, words, line) => {
    stage.run("linx as fixtures/examples/saxpy.s -o kernel.o");
    const { stdout, stderr } = stage.run(`linx ${line}`);
    const printed = (stdout + stderr).split("\n");
    for (const shown of listing(page, words).split("\n"))
      expect(printed).toContain(shown);
  });

  it("have a module that uses the library", () => {
    writeFileSync(
      stage.at("example.mjs"),
      listing("docs/reference/library.md", "run("),
    );
    expect(stage.node(["example.mjs"])).toMatchObject({
      stdout: "0 x . y = 999000\n\n",
      stderr: "",
    });
  });
});
