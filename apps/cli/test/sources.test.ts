/** Includes, the C preprocessor, and what `linx as` writes beside the object. */
import { spawnSync } from "node:child_process";
import {
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";

const binary = join(import.meta.dirname, "../bin/linx.cjs");
const folder = mkdtempSync(join(tmpdir(), "linx-"));
afterAll(() => rmSync(folder, { recursive: true }));

function linx(line, env = process.env) {
  const options = { cwd: folder, encoding: "utf8", env };
  return spawnSync(process.execPath, [binary, ...line.split(" ")], options);
}

const read = (name) => readFileSync(join(folder, name), "utf8");

mkdirSync(join(folder, "头文件"));
for (const [name, text] of Object.entries({
  "头文件/my exit.inc":
    '.include "more.inc"\n.macro finish n\n BSTART\n li \\n, ->a0\n ret\n.endm',
  "头文件/more.inc": ".globl main",
  "头文件/n.h":
    "#define TWICE(n) (2 * (n))\r\n#if N > 9\r\n  .byte  300\r\n#endif",
  "main.s": '.include "my exit.inc"\nmain: finish 7',
  "main.S":
    '\ufeff#include "n.h"\n# it\'s a comment\n.include "my exit.inc"\nmain: finish TWICE(N)',
  "prose.S": "# if in doubt, stop\nBSTART\nBSTOP",
  "mixed.S": "#define N 1\n# if zero, skip\n",
  "bad.s": ".bogus",
}))
  writeFileSync(join(folder, name), text);

describe("outputs", () => {
  it("are all left alone by a run that fails", () => {
    linx("as -I头文件 main.s -o a.o -al=a.lst --MD a.d");
    expect(read("a.d").split("\n")[0]).toBe(
      "a.o: main.s 头文件/my\\ exit.inc 头文件/more.inc",
    );
    expect(read("a.lst")).toMatch(/> 00000004 \w{8} +li 7, ->a0/);

    const outputs = () => ["a.o", "a.lst", "a.d"].map(read);
    const before = outputs();
    for (const line of [
      "as bad.s -o a.o --listing a.lst --MD a.d",
      "as prose.S -o a.o --listing a.lst --MD nowhere/a.d",
      "as prose.S -o a.o --listing ./a.o",
    ])
      expect(linx(line).status).toBe(1);
    expect(outputs()).toEqual(before);
  });

  it.each(["as -o", "ld -o", "as --MD"])(
    "never replace an included file: %s",
    (command) => {
      const { stderr } = linx(`${command} 头文件/more.inc -I 头文件 main.s`);
      expect(stderr).toContain("it is also an input");
      expect(read("头文件/more.inc")).toBe(".globl main");
    },
  );
});

it.each([
  "--rtol 1 --rtol 2",
  "--call f --call g",
  "--set x:i8=1 --set x:i8=2",
])("a second value would hide the first: %s", (flags) => {
  expect(linx(`run main.s ${flags}`)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("already"),
  });
});

it("with no preprocessor, only a file that needs one is refused", () => {
  const env = { PATH: folder };
  expect(linx("check main.S", env).stderr).toContain(
    "needs the C preprocessor",
  );
  expect(linx("check prose.S", env).status).toBe(0);
});

const hasPreprocessor = !spawnSync("cpp", ["--version"]).error;
if (!hasPreprocessor)
  console.warn("cpp is not installed: its tests are skipped");

describe.skipIf(!hasPreprocessor)("a .S file", () => {
  it("takes -D and -I", () => {
    expect(linx("run main.S -I头文件 -DN=4").status).toBe(8);
  });

  it("has its errors in the files that the user wrote", () => {
    const { stderr } = linx("as main.S -I头文件 -D N=10");
    expect(stderr).toMatch(/--> 头文件\/n.h:3:10\n.*::: main.S:1:1\n/s);
  });

  it("gets a hint where a comment reads as a directive", () => {
    expect(linx("as mixed.S").stderr).toContain(
      "if line 2 is a comment, start it with `//`",
    );
  });

  it("depends on its headers", () => {
    const { stdout } = linx("as main.S -I头文件 -DN=1 --MD -");
    expect(stdout).toMatch(/^a.out: main.S 头文件\/n.h /);
  });
});
