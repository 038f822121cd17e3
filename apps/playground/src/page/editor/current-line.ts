/** The line at which the program stands. */
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { lineOf } from "./places.ts";

const mark = Decoration.line({ class: "current-line" });
const replaced = StateEffect.define<DecorationSet>();

export const currentLine = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (marks, { changes, effects }) =>
    effects.find((effect) => effect.is(replaced))?.value ?? marks.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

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
