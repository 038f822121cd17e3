/** Parses the scripts, and finds what the link must know of them before it has any section. */
import type { Diagnostic, SourceFile } from "@linx/diagnostics";
import { parseScript, ScriptError, type script } from "@linx/parser";
import { isGlob } from "./glob.ts";

export type Statement = script.Memory | script.Assignment | script.Output;

export interface Script {
  /** In order, with those of each SECTIONS in its place. */
  readonly statements: Statement[];
  /** Whether SECTIONS or MEMORY takes the place of the default layout. */
  hasLayout: boolean;
  entry?: string;
  /** The symbols that it assigns, PROVIDE aside. */
  readonly defines: Set<string>;
  /** The symbols that its expressions read. */
  readonly uses: Set<string>;
  readonly diagnostics: Diagnostic[];
}

export const dot = ".";

/** Each of these is tried on every section. */
const maxGlobs = 2000;
const maxRegions = 256;

export function readScripts(sources: readonly SourceFile[]): Script {
  const result: Script = {
    statements: [],
    hasLayout: false,
    defines: new Set(),
    uses: new Set(),
    diagnostics: [],
  };

  for (const source of sources) {
    const parsed = parseScript(source);
    if ("problem" in parsed) result.diagnostics.push(parsed.problem);
    else for (const command of parsed.commands) add(result, command, false);
  }
  result.uses.delete(dot);
  result.diagnostics.push(...checkLimits(result.statements));
  return result;
}

function checkLimits(statements: readonly Statement[]): Diagnostic[] {
  const regions = statements
    .flatMap((each) => (each.kind === "memory" ? each.regions : []))
    .map(({ name }) => name.place);
  const globs = statements
    .flatMap((each) => (each.kind === "output" ? each.contents : []))
    .filter((item) => item.kind === "selection")
    .flatMap(({ file, patterns }) =>
      patterns.filter(({ glob }) => isGlob(glob)).map(() => file.place),
    );

  const refuse = (
    places: script.Place[],
    limit: number,
    what: string,
  ): Diagnostic | [] => {
    const message = `a script may have at most ${limit} ${what}`;
    const place = places[limit];
    return place ? new ScriptError("limit", message, place).diagnostic : [];
  };
  return [
    refuse(regions, maxRegions, "memory regions"),
    refuse(globs, maxGlobs, "section patterns with wildcards"),
  ].flat();
}

function add(
  into: Script,
  command: script.Command,
  isInSections: boolean,
): void {
  switch (command.kind) {
    case "entry":
      into.entry = command.symbol.text;
      return;
    case "sections":
      into.hasLayout = true;
      for (const inner of command.commands) add(into, inner, true);
      return;
    case "memory":
      into.hasLayout = true;
      for (const { origin, length } of command.regions)
        noteUses(into, origin, length);
      break;
    case "output":
      noteUses(into, command.address, command.alignment);
      for (const item of command.contents) {
        if (item.kind === "assignment") noteAssignment(into, item);
      }
      break;
    case "assignment":
      if (!isInSections) refuseDot(into, command);
      noteAssignment(into, command);
      break;
  }
  into.statements.push(command);
}

function noteAssignment(
  into: Script,
  { target, value, isProvided }: script.Assignment,
): void {
  if (!isProvided) into.defines.add(target.text);
  noteUses(into, value);
}

function noteUses(
  into: Script,
  ...expressions: (script.Expression | undefined)[]
): void {
  for (const name of expressions.flatMap(namesIn)) into.uses.add(name);
}

function namesIn(expression: script.Expression | undefined): string[] {
  if (expression?.kind === "symbol") return [expression.name];
  return expression && "operands" in expression
    ? expression.operands.flatMap(namesIn)
    : [];
}

function refuseDot(into: Script, { target, value }: script.Assignment): void {
  if (target.text !== dot && !namesIn(value).includes(dot)) return;

  const message = "`.` has a value only within `SECTIONS`";
  into.diagnostics.push(
    new ScriptError("script", message, target.place).diagnostic,
  );
}
