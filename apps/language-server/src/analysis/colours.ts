/** Semantic highlighting: a colour for each word and comment. */
import type { Span } from "@linx/diagnostics";
import type { Analysis } from "./analysis.ts";
import { bindingsOf } from "./formals.ts";
import type { Role, SourceWord } from "./words.ts";

export type Colour =
  Exclude<Role, "punctuation"> | "header" | "relative" | "formal" | "comment";

/** None reaches over the end of a line. */
export interface ColouredSpan extends Span {
  readonly colour: Colour;
  readonly isDefinition?: boolean;
}

/** One line of a comment, without any spaces and semicolons after it closes. */
const commentLines = /[^\s;](?:.*\*\/(?=[\s;]*$)|.*)/gm;

export function coloursOf(analysis: Analysis): ColouredSpan[] {
  const { file, words } = analysis;
  const spans: ColouredSpan[] = [];

  // Between words there are only spaces, semicolons and comments.
  const addComments = (from: number, to: number): void => {
    if (to - from < 2 && to < file.text.length) return;
    const gap = file.text.slice(from, to);
    for (const { 0: text, index } of gap.matchAll(commentLines)) {
      const start = from + index;
      const end = start + text.trimEnd().length;
      spans.push({ start, end, colour: "comment" });
    }
  };

  let done = 0;
  for (const word of words.main) {
    const { start, end, isDefinition } = word;
    addComments(done, start);
    done = end;

    const colour = colourOf(analysis, word);
    if (colour) spans.push({ start, end, colour, isDefinition });
  }
  addComments(done, file.text.length);
  return spans;
}

function colourOf(analysis: Analysis, word: SourceWord): Colour | undefined {
  const { role, text, statement } = word;
  if (role === "punctuation") return undefined;
  if (role === "mnemonic")
    return analysis.words.vocabularyOf(statement).isFraming ? "header" : role;
  if (role !== "register") return role;

  if (/[#%]/.test(text)) return "relative";
  return bindingsOf(analysis, word).length > 0 ? "formal" : role;
}
