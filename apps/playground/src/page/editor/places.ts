/** The toolchain's lines and columns, in the editor's text. */
import type { Line, SelectionRange, Text } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { TextRange } from "../../protocol/source-views.ts";

export function lineOf(text: Text, number: number): Line {
  return text.line(Math.min(number, text.lines));
}

export function spanOf(
  text: Text,
  { line, column, length }: TextRange,
): Pick<SelectionRange, "from" | "to"> {
  const { from: start, to: end } = lineOf(text, line);
  const from = Math.min(start + column - 1, end);
  return { from, to: Math.min(from + length, end) };
}

export function reveal(view: EditorView, line: number): void {
  const { from, text } = lineOf(view.state.doc, line);
  moveCursor(view, from + text.length - text.trimStart().length);
}

export function goTo(view: EditorView, place: TextRange): void {
  moveCursor(view, spanOf(view.state.doc, place).from);
  view.focus();
}

function moveCursor(view: EditorView, anchor: number): void {
  view.dispatch({
    selection: { anchor },
    effects: EditorView.scrollIntoView(anchor, { yMargin: 80 }),
  });
}
