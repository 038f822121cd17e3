/** The time from an edit of a 5,000-line file to fresh diagnostics from `linx lsp`, as an editor sees it. */
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  createProtocolConnection,
  DidChangeTextDocumentNotification,
  DidOpenTextDocumentNotification,
  InitializeRequest,
  PublishDiagnosticsNotification,
  Range,
} from "vscode-languageserver/node";
import { cli } from "./contender.ts";

const length = 5000;
const edits = 40;
const uri = "untitled:large.s";

/** Copies of the examples, without their comments. Each copy has names of its own. */
function program(): string[] {
  const folder = join(import.meta.dirname, "../../../fixtures/examples");
  const examples = ["gemm", "softmax", "mandelbrot", "layer-norm"].map((name) =>
    readFileSync(join(folder, `${name}.s`), "utf8").replace(/(^|\s)#.*/gm, ""),
  );

  const lines: string[] = [];
  for (let copy = 0; lines.length < length; copy++) {
    const text = examples[copy % examples.length] ?? "";
    const labels = text.match(/^[a-z.][\w.]*(?=:)/gim) ?? [];
    const renamed = text.replace(
      /(?<![\w.])[a-z.][\w.]*(?![\w.#])/gi,
      (word) =>
        labels.some((label) => label === word) ? `${word}_${copy}` : word,
    );
    lines.push(...renamed.split("\n").filter((line) => line.trim() !== ""));
  }
  return lines;
}

const server = spawn(process.execPath, [cli, "lsp"]);
const connection = createProtocolConnection(server.stdout, server.stdin);

/** Throws unless the answer has so many diagnostics. */
async function millisecondsOf(
  send: () => void,
  count: number,
): Promise<number> {
  const start = performance.now();
  await new Promise<void>((resolve, reject) => {
    connection.onNotification(
      PublishDiagnosticsNotification.type,
      ({ diagnostics }) =>
        diagnostics.length === count
          ? resolve()
          : reject(new Error(`unexpected: ${JSON.stringify(diagnostics)}`)),
    );
    send();
  });
  return performance.now() - start;
}

async function main(): Promise<void> {
  const lines = program();
  connection.listen();
  await connection.sendRequest(InitializeRequest.type, {
    processId: null,
    rootUri: null,
    capabilities: {},
  });

  let version = 1;
  const text = lines.join("\n");
  const opening = await millisecondsOf(() => {
    connection.sendNotification(DidOpenTextDocumentNotification.type, {
      textDocument: { uri, languageId: "linx", version, text },
    });
  }, 0);
  console.log(`Opening ${lines.length} lines: ${opening.toFixed(0)} ms`);

  const line = lines.findIndex(
    (each, at) => at > length / 2 && /^\s+setc\./.test(each),
  );
  const kinds = [
    { name: "leaves a line half typed", text: "setc.", count: 1 },
    { name: "types on in that line", text: "setc.l", count: 1 },
    { name: "breaks a rule", text: "addi a0, 1, ->a0", count: 1 },
    { name: "mends the file", text: lines[line], count: 0 },
  ].map((kind) => ({ ...kind, times: [] as number[] }));

  for (let round = 0; round < edits; round++) {
    for (const { text, count, times } of kinds) {
      const range = Range.create(line, 0, line + 1, 0);
      const send = (): void => {
        connection.sendNotification(DidChangeTextDocumentNotification.type, {
          textDocument: { uri, version: ++version },
          contentChanges: [{ range, text: `${text}\n` }],
        });
      };
      times.push(await millisecondsOf(send, count));
    }
  }

  for (const { name, times } of kinds) {
    const sorted = times.toSorted((a, b) => a - b).map(Math.round);
    const figures = `median ${sorted[edits / 2]} ms, slowest ${sorted.at(-1)} ms`;
    console.log(`An edit that ${name}: ${figures}, of ${edits}`);
  }
}

try {
  await main();
} finally {
  server.kill();
}
