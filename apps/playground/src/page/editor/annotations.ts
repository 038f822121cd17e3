/** Colours, hints, problems and the current line. They move with the text until the worker sends new ones. */

import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import {
  StateEffect,
  type StateEffectType,
  StateField,
  type Text,
} from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  WidgetType,
} from "@codemirror/view";
import type { Annotations, Problem } from "../../protocol/source-views.ts";
import { lineOf, spanOf } from "./places.ts";
import { problemTip } from "./tips.tsx";

/** Decorations that move with the text, until the effect `replaced` brings new ones. */
function decorationField(
  replaced: StateEffectType<DecorationSet>,
): StateField<DecorationSet> {
  return StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (marks, { changes, effects }) =>
      effects.find((effect) => effect.is(replaced))?.value ??
      marks.map(changes),
    provide: (field) => EditorView.decorations.from(field),
  });
}

const replaced = StateEffect.define<DecorationSet>();
export const annotations = decorationField(replaced);

class Hint extends WidgetType {
  readonly #text: string;

  constructor(text: string) {
    super();
    this.#text = text;
  }

  override eq(other: Hint): boolean {
    return this.#text === other.#text;
  }

  override toDOM(): HTMLElement {
    const element = document.createElement("span");
    element.className = "hint";
    element.textContent = this.#text;
    return element;
  }
}

export function annotate(
  view: EditorView,
  { colours, hints }: Annotations,
): void {
  const marks = [
    ...colours.map(({ start, end, colour }) =>
      Decoration.mark({ class: `colour-${colour}` }).range(start, end),
    ),
    ...hints.map(({ offset, text }) =>
      Decoration.widget({ widget: new Hint(text), side: 1 }).range(offset),
    ),
  ];
  view.dispatch({ effects: replaced.of(Decoration.set(marks, true)) });
}

export function markProblems(
  view: EditorView,
  problems: readonly Problem[],
): void {
  const { state } = view;
  const diagnostics = problems.flatMap((each) =>
    diagnosticsOf(state.doc, each),
  );
  view.dispatch(setDiagnostics(state, diagnostics));
}

/** The culprit has the problem's severity, and the places that explain it are hints. */
function diagnosticsOf(text: Text, problem: Problem): Diagnostic[] {
  return problem.remarks.flatMap(({ place, message }, at): Diagnostic[] => {
    if (!place) return [];

    const span = spanOf(text, place);
    if (at > 0) {
      const text = `${problem.code}: ${message ?? problem.message}`;
      return [{ ...span, severity: "hint", message: text }];
    }

    const { severity } = problem;
    const renderMessage = (): HTMLElement => problemTip(problem);
    return [{ ...span, severity, message: problem.message, renderMessage }];
  });
}

const lineMark = Decoration.line({ class: "current-line" });
const lineReplaced = StateEffect.define<DecorationSet>();
export const currentLine = decorationField(lineReplaced);

/** The line at which the program stands. */
export function markCurrentLine(
  view: EditorView,
  line: number | undefined,
): void {
  if (line === undefined) {
    view.dispatch({ effects: lineReplaced.of(Decoration.none) });
    return;
  }

  const { from } = lineOf(view.state.doc, line);
  view.dispatch({
    effects: [
      lineReplaced.of(Decoration.set(lineMark.range(from))),
      EditorView.scrollIntoView(from, { yMargin: 120 }),
    ],
  });
}
