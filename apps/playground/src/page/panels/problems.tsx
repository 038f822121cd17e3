/** What the assembler, the validator, the linker, the sanitizer and a trap have to say. */
import type { JSX } from "preact";
import type { Problem, TextRange } from "../../protocol/source-views.ts";
import { Prose } from "../widgets/wording.tsx";
import { Empty } from "./empty.tsx";

interface Props {
  readonly problems: readonly Problem[];
  readonly onPlace: (place: TextRange) => void;
}

export function ProblemsPanel({ problems, onPlace }: Props): JSX.Element {
  if (problems.length === 0)
    return (
      <Empty icon="check" title="No problems">
        Each block is checked against the rules as you type.
      </Empty>
    );

  const goToCulprit = (
    { target }: Event,
    remarks: Problem["remarks"],
  ): void => {
    const place = remarks.find((remark) => remark.place)?.place;
    const isSelecting =
      getSelection()?.containsNode(target as Node, true) &&
      !getSelection()?.isCollapsed;
    if (place && !isSelecting && !(target as Element).closest("button"))
      onPlace(place);
  };

  return (
    <ul class="problems">
      {problems.map(
        ({ severity, code, message, remarks, notes, help, rule }, at) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents: the keyboard has the button of each line
          <li key={at} onClick={(event) => goToCulprit(event, remarks)}>
            <h2>
              <span class={`code ${severity}`}>
                {severity}[{code}]
              </span>
              <span>
                <Prose text={message} />
              </span>
            </h2>
            <dl>
              {remarks.map(({ place, where, message, excerpt }) => (
                <Detail
                  key={where}
                  text={message}
                  excerpt={excerpt}
                  term={
                    place ? (
                      <button
                        type="button"
                        class="link"
                        onClick={() => onPlace(place)}
                      >
                        {where}
                      </button>
                    ) : (
                      where
                    )
                  }
                />
              ))}
              {notes.map((note) => (
                <Detail key={note} term="note" text={note} />
              ))}
              {help && <Detail term="help" text={help} />}
              {rule && <Detail term="rule" text={rule} />}
            </dl>
          </li>
        ),
      )}
    </ul>
  );
}

function Detail(props: {
  readonly term: JSX.Element | string;
  readonly text?: string;
  /** It is shown where there is no text. */
  readonly excerpt?: string;
}): JSX.Element {
  return (
    <>
      <dt>{props.term}</dt>
      <dd>
        {props.text ? (
          <Prose text={props.text} />
        ) : (
          <samp>{props.excerpt}</samp>
        )}
      </dd>
    </>
  );
}
