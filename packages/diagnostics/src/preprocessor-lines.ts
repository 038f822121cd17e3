/**
 * Heuristics that tell C preprocessor directives from assembly comments, which also start
 * with `#`. `# define N 16` is a directive, and `# define the table` is a comment.
 */
import { isPreprocessorOutput } from "./line-markers.ts";
import type { SourceFile, Span } from "./source-file.ts";

/** With nothing between the `#` and the word, as comments are seldom written. */
const unspaced =
  /#(?:if|ifn?def|elif|else|endif|define|undef|include|error|warning|line)\b.*/g;

/** After a space the same words often start a comment, so the rest of the line decides. */
const spaced = /#[ \t]+(include|define|if|ifn?def)\b(.*)/g;
const endif = /#[ \t]*endif\b/g;

/** What the preprocessor defines by itself, outside strings and line comments. */
const predefined = /\b__(?:linx|ASSEMBLER)__\b(?<!(?:"|(?<!\w)#|\/\/).{0,200})/;

/** By convention, the capital letter asks for the preprocessor. */
export function expectsPreprocessor(fileName: string): boolean {
  return fileName.endsWith(".S");
}

/** The first line that is meant for the preprocessor. Unless one is expected, only `#word` with no space counts. */
export function findPreprocessorLine(
  { name, text }: SourceFile,
  isExpected = expectsPreprocessor(name),
): Span | undefined {
  const [plain] = startingLines(unspaced, text);
  const lines = isExpected
    ? [plain, findSpaced(text), findPredefined(text)]
    : [plain];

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

function findSpaced(text: string): RegExpExecArray | undefined {
  const lastEndif = startingLines(endif, text).at(-1)?.index ?? -1;

  return startingLines(spaced, text).find(({ index, 1: word, 2: tail }) => {
    const rest = (tail ?? "").replace(/\/[*/].*/, "").trim();
    if (word === "include") return /^(?:"[^"]+"|<[^>]+>)$/.test(rest);
    if (word === "define") return readsAsDefinition(rest);
    return index < lastEndif && readsAsCondition(rest);
  });
}

/** `N 16`, `count a0` and `F(x) x`, but not `constants`, `the GOT` or `N as the count`. */
function readsAsDefinition(text: string): boolean {
  const [name = "", ...value] = text.split(/\s+/);
  if (!/^[a-z_]\w*$/i.test(name)) return /^[a-z_]\w*\(/i.test(name);
  if (value.some((word) => /^[a-z]{3,}[.:]?$/.test(word))) return false;
  return /[^a-z]/.test(name) || /^(?:[-(]|[a-z]?\d)/.test(value[0] ?? "");
}

/** No expression has two words in a row, but for `defined NAME`. */
function readsAsCondition(text: string): boolean {
  return !/\w(?<!\bdefined),?\s+\w/.test(text);
}

function findPredefined(text: string): RegExpExecArray | undefined {
  if (isPreprocessorOutput(text)) return undefined;
  return predefined.exec(text) ?? undefined;
}
