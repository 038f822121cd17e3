/** Which source is open, and its text. */
import { useEffect, useState } from "preact/hooks";
import type { Catalog, Entry } from "../state/catalog.ts";
import { fingerprintOf, holdsSource, sourceIn } from "../state/link.ts";
import { useWindowEvent } from "./use-window-event.ts";

export interface OpenDocument {
  readonly entry: Entry;
  readonly source: string;
  pick(entry: Entry): void;
  edit(source: string): void;
  revert(): void;
  undoRevert(): void;
}

export function useDocument(catalog: Catalog): OpenDocument {
  const opened = (entry: Entry): { entry: Entry; source: string } => ({
    entry,
    source: catalog.open(entry),
  });
  const [{ entry, source }, setOpen] = useState(() =>
    opened(catalog.lastOpened),
  );

  const followLink = async (): Promise<void> => {
    const { hash } = location;
    if (!holdsSource(hash)) return;

    const original = await sourceIn(hash);
    setOpen(opened(catalog.addLink(fingerprintOf(hash), original)));
  };
  useWindowEvent("hashchange", followLink);
  useEffect(() => void followLink(), []);

  // Another tab may edit the same source. A tab that was asleep has missed the event.
  const refresh = (): void =>
    setOpen((open) => ({ ...open, source: catalog.textOf(open.entry) }));
  useWindowEvent("storage", refresh);
  useWindowEvent("pageshow", refresh);

  return {
    entry,
    source,
    pick(picked) {
      leaveLink();
      setOpen(opened(picked));
    },
    edit(text) {
      leaveLink();
      catalog.save(entry, text);
      setOpen({ entry, source: text });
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
