import type { ComponentChildren, JSX } from "preact";
import type { Catalog, Entry } from "./state/catalog.ts";

interface Props {
  readonly catalog: Catalog;
  readonly open: Entry;
  readonly onPick: (entry: Entry) => void;
  readonly onRevert: () => void;
  readonly onUndoRevert: () => void;
  /** Other ways to open a source. */
  readonly children: ComponentChildren;
}

export function SourcePicker({
  catalog,
  open,
  onPick,
  onRevert,
  onUndoRevert,
  children,
}: Props): JSX.Element {
  const { entries } = catalog;
  const sections = [...new Set(entries.map(({ section }) => section))];

  return (
    <div class="source-picker">
      <label>
        Example
        <select
          value={open.id}
          onChange={({ currentTarget: { value } }) =>
            onPick(entries.find(({ id }) => id === value) ?? open)
          }
        >
          {sections.map((section) => (
            <optgroup key={section} label={section}>
              {entries
                .filter((entry) => entry.section === section)
                .map((entry) => (
                  <option key={entry.id} value={entry.id}>
                    {entry.title}
                    {catalog.isEdited(entry) && " (edited)"}
                    {entry.summary && ` – ${entry.summary}`}
                  </option>
                ))}
            </optgroup>
          ))}
        </select>
      </label>
      {children}
      {catalog.isEdited(open) && (
        <button
          type="button"
          class="plain"
          title="Bring back the original text. Yours is kept."
          onClick={onRevert}
        >
          Revert
        </button>
      )}
      {catalog.canUndoRevert(open) && (
        <button
          type="button"
          class="plain"
          title="Bring back the text that was set aside"
          onClick={onUndoRevert}
        >
          Undo revert
        </button>
      )}
    </div>
  );
}
