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

  return {
    entry,
    source,
    pick(picked) {
      history.replaceState(null, "", location.pathname + location.search);
      setOpen(opened(picked));
    },
    edit(text) {
      catalog.save(entry, text);
      setOpen({ entry, source: text });
    },
  };
}
