/** The flags that Makefiles pass to GNU as and ld. */
import { spawnSync } from "node:child_process";
import {
  existsSync,
  mkdtempSync,
  openSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { assemble } from "@linx/toolchain";
import { afterAll, expect, it } from "vitest";

const binary = join(import.meta.dirname, "../bin/linx.cjs");
const folder = mkdtempSync(join(tmpdir(), "linx-"));
afterAll(() => rmSync(folder, { recursive: true }));

const at = (name) => join(folder, name);
const textOf = (name) => readFileSync(at(name), "latin1");

function linx(line, stdin = "ignore") {
  const options = {
    cwd: folder,
    encoding: "utf8",
    stdio: [stdin, "pipe", "pipe"],
  };
  return spawnSync(process.execPath, [binary, ...line.split(" ")], options);
}

const contents = `.globl main, wanted
main: BSTART; la answer, ->a0; ret
.section .data.wanted; wanted: .byte 1
.section .data.spare; .byte 2`;
writeFileSync(
  at("main.o"),
  assemble({ file: { name: "main.s", contents } }).object,
);
writeFileSync(at("warns.s"), '.warning "look"');

it("never reads a value as a flag", () => {
  expect(linx("as warns.s -o -ad").status).toBe(0);
  expect(existsSync(at("-ad"))).toBe(true);
});

it("does not overwrite the file that is standard input", () => {
  const { stderr } = linx("as - -o warns.s", openSync(at("warns.s")));
  expect(stderr).toContain("it is also an input");
  expect(textOf("warns.s")).toBe('.warning "look"');
});

it.each([
  ["as warns.s", "-gstabs"],
  ["ld main.o", "-emit-relocs"],
  ["check main.o", "-M"],
])("`%s` names the unknown flag %s as it was typed", (line, flag) => {
  expect(linx(`${line} ${flag}`)).toMatchObject({
    status: 2,
    stderr: `error: unknown option '${flag}'\n`,
  });
});

it("takes the usual flags of as", () => {
  expect(
    linx("as -W --noexecstack -gdwarf-5 -MD - warns.s -o w.o"),
  ).toMatchObject({
    status: 0,
    stdout: "w.o: warns.s\n",
    stderr: "",
  });
  expect(linx("as --fatal-warnings warns.s").status).toBe(1);
});

it("takes the usual flags of ld, and defines symbols for objects", () => {
  const { stdout, stderr } = linx(
    "ld -static -z noexecstack --no-undefined --gc-sections --print-gc-sections -u wanted -s -M -Ttext=8000 --defsym answer=42 main.o -o program",
  );
  expect(stderr).toContain("'.data.spare' in file 'main.o'");
  expect(stderr).not.toContain(".data.wanted");
  expect(stdout).toMatch(/^0x0+8000 .* \.text$/m);
  expect(stdout).toMatch(/^0x0+9000 .* \.data$/m);
  expect(textOf("program")).not.toContain("wanted");
  expect(linx("run program").status).toBe(42);
});

it("takes what compilers pass for a static link", () => {
  const flags = [
    "-plugin lto.so -plugin-opt=-pass-through=-lc --sysroot=. --build-id --eh-frame-hdr -m elf64linx",
    "--hash-style=gnu --as-needed -static -no-pie -EL -X -z relro -z now -L=/ --push-state --whole-archive --pop-state",
    "--defsym answer=main-main+3 --defsym other=main --wrap=unused --dependency-file=deps -S",
  ];
  expect(linx(`ld ${flags.join(" ")} main.o -o static`).stderr).toBe("");
  expect(textOf("deps")).toBe("static: main.o\nmain.o:\n");
  expect(textOf("static")).toContain(".note.gnu.build-id");
  expect(linx("run static").status).toBe(3);
});

it.each([
  ["-pie", "programs are static"],
  ["-m elf_x86_64", "the only target is Linx"],
])("says why it cannot do %s", (flag, reason) => {
  const { status, stderr } = linx(`ld main.o ${flag}`);
  expect([status, stderr]).toEqual([2, expect.stringContaining(reason)]);
});
