import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";

const binary = join(import.meta.dirname, "../bin/linx.cjs");
const folder = mkdtempSync(join(tmpdir(), "linx-"));
afterAll(() => rmSync(folder, { recursive: true }));

const env = { ...process.env, LC_ALL: "C" };
const spawn = (tool, words, input) =>
  spawnSync(tool, words, { cwd: folder, encoding: "utf8", env, input });
const linx = (line, input) =>
  spawn(process.execPath, [binary, ...line.split(" ")], input);

beforeAll(() => {
  const source = `.file "k.c"; .globl f; .type f, @function; .weak w, u; .hidden w
    f: BSTART.STD DIRECT, g   # onward
    .size f, . - f
    .data; .type w, @object
    w: .quad u; .asciz "more than a row of text"
    .comm c, 24, 8; limit = 7
    .bss; .zero 100000
    .section .rodata; .fill 30000, 1, 65`;
  writeFileSync(join(folder, "k.s"), source);
  expect(linx("as -g k.s -o k.o")).toMatchObject({ status: 0, stderr: "" });
});

it("prints sections, symbols and contents as GNU objdump does", ({ skip }) => {
  skip(
    !/GNU/.test(spawn("objdump", ["--version"]).stdout),
    "GNU objdump is not installed",
  );

  // GNU objdump also shows the note that names the dialect, and counts it.
  const linesOf = ({ stdout }) =>
    stdout
      .replace(
        /.* \.note\.linx .*\n.*\n|Contents of section \.note\.linx:\n( .*\n)*/g,
        "",
      )
      .replace(/^ +\d+ \./gm, ".")
      .split("\n")
      .filter((line) => !/^$|file format|^Dialect/.test(line));

  const ours = linesOf(linx("objdump -hts k.o"));
  expect(ours).toContain("SYMBOL TABLE:");
  expect(ours).toEqual(linesOf(spawn("objdump", ["-hts", "k.o"])));
});

it("shows source lines, from the file that the table names", () => {
  expect(linx("objdump -lS k.o").stdout).toMatch(
    /^f:\n# k.s:2\n# +f: BSTART.STD DIRECT, g +# onward\n +0: /m,
  );
});

it("prints source that another `as` takes from a pipe", () => {
  expect(
    linx("as - -o again.o", linx("objdump --assembly k.o").stdout),
  ).toMatchObject({ status: 0, stderr: "" });
  const dump = (name) =>
    linx("objdump -dsr -", readFileSync(join(folder, name))).stdout;
  expect(dump("again.o")).toContain("R_LinxV5_48_BNEXT g");
  expect(dump("again.o")).toBe(dump("k.o"));
});

it("prints each member of an archive, and goes on after a file that it cannot read", () => {
  expect(linx("ar rcs k.a k.o").status).toBe(0);
  const { status, stdout, stderr } = linx("objdump -t missing.o k.a k.o");

  expect(stdout.match(/^\S+(?=: +file format)/gm)).toEqual(["k.a(k.o)", "k.o"]);
  expect(stderr).toMatch(/^error\[file\]: cannot read missing.o/);
  expect(status).toBe(1);
});

it("refuses to mix assembly with anything else", () => {
  expect(linx("objdump --assembly -t k.o")).toMatchObject({
    status: 2,
    stdout: "",
  });
});

it.skipIf(process.platform === "win32")(
  "ends quietly when its reader has had enough",
  () => {
    const line = '"$0" "$1" objdump -s k.o | head -n 1';
    expect(spawn("sh", ["-c", line, process.execPath, binary])).toMatchObject({
      stdout: "k.o:     file format elf64-linx\n",
      stderr: "",
    });
  },
);
