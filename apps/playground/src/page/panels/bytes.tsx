/** The bytes of each line, and the fields that its bits fall into. */
import type { JSX } from "preact";
import { bitsInRow, type Field } from "../../protocol/source-views.ts";
import { useAnswer } from "../hooks/use-answer.ts";
import { useKeptInSight, useLastChanged } from "../hooks/use-following.ts";
import { Empty } from "./empty.tsx";
import { ExcerptNote } from "./excerpt-note.tsx";
import type { PanelProps } from "./props.ts";

export function BytesPanel(props: PanelProps): JSX.Element | null {
  const { analyst, source, cursorLine, position, onLine } = props;
  const followed = useLastChanged(position?.line, cursorLine) ?? cursorLine;
  const excerpt = useAnswer(
    () => analyst.ask("bytes", source, followed),
    [source, followed],
  );
  const keptInSight = useKeptInSight();

  if (!excerpt) return null;
  if (excerpt.content.length === 0)
    return (
      <Empty icon="instruction" title="No instructions">
        Write an instruction, and its bits appear here, field by field.
      </Empty>
    );

  const nearest =
    excerpt.content.find(({ lines }) => lines.includes(followed)) ??
    excerpt.content.find(({ line }) => line >= followed);
  return (
    <>
      <ExcerptNote lines={excerpt.lines} />
      <ol class="encodings">
        {excerpt.content.map((encoding, at) => {
          const { line, lines, text, summary, bytes, rows } = encoding;
          return (
            <li
              key={at}
              ref={encoding === nearest ? keptInSight : undefined}
              data-first={encoding.isFirst || undefined}
              data-selected={lines.includes(cursorLine) || undefined}
              aria-current={line === position?.line ? "step" : undefined}
            >
              <button
                type="button"
                class="link"
                tabIndex={-1}
                aria-label={`Line ${line}`}
                onClick={() => onLine(line)}
              >
                {line}
              </button>
              <code title={summary}>{text}</code>
              <span class="bytes">
                {encoding.isIncomplete && <em>before linking</em>}
                {bytes}
              </span>
              {rows.map((fields, row) => (
                <div key={row} class="fields">
                  {fields.map(fieldBox)}
                </div>
              ))}
            </li>
          );
        })}
      </ol>
    </>
  );
}

function fieldBox({ high, low, digits, name, tint }: Field): JSX.Element {
  const flexBasis = `${(100 * digits.length) / bitsInRow}%`;
  return (
    <span
      key={low}
      class="field"
      style={{ flexBasis, "--hue": tint && `var(--${tint})` }}
      title={high === low ? `bit ${low}` : `bits ${high} to ${low}`}
    >
      <code>{digits}</code>
      <small>{name ?? "fixed"}</small>
    </span>
  );
}
