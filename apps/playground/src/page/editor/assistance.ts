/** Completion, hover and going to a definition. */
import {
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  completionStatus,
  insertCompletionText,
} from "@codemirror/autocomplete";
import { forEachDiagnostic } from "@codemirror/lint";
import type { EditorState, Extension } from "@codemirror/state";
import {
  activateHover,
  closeHoverTooltips,
  EditorView,
  hoverTooltip,
  keymap,
  type Tooltip,
} from "@codemirror/view";
import type { ExecutableFile, Source } from "../../protocol/messages.ts";
import type { Analyst } from "../state/connection.ts";
import { goTo } from "./places.ts";
import { helpTip } from "./tips.tsx";

export function assistance(
  analyst: Analyst,
  executable?: ExecutableFile,
): Extension {
  const sourceOf = ({ doc }: EditorState): Source =>
    executable ?? doc.toString();

  const complete = async (
    context: CompletionContext,
  ): Promise<CompletionResult | null> => {
    const { state, pos } = context;
    const source = sourceOf(state);
    const { span, suggestions } = await analyst.ask("complete", source, pos);
    // If more has been typed meanwhile, CodeMirror asks again after a result, but not after null.
    if (context.view?.state.doc !== state.doc)
      return { from: pos, options: [] };
    if (span.start === pos && !context.explicit) return null;
    // A list that opens after the editor is left has nothing to close it.
    if (!context.view?.hasFocus) return null;

    const info = async ({ label }: { label: string }): Promise<Node | null> => {
      const paragraphs = await analyst.ask("document", source, label);
      return paragraphs.length > 0 ? helpTip(paragraphs) : null;
    };
    const options = suggestions.map(({ text, kind, detail }) => ({
      label: text,
      type: kind,
      detail,
      apply: (view: EditorView, _: unknown, from: number, to: number): void => {
        // The rest of the word goes too. After a dot, an operand has its type.
        const rest = view.state.sliceDoc(to, view.state.doc.lineAt(to).to);
        const tail = (kind === "mnemonic" ? /^[\w.]*/ : /^\w*/).exec(rest);
        const end = to + (tail?.[0].length ?? 0);
        view.dispatch(insertCompletionText(view.state, text, from, end));
      },
      info: kind === "mnemonic" ? info : undefined,
    }));
    return { from: span.start, options };
  };

  const explain = async (
    view: EditorView,
    offset: number,
  ): Promise<Tooltip | null> => {
    const { state } = view;
    // The problem's own tooltip says what matters there.
    if (isInError(state, offset)) return null;

    const help = await analyst.ask("help", sourceOf(state), offset);
    const isTyping =
      view.state.doc !== state.doc || completionStatus(view.state);
    if (!help || isTyping) return null;

    const create = (): { dom: HTMLElement } => ({
      dom: helpTip(help.paragraphs),
    });
    return { pos: help.start, end: help.end, create };
  };

  const define = (view: EditorView, offset: number): true => {
    analyst
      .ask("define", sourceOf(view.state), offset)
      .then((place) => place && goTo(view, place));
    return true;
  };

  return [
    // Most lines end in a word that could be completed, and there Enter must start a new line.
    autocompletion({ override: [complete], icons: false, selectOnOpen: false }),
    hoverTooltip(explain, { hideOnChange: true }),
    keymap.of([
      { key: "F1", run: showHover },
      { key: "Escape", run: hideHover },
      {
        key: "Alt-Enter",
        run: (view) => define(view, view.state.selection.main.head),
      },
    ]),
    EditorView.domEventHandlers({
      mousedown(event, view) {
        const offset = view.posAtCoords(event);
        const isAsked = event.ctrlKey || event.metaKey;
        return isAsked && offset !== null && define(view, offset);
      },
    }),
  ];
}

function isInError(state: EditorState, offset: number): boolean {
  let isFound = false;
  forEachDiagnostic(state, ({ severity }, from, to) => {
    isFound ||= severity === "error" && from <= offset && offset <= to;
  });
  return isFound;
}

function showHover(view: EditorView): true {
  activateHover(view, view.state.selection.main.head, 1, {
    until: ({ docChanged, selection }) => docChanged || selection !== undefined,
  });
  return true;
}

/** Escape has other uses too, so the key is passed on. */
function hideHover(view: EditorView): false {
  view.dispatch({ effects: closeHoverTooltips });
  return false;
}
