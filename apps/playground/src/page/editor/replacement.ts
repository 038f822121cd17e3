/** Text that comes from outside the editor: from Revert, or from another tab. */
import { isolateHistory } from "@codemirror/commands";
import { Transaction } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";

/** Changes only what lies between the common start and the common end, so that the cursor stays. */
export function replaceText(view: EditorView, text: string): void {
  const old = view.state.doc.toString();
  if (old === text) return;

  const shorter = Math.min(old.length, text.length);
  let from = 0;
  while (from < shorter && old[from] === text[from]) from++;
  let kept = 0;
  while (from + kept < shorter && old.at(-1 - kept) === text.at(-1 - kept))
    kept++;

  const insert = text.slice(from, text.length - kept);
  view.dispatch({
    changes: { from, to: old.length - kept, insert },
    annotations: [isolateHistory.of("full"), Transaction.remote.of(true)],
  });
}

export function isReplacement(transaction: Transaction): boolean {
  return transaction.annotation(Transaction.remote) === true;
}
