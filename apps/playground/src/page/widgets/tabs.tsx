/** Tabs as ARIA has them: one stop of Tab, and arrow keys within it. */
import type { ComponentChildren, JSX } from "preact";
import { moveFocus } from "./roving-focus.ts";

export interface Tab {
  readonly panel: ComponentChildren;
  readonly count?: number;
  readonly isAlarming?: boolean;
}

interface Props<Name extends string> {
  readonly label: string;
  readonly tabs: Readonly<Record<Name, Tab>>;
  readonly selected: Name;
  readonly onSelect: (name: Name) => void;
}

export function Tabs<Name extends string>(props: Props<Name>): JSX.Element {
  const { label, tabs, selected, onSelect } = props;
  const names = Object.keys(tabs) as Name[];

  return (
    <section class="tabs" aria-label={label}>
      <div
        role="tablist"
        aria-label={label}
        onKeyDown={(event) => moveFocus(event, "ArrowLeft", "ArrowRight")}
      >
        {names.map((name) => {
          const { count = 0, isAlarming } = tabs[name];
          return (
            <button
              key={name}
              type="button"
              role="tab"
              id={`tab-${name}`}
              aria-selected={name === selected}
              aria-controls={name === selected ? `panel-${name}` : undefined}
              tabIndex={name === selected ? 0 : -1}
              onClick={() => onSelect(name)}
            >
              {name}
              {count > 0 && (
                <span class="count" data-alarming={isAlarming || undefined}>
                  {count}
                </span>
              )}
            </button>
          );
        })}
      </div>
      <div
        key={selected}
        role="tabpanel"
        id={`panel-${selected}`}
        aria-labelledby={`tab-${selected}`}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it
        tabIndex={0}
      >
        {tabs[selected].panel}
      </div>
    </section>
  );
}
