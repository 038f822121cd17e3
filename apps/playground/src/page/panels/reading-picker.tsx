import type { JSX } from "preact";
import type { Reading } from "../../protocol/machine-views.ts";
import type { PanelProps } from "./props.ts";

const names: Readonly<Record<Reading, string>> = {
  signed: "integers",
  float: "floats",
  hex: "hexadecimal",
};

export function ReadingPicker({ reading, onReading }: PanelProps): JSX.Element {
  return (
    <label>
      Read as
      <select
        value={reading}
        onChange={({ currentTarget }) =>
          onReading(currentTarget.value as Reading)
        }
      >
        {Object.entries(names).map(([value, name]) => (
          <option key={value} value={value}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}
