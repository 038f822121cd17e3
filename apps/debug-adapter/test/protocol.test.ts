/** An editor's side of the protocol, against the real `linx dap` process. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DebugClient } from "@vscode/debugadapter-testsupport";
import { afterAll, expect, it, onTestFinished } from "vitest";

const root = join(import.meta.dirname, "../../..");
const kernel = join(root, "fixtures/debugger/faulty-kernel.s");
const folder = mkdtempSync(join(tmpdir(), "linx-"));
afterAll(() => rmSync(folder, { recursive: true }));

const lineOf = (text) =>
  readFileSync(kernel, "utf8")
    .split("\n")
    .findIndex((line) => line.includes(text)) + 1;

async function editor() {
  const child = spawn(process.execPath, [
    join(root, "apps/cli/bin/linx.cjs"),
    "dap",
  ]);
  onTestFinished(() => child.kill());
  const client = new DebugClient("", "", "linx");
  client.connect(child.stdout, child.stdin);

  const printed = { stdout: "", stderr: "", console: "" };
  client.on("output", ({ body }) => {
    printed[body.category] += body.output;
  });
  const ask = async (command, given = {}) =>
    (await client.send(command, { threadId: 1, ...given })).body;
  const frames = async () => (await ask("stackTrace")).stackFrames;
  const children = async (variablesReference) =>
    (await ask("variables", { variablesReference })).variables;

  await ask("initialize", { adapterID: "linx" });
  return {
    child,
    client,
    printed,
    ask,
    frames,
    children,
    evaluate: async (expression, context) =>
      (await ask("evaluate", { expression, context })).result,
    async move(command, given) {
      const stopped = once(client, "stopped");
      await ask(command, given);
      const [{ body }] = await stopped;
      return { ...body, line: (await frames())[0].line };
    },
    /** By the names that lead to it from a scope. */
    async variable(...names) {
      let among = (await ask("scopes", { frameId: 1 })).scopes;
      for (const name of names.slice(0, -1))
        among = await children(
          among.find((each) => each.name === name).variablesReference,
        );
      return among.find(({ name }) => name === names.at(-1));
    },
  };
}

it("finds the bug in the faulty kernel, and mends the run", async () => {
  const { child, client, printed, ask, frames, evaluate, move, variable } =
    await editor();
  await ask("launch", { program: kernel });
  await ask("setExceptionBreakpoints", { filters: ["exit"] });
  expect(await move("configurationDone")).toMatchObject({ reason: "exit" });
  expect(printed.stdout).toBe("the sum is 320\n");

  // x[1] is negative, so y[1] should be 10.
  const y = await variable("Data", "y");
  expect((await variable("Data", "y", "[1]")).value).toBe("0");
  const { dataId } = await ask("dataBreakpointInfo", { name: y.evaluateName });
  await ask("setDataBreakpoints", { breakpoints: [{ dataId }] });
  expect(await move("reverseContinue")).toMatchObject({
    reason: "data breakpoint",
    line: lineOf("TSTORE"),
  });
  expect((await variable("Tiles", "U#1")).value).toBe(
    "{13, 0, 14, 11, 0, 19, 12, 0, ...}",
  );

  const setBreakpoints = (...breakpoints) =>
    ask("setBreakpoints", { source: { path: kernel }, breakpoints });
  await ask("setDataBreakpoints", { breakpoints: [] });
  const { breakpoints } = await setBreakpoints(
    { line: lineOf("rectify:"), condition: "$lc1 == 0 && $lc0 == 1" },
    { line: lineOf("BSTOP"), condition: "$nonsense" },
    { line: lineOf(".bss") },
  );
  expect(breakpoints).toMatchObject([
    { verified: true, line: lineOf("v.lw.local") },
    { verified: false, message: expect.stringContaining("$nonsense") },
    { verified: false },
  ]);
  expect(await move("reverseContinue")).toMatchObject({
    reason: "breakpoint",
    hitBreakpointIds: [breakpoints[0].id],
  });
  expect((await frames()).slice(0, 3)).toMatchObject([
    { name: "rectify, group 0", source: { path: kernel } },
    { line: lineOf("VPAR") },
    { line: lineOf("CALL, activate") },
  ]);
  expect((await variable("Group", "lane")).value).toBe("1");

  expect((await variable("Tiles", "ta", "[1]", "[2]")).value).toBe("-5");

  // The lanes with a negative x are off at the store, and have been since the comparison.
  for (let step = 0; step < 4; step++) await move("next");
  expect((await variable("Vectors", "vt#1")).value).toBe(
    "{13, (0), 14, 11, (0), 19, 12, (0)}",
  );
  expect((await variable("Vectors", "vt#1", "[1]")).value).toBe("(0)");
  await move("stepBack");
  await move("stepBack");
  expect(await evaluate("$p", "watch")).toBe("0x6d");
  expect((await move("stepBack")).line).toBe(lineOf("v.cmp.gei"));
  expect(await evaluate("p", "hover")).toBe("0xff");
  expect(await evaluate("vt#1.reuse.sw", "hover")).toBe(
    "{3, -1, 4, 1, -5, 9, 2, -6}",
  );

  const [{ instructionPointerReference: memoryReference }] = await frames();
  const { instructions } = await ask("disassemble", {
    memoryReference,
    instructionOffset: -1,
    instructionCount: 8,
  });
  expect(instructions[1]).toMatchObject({
    address: memoryReference,
    instruction: expect.stringMatching(/^v\.cmp\.gei.*->p/),
  });
  expect(instructions.at(-1).presentationHint).toBe("invalid");

  // Switching all lanes on again, in each of the four groups, gives the right sum.
  await setBreakpoints({ line: lineOf("10, ->vt.w") });
  for (let group = 0; group < 4; group++) {
    await move("continue");
    const { variablesReference } = await variable("Group");
    await ask("setVariable", { variablesReference, name: "p", value: "0xff" });
  }
  await move("continue");
  expect(printed.stdout).toBe("the sum is 320\nthe sum is 420\n");

  const ended = Promise.all([
    once(client, "exited"),
    once(client, "terminated"),
  ]);
  await ask("continue");
  expect((await ended)[0][0].body.exitCode).toBe(0);
  const closed = once(child, "exit");
  await ask("disconnect");
  expect(await closed).toEqual([0, null]);
});

it("pauses a program that never ends, takes breakpoints as it runs, and stops at a trap", async () => {
  writeFileSync(
    join(folder, "spin.s"),
    `spin: BSTART.STD COND, spin
      addi a1, 1, ->a1
      setc.ne a0, zero
    BSTART.STD
      ldi [a0, 0], ->a2
    BSTOP`,
  );
  const { child, client, ask, evaluate, move } = await editor();
  await ask("launch", {
    program: "spin.s",
    cwd: folder,
    flags: ["--call", "spin"],
    args: [7],
    stopOnEntry: true,
  });
  expect(await move("configurationDone")).toMatchObject({
    reason: "entry",
    line: 1,
  });

  await ask("continue");
  expect((await move("pause")).reason).toBe("pause");

  await ask("continue");
  const source = { path: join(folder, "spin.s") };
  expect(
    await move("setBreakpoints", { source, breakpoints: [{ line: 2 }] }),
  ).toMatchObject({ reason: "breakpoint", line: 2 });
  expect(await evaluate("$a0 = $a0 - 7", "repl")).toBe("0");
  expect(await move("continue")).toMatchObject({
    reason: "exception",
    line: 5,
  });
  expect((await move("stepBack", { granularity: "instruction" })).reason).toBe(
    "step",
  );

  // An editor that goes away takes a running program with it.
  await move("reverseContinue");
  await evaluate("$a0 = 1", "repl");
  await ask("setBreakpoints", { source, breakpoints: [] });
  await ask("continue");
  client.removeAllListeners();
  child.stdin.end();
  expect(await once(child, "exit")).toEqual([0, null]);
});

it("shows and sets named values, and hovers by an operand's type", async () => {
  const program = join(folder, "named.s");
  writeFileSync(
    program,
    `xs .req ri0
    square: BSTART.STD; la x, ->a0
      MPAR body, <LB0:2, VS8>, [a0]
      BSTART.STD RET; setc.tgt ra; BSTOP
    body: v.lwi [xs.ud, lc0<<2, 0], ->%x.w
      v.fmul %x.fs, %x.fs, ->%square.w
      v.swi %square.uw, [xs.ud, lc0<<2, 0]
      BSTOP
    .data
    x: .word %f32(1.5), %f32(2)`,
  );
  const { ask, children, evaluate, move, variable } = await editor();
  await ask("launch", { program, flags: ["--call", "square"] });
  await ask("setBreakpoints", {
    source: { path: program },
    breakpoints: [{ line: 6 }],
  });
  await move("configurationDone");

  const names = await children((await variable("Names")).variablesReference);
  expect(names.map(({ name }) => name).sort()).toEqual(["%x", "xs"]);
  expect((await variable("Names", "xs")).value).toMatch(/^0x\w+ <x>$/);
  const { value, variablesReference } = await variable("Names", "%x");
  expect(value).toBe("{1.5, 2}");
  await ask("setVariable", { variablesReference, name: "[1]", value: "3" });
  expect(await evaluate("%x.fs", "hover")).toBe("{1.5, 3}");
  await expect(
    ask("evaluate", { expression: "vt#1", context: "hover", line: 7 }),
  ).rejects.toThrow("another value");

  await move("stepOut");
  expect(await evaluate("x:f32", "watch")).toBe("{2.25, 9}");
});

it("says what is wrong with a launch", async () => {
  writeFileSync(join(folder, "wrong.s"), "main: frobnicate a0\n");
  const { ask, printed } = await editor();
  const refusals = [
    [{}, "`program` must name"],
    [{ program: kernel, flags: "--lanes 8" }, "`flags` must be a list"],
    [{ program: kernel, flags: ["--lanse"] }, "unknown option '--lanse'"],
    [{ program: kernel, cwd: join(folder, "none") }, "cannot enter"],
    [{ program: "none.s", cwd: folder }, "none.s"],
    [{ program: "wrong.s", cwd: folder }, "frobnicate"],
  ];
  for (const [launch, message] of refusals)
    await expect(ask("launch", launch)).rejects.toThrow(message);
  await expect(ask("stackTrace")).rejects.toThrow("before `launch`");
  expect(printed.stderr).toContain("wrong.s:1:7");
});
