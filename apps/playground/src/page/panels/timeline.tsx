/** The estimated cycles of the whole run: a track for each unit, advice, and the costliest lines. */
import { groupBy, numberText, percentText } from "@linx/diagnostics";
import type { CodePlace, TimelineBar } from "@linx/toolchain";
import type { JSX } from "preact";
import type { Timeline } from "../../protocol/timing-views.ts";
import { useAnswer } from "../hooks/use-answer.ts";
import { Prose } from "../widgets/wording.tsx";
import { Empty } from "./empty.tsx";
import type { PanelProps } from "./props.ts";

const maxLines = 5;

const cutShortTexts = {
  trap: "The program trapped, so this is only the part before the trap.",
  time: "The program runs too long to estimate here, so this is only its beginning.",
};

export function TimelinePanel(props: PanelProps): JSX.Element {
  const { analyst, source, lanes, onLine } = props;
  const answer = useAnswer(
    async () => ({
      source,
      timeline: await analyst.ask("timeline", source, lanes),
    }),
    [source, lanes],
  );
  // An executable's estimate may take seconds, and another program's would mislead meanwhile.
  if (!answer || (answer.source !== source && typeof source !== "string"))
    return (
      <Empty icon="tile" title="Estimating">
        The program is run once, to count its cycles.
      </Empty>
    );
  if (!answer.timeline)
    return (
      <Empty icon="tile" title="No estimate">
        Once the program builds, its estimated cycles appear here.
      </Empty>
    );

  const { cycles, cutShortBy } = answer.timeline;
  const link = ({ line, symbol }: CodePlace): JSX.Element =>
    line === undefined ? (
      <code>{symbol}</code>
    ) : (
      <button type="button" class="link" onClick={() => onLine(line)}>
        line {line}
      </button>
    );

  return (
    <div class="timeline">
      <header>
        <h2>About {numberText(cycles.total)} cycles</h2>
        <p>
          An estimate. The {cycles.boundBy} unit sets a lower bound of{" "}
          {numberText(cycles.lowerBound)}.
        </p>
      </header>
      {cutShortBy && <p class="caveat">{cutShortTexts[cutShortBy]}</p>}
      <Tracks {...props} {...answer.timeline} />

      <ul>
        {cycles.advice.map((advice) => (
          <li key={advice.kind}>
            {link(advice)}
            <span>
              <Prose text={`${advice.message}: ${advice.help}.`} />{" "}
              <strong>Gain: {percentText(advice.saves / cycles.total)}</strong>
            </span>
          </li>
        ))}
      </ul>
      <ul>
        {cycles.lines.slice(0, maxLines).map((row, at) => (
          <li key={at}>
            {link(row)}
            <span>
              {row.operation}: {numberText(row.cycles)} cycles, for{" "}
              {numberText(row.amount)} {row.quantity}
            </span>
          </li>
        ))}
      </ul>
      {cycles.uncalibrated.length > 0 && (
        <p class="caveat">
          The model is uncalibrated for {cycles.uncalibrated.join(", ")}.
        </p>
      )}
    </div>
  );
}

/** From the first bar to the last, since scalar code before and after has none. */
function Tracks(props: PanelProps & Timeline): JSX.Element {
  const { bars, omittedBars, cursorLine, onLine } = props;
  if (bars.length === 0)
    return (
      <p class="caveat">
        This run has no tile block or separated block to draw.
      </p>
    );

  const first = Math.min(...bars.map(({ start }) => start));
  const last = Math.max(...bars.map(({ end }) => end));
  const share = (cycles: number): string =>
    `${(100 * cycles) / (last - first)}%`;
  const tracks = groupBy(bars, ({ track }) => track);

  return (
    <div class="tracks">
      {[...tracks].map(([name, onTrack]) => (
        <div key={name} data-unit={onTrack[0]?.unit}>
          <span>{name}</span>
          <div class="track">
            {onTrack.map((bar, at) => (
              <button
                key={at}
                type="button"
                tabIndex={-1}
                title={titleOf(bar)}
                data-selected={bar.lines.includes(cursorLine) || undefined}
                style={{
                  left: share(bar.start - first),
                  width: share(bar.end - bar.start),
                }}
                onClick={() => bar.line && onLine(bar.line)}
              />
            ))}
          </div>
        </div>
      ))}
      <p>
        <span>cycle {numberText(first)}</span>
        {omittedBars > 0 && (
          <span>{numberText(omittedBars)} later blocks are not drawn</span>
        )}
        <span>{numberText(last)}</span>
      </p>
    </div>
  );
}

function titleOf(bar: TimelineBar): string {
  const place = bar.line === undefined ? bar.symbol : `line ${bar.line}`;
  const wait = bar.waitedFor ? `, after waiting for ${bar.waitedFor}` : "";
  return `${bar.operation} at ${place}: cycles ${numberText(bar.start)} to ${numberText(bar.end)}${wait}`;
}
