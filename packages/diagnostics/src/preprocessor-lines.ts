/**
 * Heuristics that tell C preprocessor directives from assembly comments, which also start
 * with `#`. `# define N 16` is a directive, and `# define the table` is a comment.
 */
import { isPreprocessorOutput } from "./line-markers.ts";
import type { SourceFile, Span } from "./source-file.ts";

/** With nothing between the `#` and the word, as comments are seldom written. */
const unspaced =
  /#(if|ifn?def|elif|else|endif|define|undef|include|error|warning|line)\b(.*)/g;

/** After a space the same words often start a comment, so the rest of the line decides. */
const spaced = /#[ \t]+(include|define|if|ifn?def)\b(.*)/g;
const endif = /#[ \t]*endif\b/g;
const header = /^(?:"[^"]+"|<[^>]+>)$/;

const stringOrComment = /"[^"\n]*"|\/\*[\s\S]*?(?:\*\/|$)|(?:\/\/|(?<!\w)#).*/g;
/** A label at the start of a statement, an assignment, or a directive that defines a name. */
const definition =
  /(?:^|;)[ \t]*(\w+)[ \t]*[:=]|\.(?:set|equ|equiv|l?comm|macro)[ \t]+(\w+)/gim;

/** What the preprocessor defines by itself, outside strings and line comments. */
const predefined = /\b__(?:linx|ASSEMBLER)__\b(?<!(?:"|(?<!\w)#|\/\/).{0,200})/;

/** By convention, the capital letter asks for the preprocessor. */
export function expectsPreprocessor(fileName: string): boolean {
  return fileName.endsWith(".S");
}

/** The first line that is meant for the preprocessor, in a file that may be expected to have some. */
export function findPreprocessorLine({ text }: SourceFile): Span | undefined {
  const [plain] = startingLines(unspaced, text);
  return firstOf([plain, ...spacedDirectives(text), findPredefined(text)]);
}

/**
 * For a file that does not go through the preprocessor. A line `matters` if the program changes when it
 * is read as a comment: a conditional, an include, or a definition that the code relies on.
 */
export function findStrayDirective({
  text: whole,
}: SourceFile): { span: Span; matters: boolean } | undefined {
  if (whole.search(unspaced) < 0 && whole.search(spaced) < 0) return undefined;

  const text = blank(whole, (piece) => piece.startsWith("/*"));
  const lastEndif = lastEndifOf(text);
  const plain = startingLines(unspaced, text).filter(
    ({ index, 1: word }) => word !== "if" || index < lastEndif,
  );

  const isReliedOn = relianceOf(blank(text, () => true));
  const serious = [...plain, ...spacedDirectives(text)].filter(
    ({ index, 1: word = "", 2: tail = "" }) => {
      if (word === "include") return header.test(withoutComment(tail));
      if (word === "define") return isReliedOn(/\w+/.exec(tail)?.[0] ?? "");
      return word.startsWith("if") && index < lastEndif;
    },
  );
  const span = firstOf(serious) ?? firstOf(plain);
  return span && { span, matters: serious.length > 0 };
}

/** Puts spaces in place of the strings and comments that `isChosen` picks. */
function blank(text: string, isChosen: (piece: string) => boolean): string {
  return text.replace(stringOrComment, (piece) =>
    isChosen(piece) ? piece.replace(/./g, " ") : piece,
  );
}

/** Whether the code tests a name, or uses it and does not define it. */
function relianceOf(code: string): (name: string) => boolean {
  const namesOf = (pattern: RegExp): Set<string | undefined> =>
    new Set(Array.from(code.matchAll(pattern), ([, a, b]) => a ?? b));
  const used = namesOf(/([\w.$]+)/g);
  const tested = namesOf(/\.if(?:n|not)?def[ \t]+(\w+)/gi);
  const defined = namesOf(definition);
  return (name) => tested.has(name) || (used.has(name) && !defined.has(name));
}

function firstOf(lines: (RegExpExecArray | undefined)[]): Span | undefined {
  const [first] = lines
    .filter((line) => line !== undefined)
    .sort((a, b) => a.index - b.index);
  return first && { start: first.index, end: first.index + first[0].length };
}

/** The matches that start a line. Filtering afterwards is faster than a `^` in the pattern. */
function startingLines(pattern: RegExp, text: string): RegExpExecArray[] {
  const lineStart = /(?<=^\ufeff?[ \t]*)/my;
  return [...text.matchAll(pattern)].filter(({ index }) => {
    lineStart.lastIndex = index;
    return lineStart.test(text);
  });
}

function lastEndifOf(text: string): number {
  return startingLines(endif, text).at(-1)?.index ?? -1;
}

function spacedDirectives(text: string): RegExpExecArray[] {
  const lastEndif = lastEndifOf(text);

  return startingLines(spaced, text).filter(({ index, 1: word, 2: tail }) => {
    const rest = withoutComment(tail ?? "");
    if (word === "include") return header.test(rest);
    if (word === "define") return readsAsDefinition(rest);
    return index < lastEndif && readsAsCondition(rest);
  });
}

function withoutComment(text: string): string {
  return text.replace(/\/[*/].*/, "").trim();
}

/** `N 16`, `count a0` and `F(x) x`, but not `constants`, `the GOT` or `N as the count`. */
function readsAsDefinition(text: string): boolean {
  const [name = "", ...value] = text.split(/\s+/);
  if (!/^[a-z_]\w*$/i.test(name)) return /^[a-z_]\w*\(/i.test(name);
  if (value.some((word) => /^[a-z]{3,}[.:]?$/.test(word))) return false;
  return /[^a-z]/.test(name) || /^(?:[-(]|[a-z]?\d)/.test(value[0] ?? "");
}

/** No expression has two words in a row, but for `defined NAME`. A register or an index marks pseudo-code. */
function readsAsCondition(text: string): boolean {
  return !/\w(?<!\bdefined),?\s+\w|\b(?:[as]|l[bc]|ri)\d\b|[[#]/.test(text);
}

function findPredefined(text: string): RegExpExecArray | undefined {
  if (isPreprocessorOutput(text)) return undefined;
  return predefined.exec(text) ?? undefined;
}
