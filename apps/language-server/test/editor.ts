/** A client of the bundled server, as an editor is. `npm test` builds it first. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { createProtocolConnection } from "vscode-languageserver/node";

const binary = join(import.meta.dirname, "../../cli/bin/linx.cjs");

export async function startEditor(...flags) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "linx-lsp-")));
  const server = spawn(process.execPath, [binary, "lsp", ...flags], {
    cwd: folder,
    stdio: ["pipe", "pipe", "inherit"],
  });
  const connection = createProtocolConnection(server.stdout, server.stdin);
  const waiting = new Map();
  connection.onNotification("textDocument/publishDiagnostics", (published) =>
    waiting.get(published.uri)?.(published.diagnostics),
  );
  let onRefresh = () => {};
  connection.onRequest("workspace/inlayHint/refresh", () => onRefresh());
  connection.listen();
  const { capabilities } = await connection.sendRequest("initialize", {
    processId: null,
    rootUri: null,
    capabilities: { workspace: { inlayHint: { refreshSupport: true } } },
  });
  await connection.sendNotification("initialized", {});

  const uriOf = (name) => pathToFileURL(join(folder, name)).href;
  let opened = 0;

  async function open(text, name = `${opened++}.s`) {
    const uri = uriOf(name);
    const published = () => new Promise((done) => waiting.set(uri, done));
    const notify = (method, more, params) => {
      const diagnostics = published();
      connection.sendNotification(`textDocument/${method}`, {
        textDocument: { uri, ...more },
        ...params,
      });
      return diagnostics;
    };
    const ask = (method, params) =>
      connection.sendRequest(`textDocument/${method}`, {
        textDocument: { uri },
        ...params,
      });

    /** The place of the `|` in a part of the text. */
    const find = (marked) => {
      const start = text.indexOf(marked.replace("|", ""));
      if (start < 0) throw new Error(`the text has no ${marked}`);
      const lines = text.slice(0, start + marked.indexOf("|")).split("\n");
      return { line: lines.length - 1, character: lines.at(-1).length };
    };

    let version = 1;
    return {
      uri,
      ask,
      find,
      published,
      diagnostics: await notify("didOpen", {
        languageId: "linx",
        version,
        text,
      }),
      at: (marked, method, params) =>
        ask(method, { position: find(marked), ...params }),
      lineOf: ({ range }) => text.split(/\r?\n/)[range.start.line].trim(),
      textOf: ({ range: { start, end } }) =>
        text.split(/\r?\n/)[start.line].slice(start.character, end.character),
      close: () => notify("didClose"),
      replace(old, fresh) {
        const range = { start: find(`|${old}`), end: find(`${old}|`) };
        text = text.replace(old, fresh);
        const contentChanges = [{ range, text: fresh }];
        return notify("didChange", { version: ++version }, { contentChanges });
      },
    };
  }

  return {
    capabilities,
    connection,
    open,
    uriOf,
    hintsRefreshed: () => new Promise((done) => (onRefresh = done)),
    write: (name, text) => writeFileSync(join(folder, name), text),
    /** Gives the server's exit status. */
    async stop() {
      const exit = once(server, "exit");
      await connection.sendRequest("shutdown");
      await connection.sendNotification("exit");
      const [status] = await exit;
      rmSync(folder, { recursive: true });
      return status;
    },
  };
}
