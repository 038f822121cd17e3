/** The line at which the program stands. */

import { StateEffect } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { decorationField } from "./decorations.ts";
import { lineOf } from "./places.ts";

const mark = Decoration.line({ class: "current-line" });
const replaced = StateEffect.define<DecorationSet>();
export const currentLine = decorationField(replaced);

export function markCurrentLine(
  view: EditorView,
  line: number | undefined,
): void {
  if (line === undefined) {
    view.dispatch({ effects: replaced.of(Decoration.none) });
    return;
  }

  const { from } = lineOf(view.state.doc, line);
  view.dispatch({
    effects: [
      replaced.of(Decoration.set(mark.range(from))),
      EditorView.scrollIntoView(from, { yMargin: 120 }),
    ],
  });
}
