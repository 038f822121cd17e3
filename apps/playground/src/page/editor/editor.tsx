/** CodeMirror as a component. It owns the text: `source` is only what it starts with. */
import {
  defaultKeymap,
  history,
  historyKeymap,
  isolateHistory,
} from "@codemirror/commands";
import { lintKeymap } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import type { JSX, RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type {
  Annotations,
  Problem,
  TextRange,
} from "../../protocol/source-views.ts";
import type { Analyst } from "../state/connection.ts";
import {
  annotate,
  annotations,
  currentLine,
  markCurrentLine,
} from "./annotations.ts";
import { assistance } from "./assistance.ts";
import { breakpoints, breakpointsIn } from "./breakpoints.ts";
import { goTo, reveal } from "./places.ts";

export interface EditorHandle {
  breakpoints(): number[];
  /** Moves the cursor, and leaves the focus where it is. */
  reveal(line: number): void;
  goTo(place: TextRange): void;
  replaceAll(text: string): void;
}

interface Props {
  readonly handle: RefObject<EditorHandle | null>;
  readonly analyst: Analyst;
  readonly source: string;
  /** Absent while those of the present text are on their way. */
  readonly annotations?: Annotations;
  readonly problems: readonly Problem[];
  readonly currentLine?: number;
  readonly onEdit: (source: string) => void;
  readonly onCursor: (line: number) => void;
}

/** Tab is left unbound, so that it moves the focus on. */
const basics: Extension = [
  lineNumbers(),
  highlightActiveLineGutter(),
  highlightSpecialChars(),
  history(),
  keymap.of([
    ...defaultKeymap,
    ...historyKeymap,
    ...searchKeymap,
    ...lintKeymap,
  ]),
  EditorState.tabSize.of(8),
  EditorState.languageData.of(() => [{ commentTokens: { line: "#" } }]),
  EditorView.contentAttributes.of({ "aria-label": "Source" }),
];

export function Editor(props: Props): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    const { source, analyst, handle, onCursor } = latest.current;
    const listener = EditorView.updateListener.of(({ state, docChanged }) => {
      if (docChanged) latest.current.onEdit(state.doc.toString());
      onCursor(state.doc.lineAt(state.selection.main.head).number);
    });
    const view = new EditorView({
      doc: source,
      parent: parent.current ?? undefined,
      extensions: [
        breakpoints,
        assistance(analyst),
        basics,
        annotations,
        currentLine,
        listener,
      ],
    });

    editor.current = view;
    handle.current = handleOf(view);
    return () => view.destroy();
  }, []);

  useLayoutEffect(() => {
    if (editor.current && props.annotations)
      annotate(editor.current, props.annotations, props.problems);
  }, [props.annotations, props.problems]);

  useLayoutEffect(() => {
    if (editor.current) markCurrentLine(editor.current, props.currentLine);
  }, [props.currentLine]);

  return <div class="editor" ref={parent} />;
}

function handleOf(view: EditorView): EditorHandle {
  return {
    breakpoints: () => breakpointsIn(view.state),
    reveal: (line) => reveal(view, line),
    goTo: (place) => goTo(view, place),
    replaceAll(insert) {
      view.dispatch({
        changes: { from: 0, to: view.state.doc.length, insert },
        annotations: isolateHistory.of("full"),
      });
      view.focus();
    },
  };
}
