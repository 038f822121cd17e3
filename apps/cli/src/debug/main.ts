/** `linx debug`: builds the program, and then takes commands from scripts, and from a terminal or a pipe. */

import { createInterface } from "node:readline";
import { isatty } from "node:tty";
import { Refusal } from "@linx/debugger";
import type { Diagnostic } from "@linx/toolchain";
import { debug } from "@linx/toolchain/debug";
import { FileError, readBytes } from "../host/files.ts";
import { statuses, statusOf } from "../host/statuses.ts";
import { Reporter, write } from "../host/terminal.ts";
import { execute } from "./commands.ts";
import { Context } from "./context.ts";
import { type ProgramFlags, programOptionsOf } from "./options.ts";
import { Prompt } from "./prompt.ts";

/** A file of commands, or one command. */
export type Script = { readonly path: string } | { readonly text: string };

interface DebugFlags extends ProgramFlags {
  /** Those of `-x` and `-ex`, in the order given. */
  readonly command?: readonly Script[];
  readonly batch?: boolean;
}

interface ScriptLine {
  readonly text: string;
  /** `file:line`, for a message. */
  readonly place: string;
}

export async function debugFiles(
  paths: readonly string[],
  guestArguments: readonly string[],
  flags: DebugFlags,
): Promise<number> {
  try {
    const script = linesOf(flags.command ?? []);
    const prompt = !flags.batch && isatty(0) ? new Prompt() : undefined;
    const context = build(paths, guestArguments, flags, prompt);
    if (typeof context === "number") return context;

    prompt?.listen();
    await runScript(context, script);
    if (context.status === undefined && prompt) await interact(context, prompt);
    else if (context.status === undefined && !flags.batch)
      await runScript(context, pipedLines());
    return context.status ?? statuses.success;
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    new Reporter().report(error.diagnostic);
    return statuses.badInput;
  }
}

/** Gives the exit status if there is nothing to debug. */
function build(
  paths: readonly string[],
  guestArguments: readonly string[],
  flags: DebugFlags,
  prompt: Prompt | undefined,
): Context | number {
  const reporter = new Reporter();
  const diagnostics: Diagnostic[] = [];
  const debugged = debug({
    ...programOptionsOf(paths, guestArguments, flags),
    isInterrupted: prompt?.isInterrupted,
    onOutput: write,
    onDiagnostic(diagnostic) {
      diagnostics.push(diagnostic);
      reporter.report(diagnostic);
    },
  });

  reporter.finish();
  return debugged
    ? new Context(debugged, flags.call, prompt !== undefined)
    : statusOf(diagnostics);
}

function linesOf(scripts: readonly Script[]): ScriptLine[] {
  const given = scripts.filter((script) => "text" in script);
  return scripts.flatMap((script) => {
    if ("text" in script)
      return { text: script.text, place: `-ex:${given.indexOf(script) + 1}` };

    const lines = new TextDecoder().decode(readBytes(script.path)).split("\n");
    return lines.map((text, at) => ({
      text,
      place: `${script.path}:${at + 1}`,
    }));
  });
}

async function* pipedLines(): AsyncGenerator<ScriptLine> {
  const pipe = createInterface({ input: process.stdin, crlfDelay: Infinity });
  let number = 0;
  try {
    for await (const text of pipe) yield { text, place: `<stdin>:${++number}` };
  } finally {
    process.stdin.destroy();
  }
}

async function runScript(
  context: Context,
  lines: Iterable<ScriptLine> | AsyncIterable<ScriptLine>,
): Promise<void> {
  for await (const { text, place } of lines) {
    if ((await attempt(context, text, `${place}: `)) === undefined)
      context.status = statuses.badInput;
    if (context.status !== undefined) return;
  }
  if (!context.typing) return;

  write("stderr", "error: `commands` has no `end`\n");
  context.status = statuses.badInput;
}

async function interact(context: Context, prompt: Prompt): Promise<void> {
  write(
    "stdout",
    "The program stands at its first instruction. `help` lists the commands.\n",
  );
  let repeated = "";
  for await (const line of prompt.lines(() =>
    context.typing ? "> " : "(linx) ",
  )) {
    repeated = (await attempt(context, line.trim() || repeated, "")) ?? "";
    if (context.status !== undefined) return;
  }
}

/** Returns the command that an empty line would repeat, or undefined after an error. */
async function attempt(
  context: Context,
  text: string,
  place: string,
): Promise<string | undefined> {
  const line = text.trim();
  if (line === "" || line.startsWith("#")) return "";

  try {
    return await execute(context, line);
  } catch (error) {
    if (!(error instanceof Refusal || error instanceof FileError)) throw error;
    write("stderr", `${place}error: ${error.message}\n`);
    return undefined;
  }
}
