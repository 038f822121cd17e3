/** The gutter of breakpoints, which move with their lines. */
import {
  type EditorState,
  type Extension,
  RangeSet,
  StateEffect,
  StateField,
  type Transaction,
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
  update(before, transaction) {
    const { changes, effects, newDoc } = transaction;
    if (changes.empty && !effects.some((effect) => effect.is(toggled)))
      return before;

    const starts = new Set(
      offsetsOf(before).map(
        (at) => newDoc.line(lineAfter(transaction, at)).from,
      ),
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

/** Where a line has gone. If it was replaced among others, that is the nearest new line with its text, or failing that its number. */
function lineAfter(
  { changes, startState, newDoc }: Transaction,
  start: number,
): number {
  const { number, text } = startState.doc.lineAt(start);
  let found = newDoc.lineAt(changes.mapPos(start, 1)).number;

  changes.iterChangedRanges((from, to, newFrom, newTo) => {
    if (start < from || start >= to) return;

    const first = newDoc.lineAt(newFrom).number;
    const length = newDoc.lineAt(newTo).number - first + 1;
    const nearestFirst = Array.from({ length }, (_, at) => first + at).sort(
      (a, b) => Math.abs(a - number) - Math.abs(b - number),
    );
    found =
      nearestFirst.find((at) => newDoc.line(at).text === text) ??
      nearestFirst[0] ??
      found;
  });
  return found;
}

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
