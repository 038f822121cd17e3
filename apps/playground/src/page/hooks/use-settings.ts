/** What a program runs with. The browser remembers it. */
import { maxLanes } from "@linx/isa";
import { useState } from "preact/hooks";
import type { Program } from "../../protocol/messages.ts";
import type { Store } from "../state/store.ts";

export type Settings = Omit<Program, "source">;

export const laneCounts = Array.from(
  { length: Math.log2(maxLanes) + 1 },
  (_, at) => 2 ** at,
);

export function useSettings(
  store: Store,
): [Settings, (settings: Settings) => void] {
  const [settings, setSettings] = useState<Settings>(() => ({
    lanes:
      laneCounts.find((count) => `${count}` === store.get("lanes")) ?? maxLanes,
    sanitize: store.get("sanitize") !== "false",
  }));

  const change = (changed: Settings): void => {
    store.set("lanes", `${changed.lanes}`);
    store.set("sanitize", `${changed.sanitize}`);
    setSettings(changed);
  };
  return [settings, change];
}
