/** What there is to say of the word under the pointer, in Markdown. */
import type { SourceLocation, Span } from "@linx/diagnostics";
import { type Explanation, explain, explanationText } from "@linx/explain";
import { either } from "@linx/isa";
import type { Analysis } from "./analysis.ts";
import type { Site } from "./code.ts";
import { type Encoder, encoderOf } from "./encoding.ts";
import { bindingsOf } from "./formals.ts";
import { fenced, meaningOf } from "./meanings.ts";
import { placesDefining } from "./navigation.ts";
import type { UnknownOrigin } from "./producers.ts";
import { originsOf } from "./registers.ts";
import { registersOf, type SourceWord, stemOf } from "./words.ts";

export interface Hover {
  readonly span: Span;
  readonly markdown: string;
}

/** Of producers, headers or instructions. */
const maxListed = 12;

const unknownOriginTexts: Readonly<Record<UnknownOrigin, string>> = {
  start: "On a path from the start of the program, nothing has made it.",
  group: "On a path from the start of the body, nothing has made it.",
  caller: "It may come from a caller of this function.",
  resumption: "It may come from a call, or from other code out of sight.",
  jump: "A jump to a computed address may also land on the way, with another value.",
  error: "A line with an error hides where it may come from.",
};

/** `encode` is for a caller that has linked the program, and so knows its final bytes. */
export function hoverAt(
  analysis: Analysis,
  offset: number,
  encode?: Encoder,
): Hover | undefined {
  const word = analysis.words.at(offset);
  const paragraphs = word ? paragraphsOn(analysis, word, encode) : [];
  return word && paragraphs.length > 0
    ? { span: word, markdown: paragraphs.join("\n\n") }
    : undefined;
}

function paragraphsOn(
  analysis: Analysis,
  word: SourceWord,
  encode?: Encoder,
): string[] {
  if (word.role === "mnemonic") return onInstruction(analysis, word, encode);

  const meaning = meaningOf(analysis.words, word);
  if (word.role === "register")
    return [
      ...meaning,
      ...(word.uses ? onName(analysis, word) : onOrigins(analysis, word)),
      ...onBindings(analysis, word),
    ];
  if (word.role === "directive") return meaning;
  if (word.statement.head.text.toLowerCase() === ".allow")
    return explain(word.text, analysis.isa.dialect.name).map(textOf);
  if (word.role === "keyword")
    return [
      ...meaning,
      ...explain(word.text, analysis.isa.dialect.name)
        .filter(({ kind }) => kind === "tile operation")
        .map(textOf),
    ];

  const definitions = placesDefining(analysis, word).map((place) =>
    quote(analysis, place),
  );
  return definitions.length > 0 ? [listing(definitions)] : meaning;
}

function onInstruction(
  { code, file, isa }: Analysis,
  word: SourceWord,
  encode = code && encoderOf(code.image),
): string[] {
  const sites = code?.sitesOf(file.locate(word.statement)) ?? [];
  const encodings = encode ? sites.map((site) => encodingOf(site, encode)) : [];
  const explanations = explain(word.text, isa.dialect.name)
    .filter(({ kind }) => kind === "instruction" || kind === "tile operation")
    .map((explanation) => textOf(narrowed(explanation, sites)));
  return encodings.length > 0
    ? [listing([...new Set(encodings)]), ...explanations]
    : explanations;
}

/** Its bytes in the order of memory, and what they decode to. */
function encodingOf({ instruction }: Site, encode: Encoder): string {
  const { mnemonic } = instruction.form;
  const { bytes, text = `${mnemonic}, which the linker completes` } =
    encode(instruction);
  const digits = bytes.map((byte) => byte.toString(16).padStart(2, "0"));
  return `${digits.join(" ").padEnd(11)}  ${text}`;
}

/** Keeps only the forms that the statement was assembled to, if there are any. */
function narrowed(all: Explanation, sites: readonly Site[]): Explanation {
  if (all.kind !== "instruction") return all;
  const forms = all.forms.filter(({ summary, size }) =>
    sites.some(
      ({ instruction: { form } }) =>
        form.summary === summary && form.layout.size === size,
    ),
  );
  return forms.length > 0 ? { ...all, forms } : all;
}

function onName(analysis: Analysis, word: SourceWord): string[] {
  const [name] = /^[^.]*(\.old\b)?/.exec(word.text) ?? [];
  const registers = registersOf(word)
    .slice(0, maxListed)
    .map((register) => `\`${register}\``);
  const lines = placesDefining(analysis, word).map((at) => quote(analysis, at));
  return [
    `\`${name}\` is ${either(registers)} here, and comes from:`,
    listing(lines),
  ];
}

function onOrigins(analysis: Analysis, word: SourceWord): string[] {
  const origins = originsOf(analysis, word);
  if (!origins) return [];

  const lines = [
    ...new Set(origins.producers.map((at) => quote(analysis, at))),
  ];
  const which = lines.length > 1 ? " one of these, by the path taken" : "";
  return [
    ...(lines.length > 0
      ? [`\`${word.text}\` comes from${which}:`, listing(lines)]
      : []),
    ...Array.from(origins.gaps, (gap) => unknownOriginTexts[gap]),
  ];
}

function onBindings(analysis: Analysis, word: SourceWord): string[] {
  const name = stemOf(word);
  const lines = bindingsOf(analysis, word).map(
    ({ actual, header, descriptor }) =>
      `${name} ${actual ? `= ${actual}` : "is unbound"}  at ${quote(analysis, descriptor ?? header)}`,
  );
  return lines.length > 0 ? [listing(lines)] : [];
}

/** `12: addi a0, 1, ->t`, with the file if it is another, and the line of the call if it is in a macro. */
function quote({ file: main }: Analysis, place: SourceLocation): string {
  const whereIs = ({ file, line }: SourceLocation): string =>
    file === main.name ? `${line}` : `${file.replace(/.*[\\/]/, "")}:${line}`;
  const root = place.chain?.at(-1)?.location;
  const via = root ? ` (from ${whereIs(root)})` : "";
  return `${whereIs(place)}${via}: ${place.excerpt.trim().replace(/\s+/g, " ")}`;
}

function listing(lines: readonly string[]): string {
  const shown = lines.slice(0, maxListed);
  if (lines.length > maxListed)
    shown.push(`and ${lines.length - maxListed} more`);
  return fenced(shown.join("\n"));
}

export function textOf(explanation: Explanation): string {
  return fenced(explanationText(explanation).trimEnd());
}
