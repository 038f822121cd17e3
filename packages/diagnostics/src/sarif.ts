/** Diagnostics as a SARIF 2.1.0 log, within what GitHub code scanning takes. */
import {
  chainOf,
  type Diagnostic,
  isInSource,
  type Label,
  notesOf,
} from "./diagnostic.ts";
import { readable } from "./readable.ts";

export interface CodeTexts {
  readonly summary: string;
  readonly description: string;
  /** Plain text, which may have several lines. */
  readonly help: string;
}

export interface SarifContext {
  readonly tool: { readonly name: string; readonly version: string };
  readonly textsOf: (code: string) => CodeTexts | undefined;
  /** The URI of a file that a location names. */
  readonly uriOf: (file: string) => string;
}

export function toSarif(
  diagnostics: readonly Diagnostic[],
  context: SarifContext,
): object {
  // A SARIF result needs a location, so a diagnostic with none becomes a tool notification.
  const all = diagnostics.map(readable);
  const placed = all.filter(({ labels }) => labels.length > 0);
  const unplaced = all.filter(({ labels }) => labels.length === 0);
  const codes = [...new Set(placed.map(({ code }) => code))];

  const run = {
    tool: {
      driver: {
        ...context.tool,
        rules: codes.map((code) => ruleOf(code, context.textsOf(code))),
      },
    },
    invocations: [
      {
        executionSuccessful: unplaced.every(
          ({ severity }) => severity !== "error",
        ),
        toolExecutionNotifications: unplaced.map((diagnostic) => ({
          descriptor: { id: diagnostic.code },
          level: diagnostic.severity,
          message: messageOf(diagnostic),
        })),
      },
    ],
    columnKind: "utf16CodeUnits",
    results: placed.map((diagnostic) =>
      resultOf(diagnostic, codes.indexOf(diagnostic.code), context),
    ),
  };
  return {
    $schema:
      "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
    version: "2.1.0",
    runs: [run],
  };
}

function ruleOf(id: string, texts: CodeTexts | undefined): object {
  return {
    id,
    ...(texts && {
      shortDescription: plain(texts.summary),
      fullDescription: plain(texts.description),
      help: plain(texts.help),
    }),
  };
}

function resultOf(
  diagnostic: Diagnostic,
  ruleIndex: number,
  { uriOf }: SarifContext,
): object {
  const [culprit, ...causes] = placesOf(diagnostic).map((label) =>
    locationOf(label, uriOf),
  );
  return {
    ruleId: diagnostic.code,
    ruleIndex,
    level: diagnostic.severity,
    message: messageOf(diagnostic),
    locations: [culprit],
    relatedLocations: causes.map((cause, at) => ({ id: at + 1, ...cause })),
  };
}

function placesOf(diagnostic: Diagnostic): Label[] {
  return [...diagnostic.labels, ...chainOf(diagnostic)];
}

/** Viewers show a related location where the message links to it, as in `[text](1)`. */
function messageOf(diagnostic: Diagnostic): object {
  const { message, help } = diagnostic;
  const [culprit, ...causes] = placesOf(diagnostic);
  const place = culprit && placeInBinary(culprit);
  const links = causes.map((cause, at) => {
    const text = [cause.message ?? "see also", placeInBinary(cause)]
      .filter(Boolean)
      .join(", ")
      .replace(/[\\[\]]/g, "\\$&");
    return `[${text}](${at + 1})`;
  });

  const lines = [
    place ? `${message}, ${place}` : message,
    ...links,
    ...notesOf(diagnostic).map((note) => `note: ${note}`),
    ...(help ? [`help: ${help}`] : []),
  ];
  return plain(lines.join("\n"));
}

function placeInBinary({ location }: Label): string | undefined {
  if (isInSource(location) || !location.symbol) return undefined;
  const { symbol, excerpt } = location;
  return excerpt ? `at ${symbol}: ${excerpt}` : `at ${symbol}`;
}

function locationOf(
  { location, message }: Label,
  uriOf: SarifContext["uriOf"],
): object {
  const artifactLocation = { uri: uriOf(location.file) };
  const said = message && { message: plain(message) };

  if (!isInSource(location)) {
    const { symbol, source } = location;
    return {
      // Code scanning wants a line of every file, even of one that has none.
      physicalLocation: {
        artifactLocation: { uri: uriOf((source ?? location).file) },
        region: { startLine: source?.line ?? 1 },
      },
      ...(symbol && { logicalLocations: [{ name: symbol }] }),
      ...said,
    };
  }

  const { line, column, length } = location;
  const region = {
    startLine: line,
    startColumn: column,
    endLine: line,
    endColumn: column + length,
  };
  return { physicalLocation: { artifactLocation, region }, ...said };
}

/** A single brace would open a placeholder. */
function plain(text: string): { readonly text: string } {
  return { text: text.replace(/[{}]/g, "$&$&") };
}
