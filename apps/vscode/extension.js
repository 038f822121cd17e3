// Starts `linx lsp`, which does all the work.
import { workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client;

export function activate() {
  const { path, flags } = workspace.getConfiguration("linx");
  client = new LanguageClient(
    "linx",
    "Linx",
    { command: path, args: ["lsp", ...flags] },
    { documentSelector: [{ language: "linx" }] },
  );
  return client.start();
}

export function deactivate() {
  return client?.stop();
}
