/** `linx ar`, and the flags of `linx ld` that name files. */
import { spawnSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { assemble } from "@linx/toolchain";
import { afterAll, beforeAll, expect, it } from "vitest";

const binary = join(import.meta.dirname, "../bin/linx.cjs");
const folder = mkdtempSync(join(tmpdir(), "linx-"));
afterAll(() => rmSync(folder, { recursive: true }));

const put = (name, contents) => writeFileSync(join(folder, name), contents);
const get = (name) => readFileSync(join(folder, name));

function linx(line, within = ".") {
  return spawnSync(process.execPath, [binary, ...line.split(" ")], {
    cwd: join(folder, within),
    encoding: "utf8",
  });
}

const sources = {
  "main.o":
    ".globl _start\n_start: BSTART.STD DIRECT, leave\n c.movi 7, ->a0\n BSTOP",
  "leave.o":
    ".globl leave\nleave: BSTART.SYS\n addi zero, 93, ->a7\n acrc 1\n BSTOP",
  "spare.o": ".data\n.globl spare\nspare: .word 1",
};

beforeAll(() => {
  for (const [name, contents] of Object.entries(sources))
    put(name, assemble({ file: { name, contents } }).object);
  for (const name of ["lib", "out"]) mkdirSync(join(folder, name));
  put("lib/board.ld", "SECTIONS { .text 0x8000 : { *(.text) } }");
  expect(linx("ar rcs lib/libk.a leave.o spare.o").status).toBe(0);
});

it("replaces, lists, deletes and extracts members", () => {
  put("edited.a", get("lib/libk.a"));
  expect(linx("ar -r -v edited.a main.o leave.o").stdout).toBe(
    "a - main.o\nr - leave.o\n",
  );
  linx("ar d edited.a spare.o");
  expect(linx("ar t edited.a").stdout).toBe("leave.o\nmain.o\n");

  linx("ar x ../edited.a main.o", "out");
  expect(readdirSync(join(folder, "out"))).toEqual(["main.o"]);
  expect(get("out/main.o")).toEqual(get("main.o"));
});

it("makes a thin archive, prints from it, and links it with -r", () => {
  linx("ar rcsT lib/thin.a leave.o spare.o");
  expect(`${get("lib/thin.a")}`).toContain("../leave.o/\n");
  expect(linx("ar p thin.a ../spare.o", "lib").stdout).toBe(
    `${get("spare.o")}`,
  );
  expect(linx("ld -r main.o lib/thin.a -o both.o").stderr).toBe("");
  expect(linx("run both.o").status).toBe(7);
});

it("extracts only into the current folder", () => {
  mkdirSync(join(folder, "inner"));
  put("up.a", `!<arch>\n${"../escaped/".padEnd(48)}${"2".padEnd(10)}\`\nhi`);
  expect(linx("ar x ../up.a", "inner").stderr).toContain("current folder");
  expect(existsSync(join(folder, "escaped"))).toBe(false);

  put("outside", "untouched");
  symlinkSync("../outside", join(folder, "inner/spare.o"));
  expect(linx("ar x ../lib/libk.a", "inner").status).toBe(1);
  expect(`${get("outside")}`).toBe("untouched");
  expect(readdirSync(join(folder, "inner"))).toEqual(["spare.o"]);
});

it.each([
  ["ar rcN new.a main.o", 2, "`N` is not supported"],
  ["ar rc main.o leave.o", 1, "not an archive"],
  ["ld main.o -Llib -lnone", 1, "cannot find libnone.a for -lnone in lib"],
  ["ld main.o -Tdata=0x1000", 2, "unknown option '-Tdata=0x1000'"],
  ["ld main.o -Llib -lk -o lib/libk.a", 1, "also an input"],
  ["ld main.o leave.o -Llib -Tboard.ld -Map lib/board.ld", 1, "also an input"],
])("refuses `%s`", (line, status, cause) => {
  expect(linx(line)).toMatchObject({
    status,
    stderr: expect.stringContaining(cause),
  });
});

it("runs with a library and a script that -L finds", () => {
  expect(
    linx("run -L lib -T board.ld --start-group -l k main.o --end-group").status,
  ).toBe(7);
});

it("finds a library in a script's SEARCH_DIR", () => {
  put("search.ld", 'SEARCH_DIR(none) SEARCH_DIR("=/lib")');
  expect(linx("run --sysroot=. -T search.ld main.o -lk").status).toBe(7);
});

it("takes whole only the archives between the flags", () => {
  const mapOf = (words) => linx(`ld main.o -Llib ${words} -Map=-`).stdout;
  expect(mapOf("--whole-archive -lk --no-whole-archive")).toMatch(
    / lib\/libk\.a\(spare\.o\):\(\.data\)\n.* spare$/m,
  );
  expect(mapOf("--whole-archive --no-whole-archive -l:libk.a")).not.toContain(
    "spare",
  );
});

it("writes Verilog hex", () => {
  const { stdout } = linx(
    "ld main.o leave.o -T lib/board.ld --oformat verilog -o -",
  );
  expect(stdout).toMatch(/^@00008000\r\n([\dA-F]{2}\s+)+$/);
});

it("leaves the program and the map as they were if either cannot be made", () => {
  for (const name of ["program", "program.map"]) put(name, "earlier");
  expect(linx("ld main.o -o program -Map program.map").status).toBe(1);
  expect(
    linx("ld main.o leave.o -o program -Map none/program.map").status,
  ).toBe(1);
  expect(`${get("program")} ${get("program.map")}`).toBe("earlier earlier");
});
