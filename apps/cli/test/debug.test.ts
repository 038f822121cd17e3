import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  copyFileSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readDataFile, valuesOf } from "@linx/tensors";
import { afterAll, describe, expect, it } from "vitest";

const root = join(import.meta.dirname, "../../..");
const binary = join(root, "apps/cli/bin/linx.cjs");
const folder = mkdtempSync(join(tmpdir(), "linx-"));
afterAll(() => rmSync(folder, { recursive: true }));

const kernel = "faulty-kernel.s";
copyFileSync(join(root, "fixtures/debugger", kernel), join(folder, kernel));

const env = { ...process.env, NO_COLOR: "1" };
const read = (name) => readFileSync(join(folder, name), "utf8");
const save = (name, text) => writeFileSync(join(folder, name), text);
const linx = (words, input) =>
  spawnSync(process.execPath, [binary, ...words], {
    cwd: folder,
    encoding: "utf8",
    env,
    input,
  });

/** The commands come through a pipe. */
const debug = (line, ...commands) =>
  linx(["debug", ...line.split(" ")], commands.join("\n"));

describe("the walk through docs/guides/debugger.md", () => {
  const page = readFileSync(join(root, "docs/guides/debugger.md"), "utf8");

  it("prints what the page shows", () => {
    const transcript = [...page.matchAll(/```gdb\n(.*?)```/gs)]
      .map(([, text]) => text)
      .join("");
    const commands = [...transcript.matchAll(/^\(linx\) (.*)$/gm)].flatMap(
      ([line, command]) => [`echo ${line}\\n`, command],
    );
    expect(debug(kernel, ...commands)).toMatchObject({
      status: 0,
      stderr: "",
      stdout: transcript,
    });
  });

  it("ends in a repair that gives the right sum", () => {
    const lines = read(kernel).split("\n");
    for (const [, added, before] of [
      ...page.matchAll(/`(l\.addi [^`]+)` before line (\d+)/g),
    ].reverse())
      lines.splice(before - 1, 0, added);
    save("repaired.s", lines.join("\n"));

    const x = read(kernel)
      .match(/(?<=\.word .*)-?\b\d+/g)
      .map(Number);
    const sum = x.reduce((total, each) => total + Math.max(each, 0) + 10, 0);
    expect(linx(["run", "repaired.s"]).stdout).toBe(`the sum is ${sum}\n`);
  });
});

it("steps over and out, by the lines of an executable", () => {
  linx(["ld", "-g", kernel, "-o", "program"]);
  const { stdout } = debug(
    "program",
    "b 38",
    "r",
    "n",
    "s",
    "bt",
    "fin",
    "fin",
    "n",
    "rsb",
  );
  expect(stdout.match(/(?<=faulty-kernel\.s:)\d+/g).join(" ")).toBe(
    "38 38 39 48 48 39 13 40 17 18 17",
  );
});

it("changes the mask, a lane, a tile and memory, and still goes back", () => {
  const { stdout } = debug(
    kernel,
    ...["break activate", "run", "set x:i32[0] = 1003", "next"],
    ...["set var $T#1[0, 2] = 104", "break 51", "commands"],
    ...["set $p = 0xff", "continue", "end", "break 52 if $group == 3"],
    ...["continue", "lane 7", "set $vt#1 = $vt#1 + 10000", "continue"],
    ...["delete", "reverse-continue", "p x:i32[0]", "continue"],
  );
  // With the mask mended the sum is 420. The second `continue` is a replay, and prints nothing.
  expect(stdout.match(/the sum is \d+/g)).toEqual([
    `the sum is ${420 + 1000 + 100 + 10000}`,
  ]);
  expect(stdout).toContain("x:i32[0] = 3\n");
});

it("displays values, ignores hits, and leaves a loop", () => {
  const { stdout } = debug(
    kernel,
    ...["break 24", "ignore 1 5", "display $a2", "display $vt#1", "run"],
    ...["delete", "until 26", "until", "undisplay 1"],
    ...["next"],
  );
  expect(stdout.match(/(?<=^1: \$a2 = )\d+/gm).join(" ")).toBe("0 5 6 32");
  expect(stdout).not.toContain("2: ");
});

it("saves a tile, a vector and a number as NumPy files", () => {
  debug(
    kernel,
    ...["break 49", "run", "save tile.npy $ta[1..3, 2..5]"],
    ...["save vector.npy $vt#1", "save number.npy 0x3fc0:bf16"],
  );
  const saved = (name) => {
    const tensor = readDataFile(readFileSync(join(folder, name)), {});
    return [tensor.type, tensor.shape, Array.from(valuesOf(tensor))];
  };
  expect(["tile.npy", "vector.npy", "number.npy"].map(saved)).toEqual([
    ["i32", [2, 3], [-5, 8, 9, 8, -4, 6]],
    ["i32", [8], [3, -1, 4, 1, -5, 9, 2, -6]],
    ["f32", [], [1.5]],
  ]);
});

it("shows a named value in the format that it is computed in, or else read in", () => {
  save(
    "named.s",
    `f: BSTART.FP; li 3, ->%n
      scvtf.sd2fd %n, ->%three
      fadd.fd %three, %three, ->a0
      BSTART.STD; la x, ->a1
      MPAR body, <LB0:2, VS16>, [a1]
      ret
    body: v.lwi [ri0.ud, lc0<<2, 0], ->%x.w
      v.fmul %x.fs, %x.fs, ->%square.w
      v.fcvt.fp322bf16 %square.fs, ->%short.h
      v.flt %x.fs, %square.fs, ->%less.w
      v.rdfadd %x.fs, ->%sum.w
      v.swi %x.uw, [ri0.ud, lc0<<2, 0]
      v.swi %square.uw, [ri0.ud, lc0<<2, 0]
      v.shi %short.uh, [ri0.ud, lc0<<1, 0]
      v.swi %less.uw, [ri0.ud, lc0<<2, 0]
      l.swi %sum.uw, [ri0.ud, 0]
      BSTOP
    .data
    x: .word %f32(1.5), %f32(0.5)`,
  );
  const { stdout, stderr } = debug(
    "named.s --call f",
    ...["b 2", "b 3", "b 12", "r", "p %n", "c", "p %three", "c"],
    ...["p %x[1]", "p %square[0]", "p %short[1]", "p %less[0]", "p %sum"],
    ...["p %x:u32[0]", "set %x = 7", "p %x[0] / 2"],
  );
  expect(stderr).toBe("");
  expect(stdout.match(/(?<=^%.* = ).*/gm).map(Number)).toEqual([
    3, 3, 0.5, 2.25, 0.25, 1, 2, 0x3fc00000, 3.5,
  ]);
});

it("evaluates expressions, and prints in each format", () => {
  const expected = {
    "p 1 + 2 * 3 << 1": "14",
    "p -7 / 2.0": "-3.5",
    "p 0 && 1 / 0": "0",
    "p/x -1": "0xffffffffffffffff",
    "p/t 5": "101",
    "p/c 10": "10 '\\n'",
    "p 0x3dcccccd:f32": "0.1",
    "p x:i32:4x8[1, 5]": "-7",
    "p x:u8[4]": "255",
    "p *(x + 8):i32 == 4": "1",
    "p &x:i32[3] - x": "12",
    "p $a1 - y": "0",
    "x/3dw x": "3  -1  4",
    x: "1  -5  9",
    "x/s format": '"the sum is %ld\\n"',
  };
  const { stdout } = debug(
    kernel,
    "break activate",
    "run",
    ...Object.keys(expected),
  );
  const values = stdout
    .split("\n")
    .slice(3, -1)
    .map((line) => line.replace(/^.*( = |>: +)/, ""));
  expect(values).toEqual(Object.values(expected));
});

it("stops at a trap in its lane, in a function that it calls with data", () => {
  save(
    "gather.s",
    `gather: MPAR body, <LB0:200, VS8>, [a0]
    BSTART.STD RET; setc.tgt ra; BSTOP
    body: v.ldi [ri0.ud, lc0<<3, 0], ->vt.d
    v.lwi [vt#1.ud, 0], ->vt.w
    BSTOP
    .data; pointers: .rept 130; .quad pointers; .endr
    rest: .zero 8 * 70`,
  );
  save("rest.bin", new Uint8Array(8 * 70).fill(1));
  const { stdout, status } = linx(
    [
      "debug",
      "gather.s",
      "--call",
      "gather",
      "--load",
      "rest:u8=rest.bin",
      "--",
      "pointers",
    ],
    "run\nlane\np/x $vt#1 + 0\nrsi 2\ninfo formals",
  );

  expect(status).toBe(0);
  expect(stdout).toMatch(/^error\[memory\].*\n +--> gather.s:4/);
  expect(stdout).toContain(
    "group 2, lane 2 (lc0 = 130, lc1 = 0, lc2 = 0) is on",
  );
  expect(stdout).toContain("= 0x101010101010101\nbody, group 2, at gather.s:3");
  expect(stdout).toMatch(/ri0 \(a0\) .* <pointers>/);
});

it("repeats no output, input or write to a file when it goes over them again", () => {
  const call = (number, ...setUp) =>
    `BSTART.SYS; ${setUp.join("; ")}; li ${number}, ->a7; acrc 1`;
  const buffer = "la buffer, ->a1; li 2, ->a2";
  const appending = 0o2101;
  save("input", "abcdef");
  save(
    "copy.s",
    `.globl _start; _start:
    ${call(56, "li -100, ->a0; la name, ->a1", `li ${appending}, ->a2; li 0644, ->a3`)}
    BSTART.STD; mv a0, ->s0
    .rept 2
    ${call(63, "li 0, ->a0", buffer)}
    ${call(64, "mv s0, ->a0", buffer)}
    ${call(64, "li 2, ->a0", buffer)}
    .endr
    ${call(93, "li 0, ->a0")}
    .data; name: .asciz "log"; buffer: .zero 4`,
  );
  const commands = [
    "watch buffer",
    "run",
    "c",
    "rc",
    "rc",
    "rc",
    "d",
    "c",
    "rc",
    "c",
    "x/s buffer",
  ];
  const { stdout, stderr } = debug("copy.s --dir . --input input", ...commands);

  expect([stderr, read("log")]).toEqual(["abcd", "abcd"]);
  expect(stdout).toContain("written by acrc");
  expect(stdout).toMatch(/"cd"\n$/);
});

describe("a wrong command", () => {
  it("in a script names its line, and ends the run", () => {
    save("script", "# comment\r\nprint 1\r\n\r\nfrobnicate\r\nprint 2");
    expect(
      linx([
        "debug",
        kernel,
        "-ex",
        "p 0",
        "-x",
        "script",
        "-ex",
        "p 3",
        "--batch",
      ]),
    ).toMatchObject({
      status: 1,
      stdout: "0 = 0\n1 = 1\n",
      stderr:
        "script:4: error: there is no command `frobnicate`: `help` lists them\n",
    });
  });

  it("in a condition stops the program, and says why", () => {
    const { stdout, stderr } = debug(kernel, "break main if $vt#1 > 0", "run");
    expect(stdout).toContain("11      main:");
    expect(stderr).toMatch(
      /^<stdin>:2: error: in the condition .* only in the body/,
    );
  });
});

describe("at a terminal", () => {
  const hasScript = /util-linux/.test(
    spawnSync("script", ["--version"]).stdout,
  );

  /** Types each text once the output has matched what stands before it. Gives all the output. */
  async function converse(file, turns) {
    const command = `exec "${process.execPath}" "${binary}" debug ${file}`;
    const child = spawn("script", ["-qec", command, "/dev/null"], {
      cwd: folder,
      env: { ...env, TERM: "xterm" },
    });
    let all = "";
    let recent = "";
    child.stdout.on("data", (chunk) => {
      all += chunk;
      recent += chunk;
      if (!turns[0]?.[0].test(recent)) return;
      recent = "";
      child.stdin.write(turns.shift()[1]);
    });
    const [status] = await once(child, "close");
    expect([status, turns]).toEqual([0, []]);
    return all;
  }

  it.skipIf(!hasScript)(
    "Ctrl-C interrupts, an empty line repeats, and an arrow recalls",
    async () => {
      save(
        "spin.s",
        `.globl main
      main: BSTART.STD CALL, puts, ra=spin; la text, ->a0
      spin: BSTART.STD DIRECT, spin
      addi s0, 1, ->s0
      BSTOP
      .data; text: .asciz "going"`,
      );
      await converse("spin.s", [
        [/\(linx\)/, "save one.npy 1\r"],
        [/\n.*\(linx\)/s, "run\r"],
        [/going/, "\x03"],
        [/Interrupted: spin at.*\(linx\)/s, "si\r"],
        [/spin.s:4.*\(linx\)/s, "\r"],
        [/spin.s:3.*\(linx\)/s, "\x1b[A\r"],
        [/spin.s:4.*\(linx\)/s, "run\r"],
        [/going/, "\x03"],
        [/Interrupted.*\(linx\)/s, "nonsense\x03quit\r"],
      ]);
    },
  );

  const refusals = {
    re: "may be reverse-continue, reverse-step,",
    info: "the subject may be registers,",
    "info frogs": "there is no subject `frogs`",
    "bt 3": "`backtrace` takes nothing",
    "si 0": "a count of steps",
    "break nowhere": "cannot find `nowhere`",
    "break x": "there is no code at",
    "break *main+2": "no instruction starts at",
    "break 999": "has no code from line 999",
    "break other.s:1": "no code comes from a file",
    "break main if": "an expression is missing",
    "delete 7": "there is no breakpoint or watchpoint `7`",
    "watch $a0": "only memory can be watched",
    "watch x:i32:4x8[.., 1]": "side by side",
    "p a0": "a register starts with `$`",
    "p $q": "there is no register `$q`",
    "p $a0 = 1": "`set` changes a value",
    "set $a0": "takes a place and a value",
    "set $pc = 0": "cannot be changed",
    "set $zero = 1": "always zero",
    "set x = 1": "give it a type",
    "set x:i8[0] = 256": "256 does not fit in S8",
    "set x:f16[0] = 1e9": "does not fit in FP16",
    "set $a0 = 0.5": "is a float",
    "set format:u8[0] = 0": "could not write",
    "save y.txt y:i32": "takes a .npy file",
    "save none/y.npy y:i32": "cannot write",
    "ignore 1": "and a count",
    commands: "needs a breakpoint",
    "undisplay 3": "there is no display `3`",
    "p (1": "a `)` is missing",
    "p 1 / 0": "division by zero",
    "p 0x10000000000000000": "does not fit",
    "p *0": "cannot read 8 bytes at 0x0",
    "p x:f33": "there is no type `f33`",
    "p x:i32[32]": "the indices go from 0 to 31",
    "p x:i8:99999999999x99999999999": "outside the program's memory",
    "p $T#1": "there is no tile",
    "p/z 1": "the format of `print`",
    "x/99999999 x": "shows 1 to 65536",
    "lane 1": "only in the body",
    "list 999": "ends at line",
  };

  it.skipIf(!hasScript)(
    "a wrong command is refused, and the session goes on",
    async () => {
      const output = await converse(kernel, [
        [/\(linx\)/, `${Object.keys(refusals).join("\r")}\rquit\r`],
      ]);
      expect(output.match(/error: .*/g)).toEqual(
        Object.values(refusals).map((part) => expect.stringContaining(part)),
      );
    },
  );
});

it("stops at the line that calls a macro, and shows it in a backtrace", () => {
  const lines = [
    ".macro put n; li \\n, ->a0; .endm",
    ".macro both a, b",
    "put \\a",
    "put \\b",
    ".endm",
    ".globl main; main: BSTART.STD",
    "both 1, 2",
    "both 3, 4",
    "ret",
  ];
  save("macros.s", lines.join("\n"));
  linx(["ld", "-g", "macros.s", "-o", "macros"]);

  for (const program of ["macros.s", "macros"]) {
    const { stdout } = debug(program, "b 8", "r", "p $a0", "b 4", "c", "bt");
    expect(stdout).toContain("$a0 = 2");
    expect(stdout).toContain(
      "macros.s:1\n    from macros.s:4\n    from macros.s:8\n#1",
    );
  }
});
