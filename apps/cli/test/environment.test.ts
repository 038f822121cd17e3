/** Standard input, `--dir` and `--memory`, through the bundled command. */
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";

const binary = join(import.meta.dirname, "../bin/linx.cjs");
const folder = mkdtempSync(join(tmpdir(), "linx-"));
const inFolder = { cwd: folder, encoding: "utf8" };
afterAll(() => rmSync(folder, { recursive: true }));

const write = (name, body) =>
  writeFileSync(
    join(folder, name),
    `.globl main; main: FENTRY [ra ~ ra], sp!, 16; ${body}; 9: FRET.STK [ra ~ ra], sp!, 16\n`,
  );
write(
  "cat.s",
  `1: BSTART CALL, getchar, ra=2f
   2: BSTART COND, 9f; setc.lt a0, zero
      BSTART CALL, putchar, ra=1b`,
);
write(
  "open.s",
  "BSTART CALL, open, ra=9f; ldi [a1, 8], ->a0; addi zero, 0, ->a1",
);
write(
  "big.s",
  `BSTART CALL, malloc, ra=1f; lui 0x20000, ->a0
   1: BSTART.STD; cmp.eq a0, zero, ->a0`,
);

const linx = (line) =>
  spawnSync(process.execPath, [binary, ...line.split(" ")], inFolder);

it("answers what a pipe brings before the pipe ends", async () => {
  const child = spawn(process.execPath, [binary, "run", "cat.s"], inFolder);

  for (const letter of "ab") {
    child.stdin.write(letter);
    expect(String(await once(child.stdout, "data"))).toBe(letter);
  }
  child.stdin.end();
  expect(await once(child, "exit")).toEqual([255, null]);
});

it("opens a file only with --dir", () => {
  expect(linx("run open.s --dir . -- cat.s").status).toBe(3);
  expect(linx("run open.s -- cat.s")).toMatchObject({
    status: 255,
    stderr: expect.stringContaining("--dir"),
  });
  expect(linx("run open.s --dir cat.s")).toMatchObject({
    status: 125,
    stderr: expect.stringContaining("not a directory"),
  });
});

it("has as much memory as --memory says", () => {
  expect(linx("run big.s --memory 1G").status).toBe(0);
  expect(linx("run big.s --memory 512MiB")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/512 MiB.*--memory/s),
  });
  expect(linx("run big.s --memory plenty").status).toBe(2);
});
