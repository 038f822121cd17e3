/** The answer to each request. */
import type { SourceLocation } from "@linx/diagnostics";
import * as lsp from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import {
  type Analysis,
  coloursOf,
  completionAt,
  definitionsAt,
  documentationOf,
  hintsIn,
  hoverAt,
  outlineOf,
  referencesAt,
  renamingAt,
} from "../analysis/index.ts";
import {
  completionKinds,
  legend,
  locationOf,
  rangeIn,
  symbolOf,
  tokenTypes,
} from "./conversions.ts";
import type { Workspace } from "./workspace.ts";

export const capabilities: lsp.ServerCapabilities = {
  textDocumentSync: {
    openClose: true,
    change: lsp.TextDocumentSyncKind.Incremental,
    save: true,
  },
  completionProvider: { triggerCharacters: [".", ">"], resolveProvider: true },
  hoverProvider: true,
  definitionProvider: true,
  referencesProvider: true,
  renameProvider: { prepareProvider: true },
  documentSymbolProvider: true,
  semanticTokensProvider: { legend, full: true },
  inlayHintProvider: true,
};

interface Subject {
  readonly document: TextDocument;
  readonly analysis: Analysis;
  /** Of the request's position, if it has one. */
  readonly offset: number;
}

interface Question {
  readonly textDocument: lsp.TextDocumentIdentifier;
  readonly position?: lsp.Position;
}

export function answerRequests(
  connection: lsp.Connection,
  documents: lsp.TextDocuments<TextDocument>,
  workspace: Workspace,
): void {
  const locate = (place: SourceLocation): lsp.Location =>
    locationOf(place, workspace.uriOf);
  const about =
    <Asked extends Question, Answer>(
      answer: (subject: Subject, question: Asked) => Answer,
    ) =>
    (question: Asked): Answer | null => {
      const document = documents.get(question.textDocument.uri);
      if (!document) return null;
      const analysis = workspace.analysisOf(document);
      const { position } = question;
      const offset = position ? document.offsetAt(position) : 0;
      return answer({ document, analysis, offset }, question);
    };

  connection.onHover(about(hover));
  connection.onCompletion(about(completion));
  connection.onCompletionResolve(withDocumentation);
  connection.languages.inlayHint.on(about(hints));
  connection.languages.semanticTokens.on(about(tokens));
  connection.onDocumentSymbol(
    about(({ analysis, document }) =>
      outlineOf(analysis).map((heading) => symbolOf(heading, document)),
    ),
  );

  connection.onDefinition(
    about(({ analysis, offset }) =>
      definitionsAt(analysis, offset).map(locate),
    ),
  );
  connection.onReferences(
    about(({ analysis, offset }, { context }) =>
      referencesAt(analysis, offset, context.includeDeclaration).map(locate),
    ),
  );

  connection.onPrepareRename(
    about((subject) => rangeIn(subject.document, renaming(subject).word)),
  );
  connection.onRenameRequest(
    about((subject, { newName }) => {
      const changes: Record<string, lsp.TextEdit[]> = {};
      for (const place of renaming(subject, newName).places) {
        const { uri, range } = locate(place);
        changes[uri] ??= [];
        changes[uri].push({ range, newText: newName });
      }
      return { changes };
    }),
  );
}

function renaming(
  { analysis, offset }: Subject,
  name?: string,
): Exclude<ReturnType<typeof renamingAt>, { refusal: string }> {
  const found = renamingAt(analysis, offset, name);
  if ("word" in found) return found;
  throw new lsp.ResponseError(lsp.LSPErrorCodes.RequestFailed, found.refusal);
}

function markdown(value: string): lsp.MarkupContent {
  return { kind: lsp.MarkupKind.Markdown, value };
}

function hover({ analysis, offset, document }: Subject): lsp.Hover | null {
  const found = hoverAt(analysis, offset);
  if (!found) return null;
  const range = rangeIn(document, found.span);
  return { range, contents: markdown(found.markdown) };
}

function completion(subject: Subject): lsp.CompletionList {
  const { analysis, offset, document } = subject;
  const { span, suggestions } = completionAt(analysis, offset);
  const range = rangeIn(document, span);
  return {
    // More typing brings the suffixes.
    isIncomplete: true,
    items: suggestions.map(({ text, kind, detail }) => ({
      label: text,
      kind: completionKinds[kind],
      detail,
      textEdit: { range, newText: text },
      data: kind === "mnemonic" ? analysis.isa.dialect.name : undefined,
    })),
  };
}

function withDocumentation(item: lsp.CompletionItem): lsp.CompletionItem {
  const text = item.data && documentationOf(item.label, item.data);
  return text ? { ...item, documentation: markdown(text) } : item;
}

function hints(
  { analysis, document }: Subject,
  { range }: lsp.InlayHintParams,
): lsp.InlayHint[] {
  const start = document.offsetAt(range.start);
  const end = document.offsetAt(range.end);
  return hintsIn(analysis, { start, end }).map(({ offset, text }) => ({
    position: document.positionAt(offset),
    label: text,
    paddingLeft: true,
  }));
}

function tokens({ analysis, document }: Subject): lsp.SemanticTokens {
  const builder = new lsp.SemanticTokensBuilder();
  const spans = coloursOf(analysis);
  for (const { start, end, colour, isDefinition } of spans) {
    const { line, character } = document.positionAt(start);
    const type = legend.tokenTypes.indexOf(tokenTypes[colour]);
    builder.push(line, character, end - start, type, isDefinition ? 1 : 0);
  }
  return { data: builder.build().data };
}
