/** The lines that the C preprocessor reads and writes. Like comments, they start with `#`. */
import type { SourceFile, Span } from "./source-file.ts";

/** With nothing between the `#` and the word, as comments are seldom written. */
const unspaced =
  /#(?:if|ifn?def|elif|else|endif|define|undef|include|error|warning|line)\b.*/g;

/** After a space, only what does not read as prose. An `#if` shows by its `#endif`. */
const spaced =
  /#[ \t]+(?:include[ \t]*["<].*|define[ \t]+(?![a-z]+(?: [a-z]+){2})\w.*|(?:(?:ifn?def|undef)[ \t]+\w+|endif)[ \t]*(?:\/[*/].*)?$)/gm;

/** By convention, the capital letter asks for the preprocessor. */
export function expectsPreprocessor(fileName: string): boolean {
  return fileName.endsWith(".S");
}

/** The first line that is meant for the preprocessor. */
export function findPreprocessorLine({
  name,
  text,
}: SourceFile): Span | undefined {
  const patterns = expectsPreprocessor(name) ? [unspaced, spaced] : [unspaced];
  return patterns
    .flatMap((pattern) => firstToStartLine(pattern, text) ?? [])
    .sort((a, b) => a.start - b.start)[0];
}

/** An anchor in the pattern would be tried at every character, and a `#` is quick to find. */
function firstToStartLine(pattern: RegExp, text: string): Span | undefined {
  const lineStart = /(?<=^\ufeff?[ \t]*)/my;
  for (const { index, 0: line } of text.matchAll(pattern)) {
    lineStart.lastIndex = index;
    if (lineStart.test(text)) return { start: index, end: index + line.length };
  }
  return undefined;
}

/** `# 12 "file.S" 1` says where the next line of the preprocessor's output comes from. */
export interface LineMarker {
  readonly offset: number;
  readonly file: string;
  readonly line: number;
  /** Whether an `#include` starts here, or has ended. */
  readonly step?: "enter" | "return";
}

const marker =
  /^# (\d{1,9}) "((?:[^"\\\r\n]|\\.){0,4096})"(?: ([12]))?[ 34]*$/gm;
const steps: Readonly<Record<string, LineMarker["step"]>> = {
  1: "enter",
  2: "return",
};

export function findLineMarkers(text: string): LineMarker[] {
  return Array.from(text.matchAll(marker), (found) => {
    const [, line, name = "", flag = ""] = found;
    return {
      offset: found.index,
      file: withoutEscapes(name),
      line: Number(line),
      step: steps[flag],
    };
  });
}

/** Some preprocessors write each byte beyond ASCII in octal. */
function withoutEscapes(name: string): string {
  return name.replace(/(?:\\[0-7]{3})+|\\(.)/g, (run, character?: string) => {
    if (character) return character;
    const digits = run.split("\\").slice(1);
    const bytes = Uint8Array.from(digits, (each) => Number.parseInt(each, 8));
    return new TextDecoder().decode(bytes);
  });
}
