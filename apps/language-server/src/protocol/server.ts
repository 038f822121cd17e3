/** The Language Server Protocol, over standard input and output. */
import { createConnection, TextDocuments } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { diagnosticOf } from "./conversions.ts";
import { answerRequests, capabilities } from "./requests.ts";
import { type Settings, Workspace } from "./workspace.ts";

export type { Settings };

/** In milliseconds. Edits that have queued up behind an analysis are read first, and share the next. */
const pause = 1;

/** Serves until the editor says `exit`, or closes standard input. */
export function serve(settings: Settings, version: string): void {
  const connection = createConnection(process.stdin, process.stdout);
  const documents = new TextDocuments(TextDocument);
  const workspace = new Workspace(settings);

  const stale = new Set<TextDocument>();
  let timer: NodeJS.Timeout | undefined;
  const refresh = (changed: readonly TextDocument[]): void => {
    for (const document of changed) stale.add(document);
    clearTimeout(timer);
    timer = setTimeout(() => {
      for (const document of stale) publish(document);
      stale.clear();
    }, pause);
  };

  const publish = (document: TextDocument): void => {
    const { uri, version } = document;
    try {
      const diagnostics = workspace
        .analysisOf(document)
        .diagnostics.map((each) => diagnosticOf(each, uri, workspace.uriOf));
      connection.sendDiagnostics({ uri, version, diagnostics });
    } catch (error) {
      // A defect that one text brings out must not end the service to all.
      connection.console.error(`${uri}: ${(error as Error).stack}`);
    }
  };

  // The hints of a body may come from a header in another document.
  let takesRefresh = false;
  const refreshHints = (): void => {
    if (takesRefresh) connection.languages.inlayHint.refresh().catch(() => {});
  };

  documents.onDidChangeContent(({ document }) =>
    refresh(workspace.update(document)),
  );
  documents.onDidOpen(refreshHints);
  documents.onDidSave(() => {
    refresh(workspace.forgetIncluded());
    refreshHints();
  });
  documents.onDidClose(({ document }) => {
    stale.delete(document);
    connection.sendDiagnostics({ uri: document.uri, diagnostics: [] });
    refresh(workspace.close(document));
    refreshHints();
  });

  connection.onInitialize(({ capabilities: ofEditor }) => {
    takesRefresh = ofEditor.workspace?.inlayHint?.refreshSupport ?? false;
    return { capabilities, serverInfo: { name: "linx", version } };
  });
  answerRequests(connection, documents, workspace);
  documents.listen(connection);
  connection.listen();
}
