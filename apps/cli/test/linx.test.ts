/** The bundled command, as users run it. `npm test` builds it first. */
import { spawnSync } from "node:child_process";
import {
  existsSync,
  mkdtempSync,
  openSync,
  readdirSync,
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

function linx(line, input = "") {
  return spawnSync(process.execPath, [binary, ...line.split(" ")], {
    cwd: folder,
    encoding: "utf8",
    input,
  });
}

const exit = "BSTART.SYS\n addi zero, 93, ->a7\n acrc 1\n BSTOP";
const sources = {
  // Sums lc0 over n iterations: 45 for ten.
  "main.s": `.globl _start\n_start: BSTART.STD\n lw.pcr [n], ->a1
    BSTART.VPAR\n B.DIM a1, 0, ->lb0\n B.IOR [], [a0]\n B.TEXT sum\n ${exit}\n .data\nn: .word 10`,
  "body.s": ".globl sum\nsum: v.rdadd lc0.uh, ->ro0.d\n BSTOP",
  // Two groups store their row to one word of the stack, and the last to run decides the status.
  "racy.s": `.globl _start\n_start: BSTART.MPAR\n B.DIM zero, 2, ->lb1\n B.IOR [sp]\n B.TEXT row
    BSTART.STD\n lwi [sp, 0], ->a0\n ${exit}\nrow: l.swi lc1.uh, [ri0.ud, 0]\n BSTOP`,
  "argc.s": `.globl _start\n_start: BSTART.STD\n ldi [sp, 0], ->a0\n ${exit}`,
  "value.s": `.globl _start\n_start: BSTART.STD\n addi zero, VALUE, ->a0\n ${exit}`,
  "illegal.s": "BSTART.STD COND, 1f\n1: BSTART.STD RET\n BSTOP",
  "spin.s": ".globl _start\n_start: BSTART.STD DIRECT, _start",
  "null.s": ".globl _start\n_start: BSTART.STD\n ldi [zero, 8], ->a0\n ret",
  "bare.s":
    ".globl main\nmain: BSTART.STD RET\n c.movi 7, ->a0\n setc.tgt ra\n BSTOP",
};
for (const [name, text] of Object.entries(sources))
  writeFileSync(join(folder, name), text);

describe("a newcomer is told", () => {
  it("where the docs and the examples are", () => {
    const paths = linx("--help").stdout.match(
      /(?<=^(?:Tutorial|Programs): ).*/gm,
    );
    expect(paths.map(existsSync)).toEqual([true, true]);
  });

  it.each([
    ["addi zero, -1, ->a0", "subtract with `subi`"],
    ["setc.leu a0, a1", "exchange the two sources, and use `setc.geu`"],
    ["v.cmp.gt vt#1.sw, ri0.sw, ->p", "and use `v.cmp.lt`"],
    ["fgt.fs a0, a1, ->a2", "and use `flt.fs`"],
  ])("what to write for %s", (line, help) => {
    expect(linx("check -", line).stderr).toContain(help);
  });

  it("how to run a function, and to pass it arguments", () => {
    expect(linx("run -", "f: ret").stderr).toContain("--call FUNCTION");
    expect(linx("run bare.s --call main 7")).toMatchObject({
      status: 125,
      stderr: expect.stringContaining("of `main`, put `--` before it"),
    });
  });
});

describe("the whole path", () => {
  it("writes to standard output, and keeps an executable's entry point", () => {
    expect(linx("as argc.s -o -").stdout).toMatch(/^.ELF/);
    linx("ld argc.s -o linked");
    expect(linx("run linked -e other").stderr).toMatch(/^error\[option\]/);
  });

  it("assembles a body apart, links it, checks it, lists it and runs it", () => {
    for (const line of [
      "as main.s -o main.o",
      "as body.s -o body.o",
      "ld main.o body.o -o program",
      "check program",
    ]) {
      expect(linx(line)).toMatchObject({ status: 0, stdout: "", stderr: "" });
    }
    expect(linx("objdump -d program").stdout).toContain("B.TEXT sum\n");
    expect(linx("run program").status).toBe(45);
    expect(
      linx("run --engine reference --lanes 2 --set n:i32=5 program").status,
    ).toBe(10);
  });

  it("passes on arguments, definitions and standard input", () => {
    expect(linx("run argc.s -- --lanes two").status).toBe(3);
    expect(linx("run --defsym VALUE=0x10 -", sources["value.s"]).status).toBe(
      16,
    );
  });

  it("sanitizes a run that checks results, unless told not to", () => {
    writeFileSync(join(folder, "one.bin"), Uint8Array.of(1, 0, 0, 0));
    const line = "run racy.s --expect sp:i32=one.bin";
    expect(linx(line).stderr).toMatch(/^error\[A8.12\]/);
    expect(linx(`${line} --no-sanitize`).stderr).toBe("");
  });

  it("orders parallel groups, and is silent on a legal or allowed kernel", () => {
    expect(linx("run racy.s").status).toBe(1);
    expect(linx("run --schedule reverse racy.s").status).toBe(0);
    expect(linx("run --sanitize --allow A8.12 racy.s")).toMatchObject({
      status: 1,
      stderr: "",
    });
    expect(linx("run --sanitize main.s body.s")).toMatchObject({
      status: 45,
      stderr: "",
    });
  });

  it("supplies start-up code, unless told not to", () => {
    expect(linx("run bare.s").status).toBe(7);
    expect(linx("ld -nostdlib bare.s")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("_start"),
    });
  });
});

describe("a failure", () => {
  it.skipIf(!existsSync("/dev/full"))(
    "to write standard output is an error like any other",
    () => {
      const full = openSync("/dev/full", "w");
      const { status, stderr } = spawnSync(
        process.execPath,
        [binary, "check", "--format", "json", "argc.s"],
        {
          cwd: folder,
          encoding: "utf8",
          stdio: ["ignore", full, "pipe"],
        },
      );

      expect(status).toBe(1);
      expect(stderr).toMatch(/^error\[file\]: cannot write to stdout/);
    },
  );

  it.each([
    [
      "as illegal.s",
      1,
      /^error\[A14\]:.*\n --> illegal.s:1:1\n[^$]*\nerror\[A17\]:/,
    ],
    ["ld main.s", 1, /^error\[undefined-symbol\]:.*sum.*\n.*main.s:/],
    [
      "check missing.s",
      1,
      /^error\[file\]: cannot read missing.s: no such file/,
    ],
    [
      "as main.s -o main.s",
      1,
      /^error\[file\]: cannot write main.s: it is also an input/,
    ],
    ["objdump main.s", 1, /^error\[input\]: this is not an ELF file/],
    ["as", 2, /missing required argument/],
    ["run --lanes 3 argc.s", 2, /power of two/],
    ["run --set n:u8=256 argc.s", 2, /256 does not fit in u8/],
    [
      "run --max-blocks 1000 spin.s",
      124,
      /^error\[max-blocks\]: stopped after 1000 blocks/,
    ],
    ["run --schedule sideways argc.s", 2, /`random:SEED`.*not `sideways`/],
    ["run --sanitize racy.s", 125, /^error\[A8.12\]: two parallel groups/],
    ["run --sanitize --max-blocks 1 racy.s", 125, /A8.12[^$]*max-blocks/],
    ["run --sanitize-scalar-overlap racy.s", 125, /A8.12[^$]*error\[A8.13\]/],
    ["run illegal.s", 125, /error\[A14\]/],
    [
      "run null.s",
      125,
      /^error\[memory\]: cannot load 8 bytes at 0x8[^$]*\(_start\+0x4\), in the STD block at 0x\w+ \(_start\)/,
    ],
  ])("of linx %s has status %i", (line, status, message) => {
    expect(linx(line)).toMatchObject({
      status,
      stdout: "",
      stderr: expect.stringMatching(message),
    });
  });

  it("leaves the earlier output as it was, and nothing beside it", () => {
    writeFileSync(join(folder, "kept.o"), "earlier");
    expect(linx("as illegal.s -o kept.o").status).toBe(1);
    expect(readFileSync(join(folder, "kept.o"), "utf8")).toBe("earlier");
    expect(readdirSync(folder).filter((name) => name.endsWith(".tmp"))).toEqual(
      [],
    );
  });

  it("is JSON on request", () => {
    const { diagnostics } = JSON.parse(
      linx("check --format json illegal.s").stdout,
    );
    expect(diagnostics.map(({ code }) => code)).toEqual(["A14", "A17"]);
  });

  it("can be waved through", () => {
    expect(linx("as --allow A14,A17 illegal.s -o allowed.o").status).toBe(0);
    expect(linx("as --no-check illegal.s -o unchecked.o").status).toBe(0);
    expect(existsSync(join(folder, "unchecked.o"))).toBe(true);
  });
});

describe("--format", () => {
  const codesIn = (text) =>
    JSON.parse(text).diagnostics.map(({ code }) => code);

  it("gives a document on standard output, unless the output is there", () => {
    expect(codesIn(linx("as illegal.s --format json").stdout)).toEqual([
      "A14",
      "A17",
    ]);
    expect(codesIn(linx("ld argc.s -o - --format json").stderr)).toEqual([]);
    expect(codesIn(linx("check absent.s --format json").stdout)).toEqual([
      "file",
    ]);
  });

  it("leaves a run's standard error to the document", () => {
    const trapped = linx("run null.s --format json");
    expect([trapped.status, ...codesIn(trapped.stderr)]).toEqual([
      125,
      "memory",
    ]);

    const called = linx("run bare.s --call main --format json");
    expect(codesIn(called.stderr)).toEqual([]);
    expect(called.stdout).toContain("returned a0 = 7");
  });

  it("gives SARIF relative, encoded URIs and the texts of its rules", () => {
    const name = "a#é%.s";
    writeFileSync(join(folder, name), sources["illegal.s"]);
    const { status, stdout } = linx(`check --format sarif ./${name}`);
    const [{ results, tool }] = JSON.parse(stdout).runs;

    expect(status).toBe(1);
    expect(results[0].locations[0].physicalLocation.artifactLocation).toEqual({
      uri: "a%23%C3%A9%25.s",
    });
    expect(tool.driver.rules[0].shortDescription.text).toContain("COND");
  });
});

describe("explain", () => {
  it("prints to standard output, in the dialect that is asked for", () => {
    expect(linx("explain a6.8").stdout).toMatch(/^A6\.8: .*Wrong:.*Right:/s);
    expect(linx("explain csel --dialect llvm").stdout).toContain(
      "SrcD ? SrcR : SrcL",
    );
  });

  it("takes a near miss for wrong usage, as --allow does", () => {
    for (const line of ["explain A144", "check argc.s --allow A144"]) {
      expect(linx(line)).toMatchObject({
        status: 2,
        stderr: expect.stringContaining("did you mean `A14`"),
      });
    }
  });
});
