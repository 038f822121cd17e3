/** The gutter of breakpoints, which move with their lines. */
import {
  type EditorState,
  type Extension,
  RangeSet,
  StateEffect,
  StateField,
} from "@codemirror/state";
import {
  type EditorView,
  GutterMarker,
  gutter,
  keymap,
} from "@codemirror/view";

class Dot extends GutterMarker {
  override elementClass = "breakpoint";
}

const dot = new Dot();
/** With an offset in the line. */
const toggled = StateEffect.define<number>();

const dots = StateField.define<RangeSet<Dot>>({
  create: () => RangeSet.empty,
  update(before, { changes, effects, newDoc }) {
    if (changes.empty && !effects.some((effect) => effect.is(toggled)))
      return before;

    const starts = new Set(
      offsetsOf(before).map((at) => newDoc.lineAt(changes.mapPos(at, 1)).from),
    );
    for (const effect of effects.filter((each) => each.is(toggled))) {
      const { from } = newDoc.lineAt(effect.value);
      if (!starts.delete(from)) starts.add(from);
    }
    return RangeSet.of(
      Array.from(starts, (at) => dot.range(at)),
      true,
    );
  },
});

function offsetsOf(set: RangeSet<Dot>): number[] {
  const offsets: number[] = [];
  for (const cursor = set.iter(); cursor.value; cursor.next())
    offsets.push(cursor.from);
  return offsets;
}

function toggle(view: EditorView, offset: number): true {
  view.dispatch({ effects: toggled.of(offset) });
  return true;
}

export const breakpoints: Extension = [
  dots,
  gutter({
    class: "breakpoints",
    renderEmptyElements: true,
    markers: ({ state }) => state.field(dots),
    domEventHandlers: { mousedown: (view, { from }) => toggle(view, from) },
  }),
  keymap.of([
    { key: "F9", run: (view) => toggle(view, view.state.selection.main.head) },
  ]),
];

export function breakpointsIn(state: EditorState): number[] {
  return offsetsOf(state.field(dots)).map((at) => state.doc.lineAt(at).number);
}
