/** Diagnostics as people read them: a code, the culprit under a caret, its causes, and a hint. */
import { groupBy } from "./collections.ts";
import {
  chainOf,
  type Diagnostic,
  isInSource,
  type Label,
  notesOf,
  offsetInExcerpt,
  type SourceLocation,
} from "./diagnostic.ts";
import { readable } from "./readable.ts";
import { renderState } from "./render-state.ts";

/** A longer line is shown only around its caret. */
const maxExcerpt = 160;

/** A long chain of macro calls is shown only by this many links at each end. */
const linksAtEachEnd = 4;

export function renderText(diagnostic: Diagnostic): string {
  const { severity, code, state } = diagnostic;
  const shown = readable(diagnostic);
  const { message, labels, help } = shown;
  const chain = chainOf(diagnostic);
  const lineNumbers = [...labels, ...chain].map(({ location }) =>
    isInSource(location) ? location.line : 0,
  );
  const margin = " ".repeat(String(Math.max(0, ...lineNumbers)).length);

  const lines = [
    `${severity}[${code}]: ${message}`,
    ...groupByFile(labels).flatMap((group) =>
      renderGroup(group, labels[0], margin),
    ),
    ...renderChain(chain, margin),
    ...notesOf(shown).map((note) => `${margin} = note: ${note}`),
    ...(help ? [`${margin} = help: ${help}`] : []),
    ...(state ? renderState(state, margin) : []),
  ];
  return `${lines.map(printable).join("\n")}\n`;
}

function renderChain(chain: readonly Label[], margin: string): string[] {
  const render = (links: readonly Label[]): string[] =>
    links.flatMap((link) => renderGroup([link], undefined, margin));

  const hidden = chain.length - 2 * linksAtEachEnd;
  if (hidden < 2) return render(chain);
  return [
    ...render(chain.slice(0, linksAtEachEnd)),
    `${margin}::: ${hidden} more steps`,
    ...render(chain.slice(-linksAtEachEnd)),
  ];
}

/** Labels in one source file share an excerpt. Those in binaries stand alone. */
function groupByFile(labels: readonly Label[]): Label[][] {
  const groups = groupBy(labels, (label) =>
    isInSource(label.location) ? label.location.file : label,
  );
  return [...groups.values()];
}

function renderGroup(
  group: readonly Label[],
  culprit: Label | undefined,
  margin: string,
): string[] {
  const [first] = group as [Label];
  const { location, message } = first;
  const arrow = `${margin}${first === culprit ? "-->" : ":::"}`;

  if (!isInSource(location)) {
    const { file, symbol, excerpt, source } = location;
    const place = symbol ? `${file}: ${symbol}` : file;
    const head = source
      ? `${arrow} ${source.file}:${source.line} (${place})`
      : `${arrow} ${place}`;
    if (!excerpt) return [message ? `${head}: ${message}` : head];
    return [
      head,
      `${margin} | ${excerpt}`,
      underline(margin, "", excerpt, first === culprit, message),
    ];
  }

  const placeOf = (label: Label): SourceLocation =>
    label.location as SourceLocation;
  const lines = [
    `${arrow} ${location.file}:${location.line}:${location.column}`,
    `${margin} |`,
  ];
  let last: number | undefined;
  let shown: string | undefined;
  for (const label of group.toSorted(
    (a, b) => placeOf(a).line - placeOf(b).line,
  )) {
    const { line } = placeOf(label);
    const [before, marked, after] = split(placeOf(label));
    if (last !== undefined && line > last + 1) lines.push("...");
    // Labels that are far apart on a long line each need their own part of it.
    const text = `${String(line).padStart(margin.length)} | ${before}${marked}${after}`;
    if (text !== shown) lines.push(text);
    shown = text;
    lines.push(
      underline(margin, before, marked, label === culprit, label.message),
    );
    last = line;
  }
  return lines;
}

function split(
  location: SourceLocation,
): [before: string, marked: string, after: string] {
  const { excerpt, length } = location;
  const start = offsetInExcerpt(location);
  const end = start + Math.min(length, maxExcerpt);
  const part = (from: number, to: number): string =>
    excerpt.slice(from, to).replaceAll("\t", "    ");
  return [
    part(Math.max(0, start - maxExcerpt), start),
    part(start, end),
    part(end, end + maxExcerpt),
  ];
}

function underline(
  margin: string,
  before: string,
  marked: string,
  isCulprit: boolean,
  message = "",
): string {
  const marks = (isCulprit ? "^" : "-").repeat(Math.max(1, columnsOf(marked)));
  return `${margin} | ${" ".repeat(columnsOf(before))}${marks} ${message}`.trimEnd();
}

/** Chinese characters and full-width punctuation take two columns of a terminal. */
function columnsOf(text: string): number {
  return text.replace(/[\u2e80-\ua4cf\uff01-\uff60]/g, "  ").length;
}

/** Replaces control characters, so that a source cannot send escape sequences to the terminal. */
function printable(line: string): string {
  return line.replace(/\p{Cc}/gu, "\ufffd");
}
