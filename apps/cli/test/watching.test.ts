/** Traces, counts, progress and Ctrl-C, in the bundled command. */
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { afterAll, describe, expect, it } from "vitest";

const binary = join(import.meta.dirname, "../bin/linx.cjs");
const folder = mkdtempSync(join(tmpdir(), "linx-"));
/** Most of these never end by themselves. */
const children = [];
afterAll(() => {
  for (const child of children) child.kill("SIGKILL");
  rmSync(folder, { recursive: true });
});

const argumentsOf = (line) => [binary, "run", ...line.split(" ")];
const linx = (line) =>
  spawnSync(process.execPath, argumentsOf(line), {
    cwd: folder,
    encoding: "utf8",
  });

function start(command, words) {
  const child = spawn(command, words, { cwd: folder });
  children.push(child);
  const heard = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"])
    child[stream].on("data", (data) => (heard[stream] += data));
  return { child, heard, closed: once(child, "close") };
}

/** Each prints a newline first, to say that it is running. */
const greeting = `.globl _start\n_start: BSTART.STD
  lui 0x10000, ->u\n addi zero, 10, ->t\n sbi t#1, [u#1, 0]\n`;
const separated = (bound, body) => `${greeting} BSTART.VPAR
  B.DIM zero, ${bound}, ->lb0\n B.DIM zero, ${bound}, ->lb1\n B.DIM zero, ${bound}, ->lb2
  B.IOR [], [a0]\n B.TEXT body\n BSTART.STD DIRECT, _start\n BSTOP
  body: ${body}\n v.rdadd lc0.uh, ->ro0.d\n BSTOP`;
const sources = {
  "spin.s": `${greeting} spin: BSTART.STD DIRECT, spin\n BSTOP`,
  "huge.s": separated(60000, ""),
  "loop.s": separated(2, "b.eq zero, zero, body"),
  "null.s": `${greeting} BSTART.STD\n ldi [zero, 8], ->a0\n BSTOP`,
  "wrong.s": "no such instruction",
};
for (const [name, text] of Object.entries(sources))
  writeFileSync(join(folder, name), text);

const contentsOf = (name) => readFileSync(join(folder, name), "utf8");
const recordsOf = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const leftovers = () =>
  readdirSync(folder).filter((name) => name.endsWith(".tmp"));

describe("--trace", () => {
  it("prints text on standard error, before the trap", () => {
    const { stdout, stderr, status } = linx("--trace null.s");
    expect([stdout, status]).toEqual(["\n", 125]);
    expect(stderr).toMatch(
      /start at[^$]*block 1: STD[^$]*->t 0xa[^$]*\ntrap: memory[^$]*error\[memory\]/,
    );
  });

  it.each([
    ["null.s", "trap", 125],
    ["spin.s --max-blocks 3", "limit", 124],
  ])("leaves a whole file after %s", (line, ending, status) => {
    expect(linx(`${line} --trace-format jsonl --trace-file out`).status).toBe(
      status,
    );
    const records = recordsOf(contentsOf("out"));
    expect(records[0]).toMatchObject({
      format: "linx-trace",
      version: 1,
      lanes: 64,
    });
    expect(records.at(-1)).toMatchObject({ record: "end", ending });
  });

  it.each([
    ["--load x=data", /also an input/],
    ["--expect x=./data", /also an input/],
    ["--save x:i32=./data", /both a symbol and the trace/],
  ])("does not replace the file of %s", (flag, message) => {
    writeFileSync(join(folder, "data"), "kept");
    const { status, stderr } = linx(`null.s ${flag} --trace-file data`);
    expect(stderr).toMatch(message);
    expect([status, contentsOf("data")]).toEqual([125, "kept"]);
  });

  it.each([
    ["--trace-file spin.s null.s", /name of a source file/],
    ["wrong.s --trace-file spin.s", /error\[/],
    ["spin.s --trace-file spin.s", /also an input/],
    ["spin.s --trace-file missing/out", /cannot write missing\/out/],
  ])("replaces nothing in %s", (line, message) => {
    const { status, stderr } = linx(line);
    expect(status).toBe(125);
    expect(stderr).toMatch(message);
    expect([contentsOf("spin.s"), leftovers()]).toEqual([
      sources["spin.s"],
      [],
    ]);
  });

  it("streams an endless trace, and ends quietly when its pipe closes", async () => {
    const { child, heard, closed } = start(
      process.execPath,
      argumentsOf("loop.s --trace-level instruction --trace-file -"),
    );
    while (heard.stdout.length < 200_000) await once(child.stdout, "data");
    child.stdout.destroy();
    expect([(await closed)[0], heard.stderr]).toEqual([141, ""]);
  });
});

describe("--stats and --profile", () => {
  it("print tables, after a limit too", () => {
    const { stderr } = linx("spin.s --max-blocks 1001 --stats --profile");
    expect(stderr).toMatch(/^total +1,001 +2,004 +100.0%/m);
    expect(stderr).toMatch(/^spin.s:6 +1,000 +1,000 +49.9%/m);
  });

  it("join the trap in the JSON", () => {
    const { stats, diagnostics } = JSON.parse(
      linx("null.s --stats --format json").stderr,
    );
    expect(stats).toMatchObject({ blocks: 1, instructions: 4 });
    expect(diagnostics.at(-1).state.registers["t#1"]).toBe("0xa");
  });
});

describe.skipIf(process.platform === "win32")(
  "Ctrl-C",
  { timeout: 120_000 },
  () => {
    /** A run that has only just begun dies of the signal, so it is then given longer. */
    async function interrupt(line, delay = 400) {
      const { child, heard, closed } = start(
        process.execPath,
        argumentsOf(line),
      );
      await once(child.stdout, "data");
      await setTimeout(delay);
      child.kill("SIGINT");
      const [status, signal] = await closed;
      return signal ? interrupt(line, 2 * delay) : { status, ...heard };
    }

    it.each([
      ["spin.s", /was at \w+ \(spin\)\n/],
      ["huge.s", /was at \w+ \(body\), in group [1-9]/],
      ["loop.s", /was at \w+ \(body\), in group 0/],
    ])("says where %s was", async (line, where) => {
      const { status, stderr } = await interrupt(line);
      expect(status).toBe(130);
      expect(stderr).toMatch(/^error\[interrupted\]/);
      expect(stderr).toMatch(where);
    });

    it("leaves a whole trace", async () => {
      await interrupt("spin.s --trace-format jsonl --trace-file stopped", 1);
      expect(recordsOf(contentsOf("stopped")).at(-1).ending).toBe("stopped");
      expect(leftovers()).toEqual([]);
    });

    // util-linux's `script` gives a command a terminal.
    const hasScript = spawnSync("script", ["--version"]).status === 0;
    it.skipIf(!hasScript)(
      "clears the progress, which only a terminal gets",
      async () => {
        const piped = start(process.execPath, argumentsOf("huge.s"));
        await once(piped.child.stdout, "data");

        const command = [
          "exec",
          ...[process.execPath, ...argumentsOf("huge.s")].map(
            (word) => `'${word}'`,
          ),
        ].join(" ");
        const { child, heard, closed } = start("script", [
          "-qec",
          command,
          "/dev/null",
        ]);
        while (!heard.stdout.includes("running for"))
          await once(child.stdout, "data");
        child.stdin.write("\x03");
        const [status] = await closed;
        piped.child.kill();

        expect(status).toBe(130);
        expect(heard.stdout).toMatch(
          /\rrunning for \d+ s: 1 blocks, at body, group \d+[^$]*\r +\rerror\[interrupted\]/,
        );
        expect(piped.heard.stderr).toBe("");
      },
    );
  },
);
