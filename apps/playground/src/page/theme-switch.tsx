/** The page follows the system's colours until this is pressed. */
import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Store } from "./state/store.ts";
import { Icon } from "./widgets/icon.tsx";

const darkSystem = matchMedia("(prefers-color-scheme: dark)");

export function ThemeSwitch({ store }: { readonly store: Store }): JSX.Element {
  const [chosen, setChosen] = useState(store.get("theme"));
  const [isSystemDark, setSystemDark] = useState(darkSystem.matches);

  useLayoutEffect(() => {
    darkSystem.onchange = ({ matches }) => setSystemDark(matches);
    document.documentElement.style.colorScheme = chosen ?? "";
    store.set("theme", chosen);
  }, [chosen, store]);

  const system = isSystemDark ? "dark" : "light";
  const other = (chosen ?? system) === "dark" ? "light" : "dark";
  return (
    <button
      type="button"
      class="plain"
      aria-label={`Switch to ${other} colours`}
      title={`Switch to ${other} colours`}
      onClick={() => setChosen(other === system ? undefined : other)}
    >
      <Icon name={other === "dark" ? "moon" : "sun"} />
    </button>
  );
}
