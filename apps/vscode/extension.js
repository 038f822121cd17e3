// Starts `linx lsp` and `linx dap`, which do all the work.
import { execFile } from "node:child_process";
import { dirname } from "node:path";
import { promisify } from "node:util";
import {
  DebugAdapterExecutable,
  debug,
  EvaluatableExpression,
  languages,
  window,
  workspace,
} from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

/** A symbol, a named value or a register, with its suffixes. */
const operand = /%?[A-Za-z_.][\w$]*(?:#\d+)?[\w.$]*/;

let client;

export async function activate({ subscriptions }) {
  const { path, flags } = workspace.getConfiguration("linx");
  try {
    await promisify(execFile)(path, ["--version"]);
  } catch (error) {
    window.showErrorMessage(
      `Cannot run \`${path}\` (${error.code}). Install linx-toolchain globally, or give the command's full path in the setting linx.path. Then reload the window.`,
    );
    return;
  }

  subscriptions.push(
    debug.registerDebugAdapterDescriptorFactory("linx", {
      createDebugAdapterDescriptor: () =>
        new DebugAdapterExecutable(path, ["dap"]),
    }),
    debug.registerDebugConfigurationProvider("linx", {
      resolveDebugConfiguration: (folder, given) =>
        completeLaunch(folder, given, flags),
    }),
    languages.registerEvaluatableExpressionProvider("linx", {
      provideEvaluatableExpression(document, position) {
        const range = document.getWordRangeAtPosition(position, operand);
        return range && new EvaluatableExpression(range);
      },
    }),
  );

  client = new LanguageClient(
    "linx",
    "Linx",
    { command: path, args: ["lsp", ...flags] },
    { documentSelector: [{ language: "linx" }] },
  );
  await client.start();
}

export function deactivate() {
  return client?.stop();
}

/** With no launch.json, F5 gives an empty configuration, and means the open file. */
function completeLaunch(folder, given, flags) {
  const file = window.activeTextEditor?.document.uri.fsPath;
  return {
    type: "linx",
    request: "launch",
    name: "Debug this file",
    program: file,
    cwd: folder?.uri.fsPath ?? (file && dirname(file)),
    ...given,
    flags: flags.concat(given.flags ?? []),
  };
}
