/** Which source is open, and its text. */
import { useEffect, useState } from "preact/hooks";
import type { Entry, Shelf } from "../state/catalog.ts";
import { fingerprintOf, holdsSource, sourceIn } from "../state/link.ts";
import { useWindowEvent } from "./use-window-event.ts";

export interface OpenDocument {
  readonly entry: Entry;
  readonly source: string;
  pick(entry: Entry): void;
  edit(source: string): void;
}

export function useDocument(shelf: Shelf): OpenDocument {
  const opened = (entry: Entry): { entry: Entry; source: string } => ({
    entry,
    source: shelf.open(entry),
  });
  const [{ entry, source }, setOpen] = useState(() => opened(shelf.lastOpened));

  const followLink = async (): Promise<void> => {
    const { hash } = location;
    if (!holdsSource(hash)) return;

    const original = await sourceIn(hash);
    setOpen(opened(shelf.addLink(fingerprintOf(hash), original)));
  };
  useWindowEvent("hashchange", followLink);
  useEffect(() => void followLink(), []);

  return {
    entry,
    source,
    pick(picked) {
      history.replaceState(null, "", location.pathname + location.search);
      setOpen(opened(picked));
    },
    edit(text) {
      shelf.save(entry, text);
      setOpen({ entry, source: text });
    },
  };
}
