/** What may be written at a place: at the start of a statement, only what its block admits. */

import { directiveNames, directiveSummary } from "@linx/assembler";
import type { Block } from "@linx/blocks";
import { lastAtOrBefore, type Span } from "@linx/diagnostics";
import { explain, type Mnemonic, mnemonicsOf } from "@linx/explain";
import { blockKinds, type DialectName } from "@linx/isa";
import type { Analysis } from "./analysis.ts";
import { blockNamingBody } from "./code.ts";
import { type Definition, isLabel, type Statement } from "./definitions.ts";
import { textOf } from "./hover.ts";

export interface Suggestion {
  readonly text: string;
  readonly kind: Definition["kind"] | "mnemonic" | "directive" | "operand";
  readonly detail?: string;
}

export interface Completion {
  /** What a suggestion replaces. */
  readonly span: Span;
  readonly suggestions: readonly Suggestion[];
}

export function completionAt(analysis: Analysis, offset: number): Completion {
  const { file, words } = analysis;
  const [{ statements }] = words.scans;
  const { column } = file.locate({ start: offset, end: offset });
  const line = file.text.slice(offset - column + 1, offset);
  const start = offset - wordEnding(line).length;
  const typed = file.text.slice(start, offset);
  const span = { start, end: offset };

  const last = statements[lastAtOrBefore(statements, start - 1, startOf)];
  const gap = file.text.slice(Math.min(last?.end ?? 0, start), start);
  const isInString = last?.rest.some(
    (each) => each.text[0] === '"' && each.start < offset && offset <= each.end,
  );
  if (isInString || endsInComment(gap)) return { span, suggestions: [] };

  const isOperand = last && !isLabel(last) && !/[\r\n;]/.test(gap);
  const all = isOperand
    ? operandsAt(analysis, last, start, typed)
    : headsAt(analysis, start, typed);
  const byText = new Map(all.toReversed().map((each) => [each.text, each]));
  return { span, suggestions: [...byText.values()].reverse() };
}

/** The manual's entry for a suggested mnemonic, in Markdown. */
export function documentationOf(name: string, dialect: DialectName): string {
  return explain(name, dialect).map(textOf).join("\n\n");
}

const startOf = ({ start }: Span): number => start;

/** The name that a line ends in. A `#` is part of one only after a letter. */
function wordEnding(line: string): string {
  return /(?:[a-z]+#)?[\w.$]*$/i.exec(line.slice(-200))?.[0] ?? "";
}

function endsInComment(gap: string): boolean {
  const closed = /\/\*[\s\S]*?\*\/|(?:#|\/\/).*[\r\n]/g;
  return /[#/]/.test(gap.replace(closed, ""));
}

function headsAt(
  analysis: Analysis,
  offset: number,
  typed: string,
): Suggestion[] {
  const macros = definedIn(analysis, ({ kind }) => kind === "macro");
  if (typed.startsWith(".")) {
    const kind = "directive";
    return [
      ...directiveNames.map(
        (text) =>
          ({ text, kind, detail: directiveSummary(text)?.does }) as const,
      ),
      ...macros,
    ];
  }

  // Suffixes are many, so they are offered once their stem is written.
  const mnemonics = mnemonicsOf(analysis.isa)
    .filter(admittedAt(analysis, offset))
    .map(({ name, stem, summary }): Suggestion => {
      const hasStem = typed.toLowerCase().startsWith(stem.toLowerCase());
      const isLocal = name === `${stem}.local`;
      const text = hasStem || isLocal ? name : stem;
      return { text, kind: "mnemonic", detail: summary };
    });
  return [...mnemonics, ...macros];
}

const separatedKinds = Object.values(blockKinds)
  .filter(({ model }) => model === "lanes")
  .map(({ name }) => name);

type Admission = (mnemonic: Mnemonic) => boolean;

function admittedAt(analysis: Analysis, offset: number): Admission {
  const { code, file, words } = analysis;
  const [{ definitions }] = words.scans;
  const isInMacro = definitions.some(
    ({ kind, extent }) =>
      kind === "macro" && extent.start < offset && offset < extent.end,
  );
  if (!code || isInMacro) return () => true;

  const line = file.lineAt(offset);
  const label = definitions[lastAtOrBefore(definitions, offset, nameStart)];
  const isAfterLabel =
    label !== undefined &&
    file.lineAt(label.name.start) > (code.around(line).before?.line ?? 0);

  // A body that is still empty is known only by the headers that name its label.
  const headers = isAfterLabel ? headersNaming(analysis, label) : [];
  if (headers.length > 0) return admittedInBodyOf(headers);

  // After a separated header, a label starts a body.
  let host = code.enclosingSite(line);
  const isSeparated = host?.block?.kind.model === "lanes";
  if (isSeparated && isAfterLabel) host = code.bodySiteAfter(line);
  if (!host) return () => true;

  const { block, instruction } = host;
  // An empty body's BSTOP is decoded as the end of its header's block.
  if (!block || instruction === block.stop)
    return admittedInBodyOf(code.headersOf(host));

  const isInHeader = !("class" in instruction.form.role);
  return ({ places: { relation, blocks, branches } }) => {
    if (relation === "begins") return true;
    if (!blocks.includes(block.kind.name)) return false;
    if (relation === "describes") return isInHeader;
    if (relation === "ends") return true;
    return (
      !isSeparated && (branches?.some((at) => at === block.branch) ?? true)
    );
  };
}

function admittedInBodyOf(headers: readonly Block[]): Admission {
  return ({ places: { relation, blocks } }) =>
    (relation === "stands in" || relation === "ends") &&
    separatedKinds.some((kind) => blocks.includes(kind)) &&
    headers.every(({ kind }) => blocks.includes(kind.name));
}

function headersNaming(
  { code, words }: Analysis,
  { kind, name }: Definition,
): Block[] {
  const key = kind === "label" ? words.at(name.start)?.key : undefined;
  return (key ? words.named(key) : [])
    .flatMap(
      ({ file, statement }) => code?.sitesOf(file.locate(statement)) ?? [],
    )
    .flatMap((site) => blockNamingBody(site) ?? []);
}

const nameStart = ({ name }: Definition): number => name.start;

function operandsAt(
  analysis: Analysis,
  statement: Statement,
  offset: number,
  typed: string,
): Suggestion[] {
  const before = statement.rest.findLast(({ end }) => end <= offset)?.text;
  if (before === "\\") {
    return definedIn(
      analysis,
      ({ kind, extent }) =>
        kind === "parameter" && extent.start < offset && offset <= extent.end,
    );
  }

  const { inputs, outputs } = analysis.words.vocabularyOf(statement);
  const stem = typed.toLowerCase().replace(/\..*/, "");
  const words = [...new Set(before === "->" ? outputs : inputs)]
    .flatMap((spelling) => spelling.entries())
    .map(([word]): Suggestion => {
      const [ownStem = ""] = word.split(".", 1);
      const text = ownStem.toLowerCase() === stem ? word : ownStem;
      return { text, kind: "operand" };
    })
    .filter(({ text }) => text !== "");
  if (before === "->") return words;

  const isSymbol = ({ kind, name }: Definition): boolean =>
    name.kind === "name" && (kind === "label" || kind === "constant");
  return [...words, ...definedIn(analysis, isSymbol)];
}

function definedIn(
  { words }: Analysis,
  isWanted: (definition: Definition) => boolean,
): Suggestion[] {
  return words.scans
    .flatMap(({ definitions }) => definitions.filter(isWanted))
    .map(({ kind, name }) => ({ text: name.text, kind }));
}
