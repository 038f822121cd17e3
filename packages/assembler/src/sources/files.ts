/** Files as the host hands them in, and what can be wrong with one as a whole. */
import {
  expectsPreprocessor,
  findPreprocessorLine,
  findStrayDirective,
  SourceFile,
  type Span,
} from "@linx/diagnostics";
import { type Problem, type ProblemList, Refusal } from "../problems.ts";
import type { FileSource } from "./source.ts";

export interface HostFile {
  readonly name: string;
  readonly contents: string | Uint8Array;
}

/** Finds what `.include` or `.incbin` names in the file `from`. */
export type Includer = (path: string, from: string) => HostFile | undefined;

export function decodeFile({ name, contents }: HostFile): SourceFile {
  const text =
    typeof contents === "string"
      ? contents.replace(/^\ufeff/, "")
      : new TextDecoder().decode(contents);
  return new SourceFile(name, text);
}

/** UTF-16 that was decoded as UTF-8: a byte-order mark gives two bad characters, and ASCII has a zero in every other byte. */
const utf16 = /^(?:\ufffd\ufffd[^\0]{0,400}\0|(?:[^\0]\0){2}|(?:\0[^\0]){2})/;

/** Refuses UTF-16, and a file that needed the C preprocessor. */
export function checkFile(
  { file, base, origin }: FileSource,
  problems: ProblemList,
): void {
  const placed = ({ start, end }: Span): Span => ({
    start: base + start,
    end: base + end,
  });

  if (utf16.test(file.text)) {
    throw new Refusal({
      code: "input",
      message: "this file is UTF-16",
      span: placed({ start: 0, end: 1 }),
      help: "save it as UTF-8",
    });
  }

  const isIncluded = origin !== undefined;
  if (isIncluded || expectsPreprocessor(file.name)) {
    const line = findPreprocessorLine(file);
    if (!line) return;

    throw new Refusal({
      code: "preprocessor",
      message:
        "this line is for the C preprocessor, which has not been run on the file",
      span: placed(line),
      help: isIncluded
        ? "use `#include` in a `.S` file in place of `.include`, or start the line with `//` if it is a comment"
        : "pass in the output of `cpp -x assembler-with-cpp`",
    });
  }

  const stray = findStrayDirective(file);
  if (!stray) return;

  const problem: Problem = {
    code: "preprocessor",
    message:
      "this line has no effect, as only a `.S` file goes through the C preprocessor",
    span: placed(stray.span),
    help: "give the file a name that ends in `.S`, or start the line with `//` if it is a comment",
  };
  if (stray.matters) throw new Refusal(problem);
  problems.warn(problem);
}
