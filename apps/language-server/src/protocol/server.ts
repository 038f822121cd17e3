/** The Language Server Protocol, over standard input and output. */
import {
  createConnection,
  StreamMessageWriter,
  TextDocuments,
} from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { CheckingReader } from "./checking-reader.ts";
import { diagnosticOf } from "./conversions.ts";
import { answerRequests, capabilities } from "./requests.ts";
import { type Settings, Workspace } from "./workspace.ts";

export type { Settings };

/** In milliseconds. Debounces edits: those that queued up during one analysis share the next. */
const debounce = 1;

/** Serves until the editor says `exit`, or closes standard input. */
export function serve(settings: Settings, version: string): void {
  const writer = new StreamMessageWriter(process.stdout);
  const reader = new CheckingReader(process.stdin, writer);
  process.stdin.on("end", () => process.exit(reader.isShutDown ? 0 : 1));

  const connection = createConnection(reader, writer);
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
    }, debounce);
  };

  const publish = (document: TextDocument): void => {
    const { uri, version } = document;
    try {
      const diagnostics = workspace
        .analysisOf(document)
        .diagnostics.map((each) => diagnosticOf(each, uri, workspace.uriOf));
      connection.sendDiagnostics({ uri, version, diagnostics });
    } catch (error) {
      // A crash on one document must not stop the server.
      connection.console.error(`${uri}: ${(error as Error).stack}`);
    }
  };

  // The hints of a body may come from a header in another document.
  let supportsRefresh = false;
  const refreshHints = (): void => {
    if (supportsRefresh)
      connection.languages.inlayHint.refresh().catch(() => {});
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
    supportsRefresh = ofEditor.workspace?.inlayHint?.refreshSupport ?? false;
    return { capabilities, serverInfo: { name: "linx", version } };
  });
  answerRequests(connection, documents, workspace);
  documents.listen(connection);
  connection.listen();
}
