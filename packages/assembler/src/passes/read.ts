/**
 * The one pass over the source.
 *
 * The parser hands over one statement at a time, from the text on top of the
 * input stack. A macro call, a repetition or an include pushes another text,
 * which pauses the first. Lines in a body or in a branch that is not taken are
 * left unparsed, and only their first word is looked at.
 */
import type { Span } from "@linx/diagnostics";
import type {
  CachedStatement,
  DirectiveStatement,
  LineCache,
  Listener,
  MalformedStatement,
  Placeholder,
  Statement,
  VerbatimStatement,
} from "@linx/parser";
import { readAlias } from "../directives/aliases.ts";
import { Call } from "../directives/call.ts";
import { conditionalOpeners } from "../directives/conditionals.ts";
import { startBody } from "../directives/macros.ts";
import { assign } from "../directives/symbols.ts";
import { directives, textDirectives } from "../directives/table.ts";
import { unknownDirective, unsupported } from "../directives/unknown.ts";
import { readCachedInstruction, readInstruction } from "../instructions.ts";
import type { Frame, Recording } from "../macros/input-stack.ts";
import { Refusal } from "../problems.ts";
import { checkFile } from "../sources/files.ts";
import type { Assembly } from "../state/assembly.ts";
import {
  type CachedLine,
  type CachedLines,
  fillPlaceholder,
} from "../state/line-cache.ts";

/** Returns whether all of the source was read, so that no definition is missing. */
export function read(assembly: Assembly): boolean {
  const { inputs, sources, problems } = assembly;
  const reader = new Reader(assembly);

  reader.attempt(() => {
    checkFile(sources.main, problems);
    inputs.push(sources.main);
  });
  while (inputs.top) reader.advance(inputs.top);

  assembly.sharedOpcodes.finish();
  assembly.allowances.abandon();
  return assembly.isWhole;
}

/** In a branch that is not taken, these are still read. */
const branchEnds = new Set([".elseif", ".else", ".endif"]);

/** Reading stops at these, since going on would only give cascading errors. */
const fatalCodes = new Set([
  "limit",
  "file",
  "input",
  "option",
  "preprocessor",
]);

class Reader implements Listener {
  readonly #assembly: Assembly;

  constructor(assembly: Assembly) {
    this.#assembly = assembly;
  }

  advance(frame: Frame): void {
    this.#assembly.frame = frame;
    if (frame.parser.isAtEnd) this.attempt(() => this.#leave(frame));
    else frame.parser.advance(this);
  }

  get isPaused(): boolean {
    return this.#assembly.inputs.top !== this.#assembly.frame;
  }

  wantsVerbatim(word: string, isDefinition: boolean): boolean {
    const { frame, macros } = this.#assembly;
    if (frame.recording) return true;
    if (frame.conditions.isSkipping) return !branchEnds.has(word.toLowerCase());

    const takesText =
      word.startsWith(".") && textDirectives.has(word.toLowerCase());
    return !isDefinition && (takesText || macros.has(word));
  }

  get lineCache(): LineCache | undefined {
    const { frame, cachedLines } = this.#assembly;
    const isSkipping = frame.recording || frame.conditions.isSkipping;
    return isSkipping ? undefined : cachedLines?.table;
  }

  repeat(statement: CachedStatement): boolean {
    const line = (this.#assembly.cachedLines as CachedLines).lineOf(statement);
    if (this.isPaused || !fillPlaceholder(statement, line)) return false;

    this.#begin(statement);
    try {
      readCached(statement, line, this.#assembly);
    } catch (error) {
      this.#report(error);
    }
    this.#end();
    return true;
  }

  visit(statement: Statement): void {
    this.#begin(statement);
    this.attempt(() => readStatement(statement, this.#assembly));
    this.#end();
  }

  #begin(statement: Span): void {
    const assembly = this.#assembly;
    assembly.listing?.begin(statement, assembly.frame.source, assembly.section);
  }

  #end(): void {
    this.#assembly.listing?.end();
    if (this.#assembly.problems.isFull) this.#giveUp();
  }

  attempt(action: () => void): void {
    try {
      action();
    } catch (error) {
      this.#report(error);
    }
  }

  #report(error: unknown): void {
    if (!(error instanceof Refusal)) throw error;
    this.#assembly.problems.add(error.problem);
    if (fatalCodes.has(error.problem.code)) this.#giveUp();
  }

  #giveUp(): void {
    this.#assembly.isWhole = false;
    this.#assembly.inputs.clear();
  }

  #leave({ source, recording, conditions, iterations }: Frame): void {
    const { inputs, problems, listing } = this.#assembly;
    listing?.leave(source);
    inputs.pop();

    const unclosed = recording
      ? {
          code: "directive" as const,
          message: `this \`${recording.opener.name}\` has no \`${recording.closer}\``,
          span: recording.opener,
        }
      : conditions.unclosed();
    if (unclosed) {
      problems.add(unclosed);
      this.#assembly.isWhole = false;
    } else {
      inputs.repeat(iterations);
    }
  }
}

function readCached(
  statement: CachedStatement,
  line: CachedLine,
  assembly: Assembly,
): void {
  if (line.kind === "label") {
    const { value, start, end } = statement.placeholder as Placeholder;
    const name = { kind: "name", name: value as string, start, end } as const;
    assembly.symbols.defineLabel(name, assembly.section.here());
  } else {
    readCachedInstruction(statement, line, assembly);
  }
}

function readStatement(statement: Statement, assembly: Assembly): void {
  const { symbols, section } = assembly;
  switch (statement.kind) {
    case "instruction":
      if (!readAlias(statement, assembly)) readInstruction(statement, assembly);
      break;
    case "directive":
      readDirective(statement, assembly);
      break;
    case "verbatim":
      readVerbatim(statement, assembly);
      break;
    case "label":
      symbols.defineLabel(statement.name, section.here());
      assembly.cachedLines?.addLabel(assembly.frame.source, statement);
      break;
    case "numericLabel":
      symbols.defineNumbered(statement.label, section.here());
      break;
    case "assignment":
      assign(assembly, statement.name, statement.value, true);
      break;
    case "malformed":
      readMalformed(statement, assembly);
      break;
    default:
      statement satisfies never;
  }
}

function readDirective(
  statement: DirectiveStatement,
  assembly: Assembly,
): void {
  const { name } = statement;
  const directive = directives.get(name.name.toLowerCase());
  if (!directive) throw new Refusal(unknownDirective(name, assembly));

  const call = new Call(statement, assembly);
  directive(call, assembly);
  call.end();
}

function readVerbatim(statement: VerbatimStatement, assembly: Assembly): void {
  const { frame, inputs, macros } = assembly;
  const word = statement.name.name.toLowerCase();
  const directive = textDirectives.get(word);

  if (frame.recording) record(statement, frame.recording, frame);
  else if (frame.conditions.isSkipping) {
    if (conditionalOpeners.has(word)) frame.conditions.open(statement.name);
  } else if (directive) directive(statement, assembly);
  else inputs.push(macros.expand(statement));
}

function record(
  { name, lexemes }: VerbatimStatement,
  recording: Recording,
  frame: Frame,
): void {
  const word = name.name.toLowerCase();
  if (recording.openers.includes(word)) recording.depth++;
  if (word !== recording.closer || --recording.depth > 0) return;

  frame.recording = undefined;
  const [extra] = lexemes;
  if (extra) {
    const message = `too many arguments for \`${name.name}\``;
    throw new Refusal({ code: "directive", message, span: extra });
  }
  recording.use?.({ start: recording.start, end: name.start });
}

/** Skips the body or branch that the statement would have opened, to avoid cascading errors. */
function readMalformed(
  statement: MalformedStatement,
  assembly: Assembly,
): void {
  const { name, problem } = statement;
  if (!name) throw new Refusal(problem);

  const word = name.name.toLowerCase();
  if (conditionalOpeners.has(word)) assembly.frame.conditions.open(name);
  if (word === ".rept" || word === ".rep")
    startBody({ ...statement, name }, assembly);
  throw new Refusal(unsupported(name) ?? problem);
}
