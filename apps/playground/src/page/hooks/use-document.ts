/** Which source is open, and its text. */
import { useEffect, useState } from "preact/hooks";
import type { Catalog, Entry } from "../state/catalog.ts";
import { fingerprintOf, holdsSource, sourceIn } from "../state/link.ts";
import { announce } from "../state/refusal.ts";
import { useWindowEvent } from "./use-window-event.ts";

export interface OpenDocument {
  readonly entry: Entry;
  readonly text: string;
  pick(entry: Entry): void;
  edit(text: string): void;
  revert(): void;
  undoRevert(): void;
}

export function useDocument(catalog: Catalog): OpenDocument {
  const opened = (entry: Entry): { entry: Entry; text: string } => ({
    entry,
    text: catalog.open(entry),
  });
  const [{ entry, text }, setOpen] = useState(() => opened(catalog.lastOpened));

  const followLink = async (): Promise<void> => {
    const { hash } = location;
    if (!holdsSource(hash)) return;

    const original = await sourceIn(hash);
    setOpen(opened(catalog.addLink(fingerprintOf(hash), original)));
  };
  useWindowEvent("hashchange", () => followLink().catch(announce));
  useEffect(() => void followLink().catch(announce), []);

  // Another tab may edit the same source. A tab that was asleep has missed the event.
  const refresh = (): void =>
    setOpen((open) => ({ ...open, text: catalog.textOf(open.entry) }));
  useWindowEvent("storage", refresh);
  useWindowEvent("pageshow", refresh);

  useWindowEvent("beforeunload", (event) => {
    if (catalog.hasUnsavedText) event.preventDefault();
  });

  return {
    entry,
    text,
    pick(picked) {
      leaveLink();
      setOpen(opened(picked));
    },
    edit(edited) {
      leaveLink();
      catalog.save(entry, edited);
      setOpen({ entry, text: edited });
    },
    revert() {
      catalog.revert(entry);
      refresh();
    },
    undoRevert() {
      leaveLink();
      catalog.undoRevert(entry);
      refresh();
    },
  };
}

/** A link always opens the sender's text, which a reload must then no longer do. */
function leaveLink(): void {
  if (location.hash)
    history.replaceState(null, "", location.pathname + location.search);
}
