/** Files that a user opens, and an executable in its listing. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { assemble, link } from "@linx/toolchain";
import { describe, expect, it } from "vitest";
import { createAnalyst } from "../src/worker/analyst.ts";
import { createRunner } from "../src/worker/running/runner.ts";

const analyst = createAnalyst();
const fixture = (name) => ({
  name,
  contents: readFileSync(
    join(import.meta.dirname, `../../../fixtures/${name}.s`),
    "utf8",
  ),
});

let id = 0;
const fileOf = (bytes) => ({ id: ++id, name: "a.elf", bytes });

function opened(name, options) {
  const files = [fixture(name)];
  const source = fileOf(link({ files, check: false, ...options }).executable);
  const { text } = analyst.open(source);
  const lines = text.split("\n");
  const lineOf = (part) => lines.findIndex((at) => at.includes(part)) + 1;

  const runner = createRunner();
  let snapshot: unknown;
  const move = (motion, breakpoints = []) => {
    snapshot = snapshot
      ? runner.move(motion, breakpoints)
      : runner.start(
          { source, lanes: 64, sanitize: true },
          motion,
          breakpoints,
        );
    while (snapshot.status.kind === "running")
      snapshot = runner.proceed(breakpoints);
    return snapshot;
  };
  return { source, text, lines, lineOf, move };
}

// A line table names a source that the page does not have, and changes nothing.
describe.each([false, true])("an executable with debugInfo %s", (debugInfo) => {
  const triple = () => opened("compiled/triple", { debugInfo });

  it("is shown with demangled symbols, in the listing and the panels", () => {
    const { source, text, lines, lineOf } = triple();
    const name = "triple<float>(float*, float*)";
    const first = lines.indexOf(`${name}:`) + 2;

    expect(lines[first - 1]).toContain("lui");
    expect(analyst.annotate(source).problems).toEqual([]);
    expect(analyst.graph(source, 1).content.bodies).toMatchObject([
      { label: name, firstLine: first, lastLine: first + 4 },
    ]);
    expect(analyst.bytes(source, 1).content).toContainEqual(
      expect.objectContaining({
        line: lineOf("B.TEXT"),
        text: `B.TEXT ${name}`,
      }),
    );
    expect(
      analyst
        .timeline(source, 64)
        .bars.map(({ line }) => line)
        .sort(),
    ).toEqual(["TLOAD", "BSTART.VPAR", "TSTORE"].map(lineOf).sort());
    expect(analyst.define(source, text.indexOf("B.TEXT")).line).toBe(first);
    expect(
      analyst.help(source, text.indexOf("lc0")).paragraphs[0].text,
    ).toContain("counter");
  });

  it("is stepped both ways, and stops at a breakpoint", () => {
    const { lineOf, move } = triple();
    const lineAfter = (...given) => move(...given).machine.position.line;

    expect(lineAfter({ kind: "seek", goal: "kernel" })).toBe(
      lineOf("v.lwi") - 1,
    );
    expect(lineAfter({ kind: "step", unit: "instruction" })).toBe(
      lineOf("v.lwi"),
    );
    expect(lineAfter({ kind: "run" }, [lineOf("v.swi")])).toBe(lineOf("v.swi"));
    expect(lineAfter({ kind: "back", unit: "instruction" })).toBe(
      lineOf("v.fmul"),
    );
    expect(lineAfter({ kind: "step", unit: "block" })).toBe(lineOf("TSTORE"));
    expect(move({ kind: "run" }).status).toEqual({ kind: "exited", code: 0 });
  });

  it("has its problems at their instructions", () => {
    const illegal = opened("mistakes/illegal-block", { debugInfo });
    const [{ code, remarks }] = analyst.annotate(illegal.source).problems;
    const { line, column } = remarks[0].place;
    expect(code).toBe("A14");
    expect(illegal.lines[line - 1].slice(column - 1)).toMatch(
      /^BSTART.STD COND/,
    );
    expect(illegal.move({ kind: "run" }).status.kind).toBe("refused");

    const race = opened("mistakes/race", { debugInfo });
    expect(race.move({ kind: "run" }).problems[0].remarks[0]).toMatchObject({
      where: "add_row+0x18",
      place: { line: race.lineOf("v.sw") },
    });
  });
});

describe("a file", () => {
  const open = (bytes) => analyst.open(fileOf(bytes));
  const file = fixture("compiled/triple");
  const { executable } = link({ files: [file] });
  const withCode = (bytes) =>
    link({
      files: [
        { name: "a.s", contents: `.globl main\nmain: ret\n.zero ${bytes}` },
      ],
    }).executable;

  it("of text opens the same with a BOM and CRLF", () => {
    expect(open(Buffer.from("\ufeff# 灵犀\r\nret\r\n"))).toEqual({
      text: "# 灵犀\nret\n",
      isExecutable: false,
    });
  });

  it.each([
    ["an object", () => assemble({ file }).object],
    ["an archive", () => Buffer.from("!<arch>\n")],
    // Byte 18 is the machine, and 62 is x86-64.
    ["not for Linx", () => executable.with(18, 62).with(19, 0)],
    ["truncated", () => executable.subarray(0, 200)],
    ["lists up to 1 MiB", () => withCode(2 ** 20)],
    ["opens up to 1 MiB", () => Buffer.alloc(2 ** 20 + 1, "#")],
    ["UTF-8", () => Buffer.from("ret", "utf16le")],
    ["UTF-8", () => Buffer.from([0x23, 0xc1, 0xe9])],
  ])("is refused with the words '%s'", (words, bytes) => {
    expect(open(bytes()).refusal).toContain(words);
  });
});
