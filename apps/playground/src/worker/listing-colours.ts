/** The colours of a listing, which is not a source that could be analysed. */
import type { ColouredSpan } from "@linx/language-server/analysis";
import type { CodeRow, Listing } from "./listing.ts";

export function coloursOf({ file: { text }, rows }: Listing): ColouredSpan[] {
  return [
    ...rows.flatMap((row) => coloursOfRow(text, row)),
    ...spansOf(text, /^[^\s#].*:$/gm, "label"),
    ...spansOf(text, /^# .*/gm, "comment"),
  ];
}

/** The address is as quiet as the comment. */
function coloursOfRow(
  text: string,
  { start, end, isHead }: CodeRow,
): ColouredSpan[] {
  const lineStart = text.lastIndexOf("\n", start) + 1;
  const lineBreak = text.indexOf("\n", end);
  const [mnemonic = ""] = text.slice(start, end).split(" ", 1);
  const spans: ColouredSpan[] = [
    { start: lineStart, end: start, colour: "comment" },
    {
      start,
      end: start + mnemonic.length,
      colour: isHead ? "header" : "mnemonic",
    },
    {
      start: end,
      end: lineBreak < 0 ? text.length : lineBreak,
      colour: "comment",
    },
  ];
  return spans.filter((span) => span.start < span.end);
}

function spansOf(
  text: string,
  pattern: RegExp,
  colour: ColouredSpan["colour"],
): ColouredSpan[] {
  return Array.from(text.matchAll(pattern), ({ 0: found, index }) => ({
    start: index,
    end: index + found.length,
    colour,
  }));
}
