/** The analysis's values in the protocol's terms. Both count columns in UTF-16 code units. */
import {
  type Diagnostic,
  isInSource,
  notesOf,
  type SourceLocation,
  type Span,
} from "@linx/diagnostics";
import * as lsp from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import {
  type Colour,
  type Heading,
  rootOf,
  type Suggestion,
} from "../analysis/index.ts";

type UriOf = (file: string) => string;

export function rangeIn(document: TextDocument, span: Span): lsp.Range {
  return {
    start: document.positionAt(span.start),
    end: document.positionAt(span.end),
  };
}

export function locationOf(place: SourceLocation, uriOf: UriOf): lsp.Location {
  const { file, line, column, length } = place;
  const start = column - 1;
  const range = lsp.Range.create(line - 1, start, line - 1, start + length);
  return { uri: uriOf(file), range };
}

/** A mistake in a macro or an included file is marked at the line of the document that led to it. */
export function diagnosticOf(
  diagnostic: Diagnostic,
  uri: string,
  uriOf: UriOf,
): lsp.Diagnostic {
  const { severity, code, message, labels, help } = diagnostic;
  const [culprit, ...causes] = labels.flatMap(({ location, message }) =>
    isInSource(location) ? { location, message } : [],
  );
  const root = culprit && locationOf(rootOf(culprit.location), uriOf);
  const range = root?.uri === uri ? root.range : lsp.Range.create(0, 0, 0, 0);

  const chain = culprit?.location.chain ?? [];
  const isElsewhere = culprit && (chain.length > 0 || root?.uri !== uri);
  const related = [
    ...(isElsewhere ? [{ ...culprit, message: "the mistake is here" }] : []),
    ...chain.slice(0, -1),
    ...causes,
  ];
  const lines = [
    message,
    culprit?.message,
    ...notesOf(diagnostic).map((note) => `note: ${note}`),
    help && `help: ${help}`,
  ];
  return {
    range,
    severity: severities[severity],
    code,
    source: "linx",
    message: lines.filter(Boolean).join("\n"),
    relatedInformation: related.map(({ location, message = "see here" }) => ({
      location: locationOf(location, uriOf),
      message,
    })),
  };
}

const severities = {
  error: lsp.DiagnosticSeverity.Error,
  warning: lsp.DiagnosticSeverity.Warning,
} as const;

const symbolKinds: Readonly<Record<Heading["kind"], lsp.SymbolKind>> = {
  code: lsp.SymbolKind.Function,
  body: lsp.SymbolKind.Method,
  data: lsp.SymbolKind.Variable,
  constant: lsp.SymbolKind.Constant,
  macro: lsp.SymbolKind.Operator,
};

export function symbolOf(
  { name, kind, span, extent, children }: Heading,
  document: TextDocument,
): lsp.DocumentSymbol {
  return {
    name,
    detail: kind,
    kind: symbolKinds[kind],
    range: rangeIn(document, extent),
    selectionRange: rangeIn(document, span),
    children: children.map((child) => symbolOf(child, document)),
  };
}

export const completionKinds: Readonly<
  Record<Suggestion["kind"], lsp.CompletionItemKind>
> = {
  mnemonic: lsp.CompletionItemKind.Function,
  directive: lsp.CompletionItemKind.Keyword,
  operand: lsp.CompletionItemKind.Variable,
  label: lsp.CompletionItemKind.Reference,
  constant: lsp.CompletionItemKind.Constant,
  macro: lsp.CompletionItemKind.Snippet,
  parameter: lsp.CompletionItemKind.TypeParameter,
};

/** Only the protocol's own types, for which every theme has a colour. */
export const tokenTypes: Readonly<Record<Colour, string>> = {
  header: "keyword",
  mnemonic: "function",
  directive: "macro",
  macro: "macro",
  register: "variable",
  relative: "type",
  formal: "parameter",
  parameter: "parameter",
  keyword: "enumMember",
  label: "namespace",
  constant: "property",
  number: "number",
  string: "string",
  comment: "comment",
};

export const legend: lsp.SemanticTokensLegend = {
  tokenTypes: [...new Set(Object.values(tokenTypes))],
  tokenModifiers: ["definition"],
};
