/** The debugger's commands, by gdb's names where it has them. */

import { refuse } from "@linx/debugger";
import { aligned } from "@linx/diagnostics";
import { write } from "../host/terminal.ts";
import type { Action, Context } from "./context.ts";
import { addDisplay, listDisplays, removeDisplays } from "./display.ts";
import { examine, printValue, saveValue, setValue } from "./examine.ts";
import { helpTopics } from "./help-topics.ts";
import {
  selectLane,
  showBarg,
  showFormals,
  showLanes,
  showQueues,
  showRegisters,
  showTiles,
} from "./info.ts";
import { backtrace, disassemble, list, showFrame } from "./listing.ts";
import {
  backward,
  finish,
  forward,
  run,
  showStop,
  start,
  until,
} from "./motion.ts";
import {
  addBreakpoint,
  addWatchpoint,
  beginCommands,
  changeCondition,
  deletePoints,
  enablePoints,
  ignoreHits,
  listPoints,
} from "./points.ts";

/** The usage is the name, its short forms after `|`, and then what it takes. */
type Row = readonly [usage: string, summary: string, action: Action];

interface Command {
  readonly name: string;
  readonly aliases: readonly string[];
  readonly parameters: string;
  readonly summary: string;
  readonly action: Action;
}

// biome-ignore format: a table
const starting = commandsOf([
  ["run|r",  "Run from the start", run],
  ["start",  "Run from the start to main", start],
  ["starti", "Go to the first instruction of a new run", (c) => showStop(c, c.debugger.restart())],
]);

// biome-ignore format: a table
const moving = commandsOf([
  ["continue|c",                "Run on", forward((d) => d.resume())],
  ["step|s [N]",                "Run a line, into calls and bodies", forward((d) => d.step("line"))],
  ["next|n [N]",                "Run a line, over calls and bodies", forward((d) => d.stepOver("line"))],
  ["stepi|si [N]",              "Run an instruction", forward((d) => d.step("instruction"))],
  ["nexti|ni [N]",              "Run an instruction, over calls and bodies", forward((d) => d.stepOver("instruction"))],
  ["stepgroup|sg [N]",          "Run to the start of the next group or block", forward((d) => d.step("group"))],
  ["stepblock|sb [N]",          "Run to the start of the next block", forward((d) => d.step("block"))],
  ["finish|fin",                "Run until the function returns, or the body's block ends", finish],
  ["until|u [LOCATION]",        "Run to there, or out of this loop, but no further than `finish`", until],
  ["reverse-continue|rc",       "Go back to the last breakpoint or watched access", (c) => showStop(c, c.debugger.resumeBackward())],
  ["reverse-step|rs [N]",       "Go back a line", backward("line")],
  ["reverse-stepi|rsi [N]",     "Go back an instruction", backward("instruction")],
  ["reverse-stepgroup|rsg [N]", "Go back to the last start of a group or block", backward("group")],
  ["reverse-stepblock|rsb [N]", "Go back to the last start of a block", backward("block")],
]);

// biome-ignore format: a table
const stopping = commandsOf([
  ["break|b|br [LOCATION] [if CONDITION]", "Stop there", (c, text) => addBreakpoint(c, text, false)],
  ["tbreak [LOCATION] [if CONDITION]",     "Stop there once", (c, text) => addBreakpoint(c, text, true)],
  ["watch MEMORY [if CONDITION]",          "Stop when it changes", (c, text) => addWatchpoint(c, text, "change")],
  ["rwatch MEMORY [if CONDITION]",         "Stop when it is read", (c, text) => addWatchpoint(c, text, "read")],
  ["awatch MEMORY [if CONDITION]",         "Stop when it is read or written", (c, text) => addWatchpoint(c, text, "access")],
  ["condition NUMBER [CONDITION]",         "Change or remove a condition", changeCondition],
  ["ignore NUMBER COUNT",                  "Run past its next hits", ignoreHits],
  ["commands [NUMBER...]",                 "Give these, or the last, the lines up to `end` to run at each stop", beginCommands],
  ["delete|d [NUMBER...]",                 "Remove these, or all", deletePoints],
  ["disable|dis|disa [NUMBER...]",         "Switch these off, or all", (c, text) => enablePoints(c, text, false)],
  ["enable [NUMBER...]",                   "Switch these on, or all", (c, text) => enablePoints(c, text, true)],
]);

// biome-ignore format: a table
const looking = commandsOf([
  ["print|p [/FORMAT] EXPRESSION",          "Print a number, a vector, an array or a tile", printValue],
  ["x [/COUNT FORMAT SIZE] [ADDRESS]",      "Print memory, as in x/8fw or x/4i", examine],
  ["display [/FORMAT] [EXPRESSION]",        "Print it at each stop", addDisplay],
  ["undisplay [NUMBER...]",                 "Stop printing these, or all", removeDisplays],
  ["set PLACE = EXPRESSION",                "Change a register, a lane, elements of a tile, or memory", setValue],
  ["save FILE.npy EXPRESSION",              "Write a value to a NumPy file", saveValue],
  ["lane [N]",                              "Select a lane, and print its registers in hex, as integers and as floats", selectLane],
  ["info|i SUBJECT",                        "Print a part of the machine", (c, text) => dispatch(c, subjects, text, "subject")],
  ["frame|f",                               "Print where the program is", (c) => showFrame(c)],
  ["backtrace|bt|where",                    "Print the calls that led here", backtrace],
  ["list|l [LOCATION[, LINE]]",             "Print source", list],
  ["disassemble|disas [ADDRESS[, END]]",    "Print the instructions between two labels", disassemble],
  ["echo [TEXT]",                           "Print text, in which \\n ends a line", (_, text) => write("stdout", text.replaceAll("\\n", "\n"))],
  ["help|h [NAME]",                         "Explain a command, `expressions` or `locations`", help],
  ["quit|q|exit [STATUS]",                  "Leave", quit],
]);

// biome-ignore format: a table
const subjects = commandsOf([
  ["registers|r [NAME...]",     "The GGPRs, or the registers named", showRegisters],
  ["barg",                      "The block's arguments and bindings", showBarg],
  ["queues",                    "The T and U queues, and in a body the vectors", showQueues],
  ["lanes",                     "The group, and its mask", showLanes],
  ["formals",                   "The bounds, registers and tiles that the body was given", showFormals],
  ["tiles",                     "The live tiles of each hand, and ACC", showTiles],
  ["display",                   "What is printed at each stop", listDisplays],
  ["breakpoints|b|watchpoints", "Breakpoints and watchpoints", listPoints],
]);

const sections = {
  Starting: starting,
  Moving: moving,
  Stopping: stopping,
  Looking: looking,
};
const commands = Object.values(sections).flat();

function commandsOf(rows: readonly Row[]): Command[] {
  return rows.map(([usage, summary, action]) => {
    const [names = "", ...parameters] = usage.split(" ");
    const [name = "", ...aliases] = names.split("|");
    return { name, aliases, parameters: parameters.join(" "), summary, action };
  });
}

/** Runs one command, and returns the command that an empty line should repeat. */
export async function execute(context: Context, line: string): Promise<string> {
  if (context.typing) return takeLine(context, context.typing, line);

  context.pending = [];
  const command = await dispatch(context, commands, line, "command");
  await runPending(context);
  if (command.name === "x" || command.name === "list") return command.name;
  return moving.includes(command) ? line : "";
}

function takeLine(
  context: Context,
  { numbers, lines }: NonNullable<Context["typing"]>,
  line: string,
): string {
  if (line !== "end") {
    if (find(commands, splitCommand(line).word, "command").name === "commands")
      refuse("`commands` cannot be among the commands of a stop");
    lines.push(line);
  } else {
    for (const number of numbers) context.commands.set(number, lines);
    context.typing = undefined;
  }
  return "";
}

/** A command that moves the program replaces those that are left with those of the next stop. */
async function runPending(context: Context): Promise<void> {
  while (context.pending.length > 0 && context.status === undefined)
    await dispatch(context, commands, context.pending.shift() ?? "", "command");
}

function splitCommand(line: string): { word: string; text: string } {
  const [, word = "", text = ""] = /^([\w-]+|\S*)\s*(.*)$/s.exec(line) ?? [];
  return { word, text };
}

export function completionsOf(line: string): string[] {
  const names = [
    ...commands.map(({ name }) => name),
    ...subjects.map(({ name }) => `info ${name}`),
  ];
  return names.filter((name) => name.startsWith(line));
}

async function dispatch(
  context: Context,
  among: readonly Command[],
  line: string,
  sort: string,
): Promise<Command> {
  const { word, text } = splitCommand(line);
  const command = find(among, word, sort);
  if (text && !command.parameters)
    refuse(`\`${command.name}\` takes nothing, and was given \`${text}\``);

  await command.action(context, text);
  return command;
}

/** Finds a command by its name, an alias or a unique prefix. */
function find(among: readonly Command[], word: string, sort: string): Command {
  const namesOf = (some: readonly Command[]): string =>
    some.map(({ name }) => name).join(", ");
  const exact = among.find(
    ({ name, aliases }) => name === word || aliases.includes(word),
  );
  if (exact) return exact;

  const candidates = among.filter(({ name }) => name.startsWith(word));
  const [sole, other] = candidates;
  if (other)
    refuse(
      `${word ? `\`${word}\`` : `the ${sort}`} may be ${namesOf(candidates)}`,
    );
  return (
    sole ??
    refuse(
      `there is no ${sort} \`${word}\`: ${among === commands ? "`help` lists them" : `try ${namesOf(among)}`}`,
    )
  );
}

function help(context: Context, text: string): void {
  const linesOf = (some: readonly Command[], prefix = ""): string[] =>
    aligned(
      some.map(({ name, aliases: [alias], parameters, summary }) => [
        `  ${prefix}${name} ${parameters}`,
        alias ?? "",
        summary,
      ]),
    );

  const topic = helpTopics.get(text);
  if (topic) {
    context.print(topic);
  } else if (text) {
    const command = find(commands, text.split(/\s/)[0] ?? "", "command");
    context.print(
      ...(command.name === "info"
        ? linesOf(subjects, "info ")
        : linesOf([command])),
    );
  } else {
    for (const [title, some] of Object.entries(sections))
      context.print(`${title}:`, ...linesOf(some));
    context.print("Subjects:", ...linesOf(subjects, "info "));
  }
}

function quit(context: Context, text: string): void {
  if (!/^\d*$/.test(text) || Number(text) > 255)
    refuse(`a status is a number from 0 to 255, not \`${text}\``);
  context.status = Number(text);
}
