import { type StateEffectType, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

/** Decorations that move with the text, until the effect `replaced` brings new ones. */
export function decorationField(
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
