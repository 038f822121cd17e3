/** The running group, a lane to a row: its bit of the mask, its counters and its vectors. */
import type { JSX } from "preact";
import type { Group } from "../../protocol/machine-views.ts";
import type { PanelProps } from "./props.ts";
import { ReadingPicker } from "./reading-picker.tsx";

export function Vectors(
  props: PanelProps & { readonly group: Group },
): JSX.Element {
  const { number, mask, counterNames, lanes, vectors } = props.group;
  const active = lanes.filter(({ isActive }) => isActive).length;

  return (
    <section>
      <header>
        <h2>Group {number}</h2>
        <p>
          <code>p = {mask}</code>, {active} of {lanes.length} on
        </p>
        <ReadingPicker {...props} />
      </header>
      <div class="vectors">
        <table>
          <thead>
            <tr>
              {["lane", "p", ...counterNames].map((name) => (
                <th key={name} scope="col" class="narrow">
                  {name}
                </th>
              ))}
              {vectors.map(({ name, bits, isReleased }) => (
                <th
                  key={name}
                  scope="col"
                  data-released={isReleased || undefined}
                  title={`${bits} bits${isReleased ? ", released" : ""}`}
                >
                  {name}
                </th>
              ))}
              {vectors.length === 0 && (
                <td class="quiet">Step an instruction to fill a vector</td>
              )}
            </tr>
          </thead>
          <tbody>
            {lanes.map(({ isActive, counters }, lane) => (
              <tr key={lane} data-off={!isActive || undefined}>
                <th scope="row">{lane}</th>
                {[Number(isActive), ...counters].map((value, at) => (
                  <td key={at}>{value}</td>
                ))}
                {vectors.map(({ name, values, isReleased }) => (
                  <td key={name} data-released={isReleased || undefined}>
                    {values[props.reading][lane]}
                  </td>
                ))}
                {vectors.length === 0 && <td />}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}
