import type { JSX } from "preact";
import type { Entry, Shelf } from "./state/catalog.ts";

interface Props {
  readonly shelf: Shelf;
  readonly open: Entry;
  readonly onPick: (entry: Entry) => void;
  readonly onRevert: () => void;
}

export function SourcePicker({
  shelf,
  open,
  onPick,
  onRevert,
}: Props): JSX.Element {
  const { entries } = shelf;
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
                    {entry.title + (shelf.isEdited(entry) ? " (edited)" : "")}
                  </option>
                ))}
            </optgroup>
          ))}
        </select>
      </label>
      {shelf.isEdited(open) && (
        <button
          type="button"
          class="plain"
          title="Bring back the original text. Undo brings back yours."
          onClick={onRevert}
        >
          Revert
        </button>
      )}
    </div>
  );
}
