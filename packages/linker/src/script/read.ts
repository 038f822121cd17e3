/** Parses the scripts, and finds what the link must know of them before it has any section. */
import type { Diagnostic, SourceFile } from "@linx/diagnostics";
import { parseScript, ScriptError, type script } from "@linx/parser";
import { isGlob } from "./glob.ts";

export type Statement = Exclude<
  script.Command,
  script.Directive | script.Sections
>;

export interface Script {
  /** In order, with those of each SECTIONS in its place. */
  readonly statements: Statement[];
  /** Whether SECTIONS, MEMORY or PHDRS takes the place of the default layout. */
  hasLayout: boolean;
  entry?: string;
  /** The symbols that it assigns, PROVIDE aside. */
  readonly defines: Set<string>;
  /** Those of them whose new value does not depend on a file's. */
  readonly overrules: Set<string>;
  /** The symbols that its expressions read. */
  readonly uses: Set<string>;
  /** Those of them that it reads without first asking `DEFINED`. */
  readonly needs: Set<string>;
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
    overrules: new Set(),
    uses: new Set(),
    needs: new Set(),
    diagnostics: [],
  };

  for (const source of sources) {
    const parsed = parseScript(source);
    if ("problem" in parsed) result.diagnostics.push(parsed.problem);
    else for (const command of parsed.commands) add(result, command, false);
  }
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
    case "directive":
      obey(into, command);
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
    case "segments":
      into.hasLayout = true;
      for (const { flags } of command.segments) noteUses(into, flags);
      break;
    case "output":
      noteUses(into, command.address, command.loadAddress, command.alignment);
      for (const item of command.contents) noteStatement(into, item);
      break;
    case "assignment":
    case "assertion":
      if (!isInSections && command.kind === "assignment")
        refuseDot(into, command);
      noteStatement(into, command);
      break;
  }
  into.statements.push(command);
}

function obey(into: Script, { name, words }: script.Directive): void {
  // Of three formats, the first is the default.
  const [{ text, place }] = words as [script.ScriptWord];
  const expect = (pattern: RegExp, message: string): void => {
    if (pattern.test(text)) return;
    into.diagnostics.push(new ScriptError("script", message, place).diagnostic);
  };

  switch (name) {
    case "ENTRY":
      into.entry = text;
      break;
    case "EXTERN":
      for (const { text } of words) {
        into.uses.add(text);
        into.needs.add(text);
      }
      break;
    case "OUTPUT_ARCH":
      expect(
        /^linx(?!32)/i,
        `the script is for \`${text}\`, and not for \`linx\``,
      );
      break;
    case "OUTPUT_FORMAT":
      expect(
        /^elf64-(?:little)?linx/i,
        `a script's format must be \`elf64-linx\`, not \`${text}\`; \`--oformat\` chooses another`,
      );
      break;
    case "SEARCH_DIR":
      // Whoever finds the libraries reads this, before the link.
      break;
  }
}

function noteStatement(
  into: Script,
  statement: script.Output["contents"][number],
): void {
  if (statement.kind === "selection") return;
  noteUses(into, "value" in statement ? statement.value : statement.condition);
  if (statement.kind !== "assignment" || statement.isProvided) return;

  const { text } = statement.target;
  if (!into.defines.has(text) && !namesIn(statement.value).includes(text))
    into.overrules.add(text);
  into.defines.add(text);
}

function noteUses(
  into: Script,
  ...expressions: (script.Expression | undefined)[]
): void {
  for (const expression of expressions) {
    const tested = termsOf(expression).flatMap((term) =>
      term.kind === "property" && term.property === "DEFINED" ? term.owner : [],
    );
    for (const name of namesIn(expression)) {
      if (name === dot) continue;
      into.uses.add(name);
      if (!tested.includes(name)) into.needs.add(name);
    }
  }
}

function termsOf(
  expression: script.Expression | undefined,
  terms: script.Expression[] = [],
): script.Expression[] {
  if (expression) terms.push(expression);
  if (expression && "operands" in expression)
    for (const operand of expression.operands) termsOf(operand, terms);
  return terms;
}

/** `ALIGN(8)` reads `.`. */
function namesIn(expression: script.Expression | undefined): string[] {
  return termsOf(expression).flatMap((term) => {
    if (term.kind === "symbol") return term.name;
    const alignsDot =
      term.kind === "call" && term.name === "ALIGN" && !term.operands[1];
    return alignsDot ? dot : [];
  });
}

function refuseDot(into: Script, { target, value }: script.Assignment): void {
  if (target.text !== dot && !namesIn(value).includes(dot)) return;

  const message = "`.` has a value only within `SECTIONS`";
  into.diagnostics.push(
    new ScriptError("script", message, target.place).diagnostic,
  );
}
