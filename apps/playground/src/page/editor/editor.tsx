/** CodeMirror as a component. Each source keeps its own history, cursor and breakpoints while another is open. */
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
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
import type { ExecutableFile } from "../../protocol/messages.ts";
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
  markProblems,
} from "./annotations.ts";
import { assistance } from "./assistance.ts";
import { breakpoints, breakpointsIn } from "./breakpoints.ts";
import { goTo, reveal } from "./places.ts";
import { isReplacement, replaceText } from "./replacement.ts";

export interface EditorHandle {
  breakpoints(): number[];
  /** Moves the cursor, and leaves the focus where it is. */
  reveal(line: number): void;
  goTo(place: TextRange): void;
}

interface Props {
  readonly handle: RefObject<EditorHandle | null>;
  readonly analyst: Analyst;
  /** Which source is open. */
  readonly id: string;
  readonly text: string;
  /** Set if the text is its listing. */
  readonly executable?: ExecutableFile;
  /** Absent while those of the present text are on their way. */
  readonly annotations?: Annotations;
  readonly problems: readonly Problem[];
  readonly currentLine?: number;
  readonly onEdit: (text: string) => void;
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

  const states = useRef(new Map<string, EditorState>()).current;

  useLayoutEffect(() => {
    const { id, text, executable, analyst, handle, onCursor } = latest.current;
    const listener = EditorView.updateListener.of((update) => {
      const { doc, selection } = update.state;
      if (update.docChanged && !update.transactions.every(isReplacement))
        latest.current.onEdit(doc.toString());
      onCursor(doc.lineAt(selection.main.head).number);
    });
    const extensions = [
      breakpoints,
      assistance(analyst, executable),
      EditorState.readOnly.of(executable !== undefined),
      basics,
      annotations,
      currentLine,
      listener,
    ];
    const view = new EditorView({
      state: states.get(id) ?? EditorState.create({ doc: text, extensions }),
      parent: parent.current ?? undefined,
    });

    editor.current = view;
    onCursor(view.state.doc.lineAt(view.state.selection.main.head).number);
    handle.current = handleOf(view);
    return () => {
      states.set(id, view.state);
      view.destroy();
    };
  }, [props.id]);

  useLayoutEffect(() => {
    if (editor.current) replaceText(editor.current, props.text);
  }, [props.id, props.text]);

  useLayoutEffect(() => {
    if (editor.current && props.annotations)
      annotate(editor.current, props.annotations);
  }, [props.id, props.annotations]);

  useLayoutEffect(() => {
    if (editor.current && props.annotations)
      markProblems(editor.current, props.problems);
  }, [props.id, props.annotations, props.problems]);

  useLayoutEffect(() => {
    if (editor.current) markCurrentLine(editor.current, props.currentLine);
  }, [props.id, props.currentLine]);

  return <div class="editor" ref={parent} />;
}

function handleOf(view: EditorView): EditorHandle {
  return {
    breakpoints: () => breakpointsIn(view.state),
    reveal: (line) => reveal(view, line),
    goTo: (place) => goTo(view, place),
  };
}
