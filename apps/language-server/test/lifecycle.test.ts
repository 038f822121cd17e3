/** The errors are those of JSON-RPC 2.0, and of the protocol's section on the lifecycle. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, it } from "vitest";
import { Message, StreamMessageReader } from "vscode-languageserver/node";

const binary = join(import.meta.dirname, "../../cli/bin/linx.cjs");

it("answers what is out of turn or malformed with an error, and goes on", async () => {
  const flags = ["--stdio", `--clientProcessId=${process.pid}`];
  const server = spawn(process.execPath, [binary, "lsp", ...flags]);
  let onResponse = () => {};
  new StreamMessageReader(server.stdout).listen((message) => {
    if (Message.isResponse(message))
      onResponse(message.error?.code ?? message.result);
  });

  const send = (text) =>
    new Promise((done) => {
      onResponse = done;
      server.stdin.write(`Content-Length: ${text.length}\r\n\r\n${text}`);
    });
  const notify = (method, params) =>
    void send(JSON.stringify({ jsonrpc: "2.0", method, params }));
  const ask = (method, params) =>
    send(JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }));
  const textDocument = { uri: "untitled:k", version: 1, text: "main: ret" };
  const outline = () => ask("textDocument/documentSymbol", { textDocument });
  const initialize = () => ask("initialize", { capabilities: {} });

  expect(await outline()).toBe(-32002);
  notify("textDocument/didOpen", { textDocument });
  expect(await ask("initialize")).toBe(-32602);
  expect(await initialize()).toHaveProperty("capabilities");
  expect(await initialize()).toBe(-32600);
  // The document was opened too early to count.
  expect(await outline()).toBe(null);

  expect(await send('{"id": 2,')).toBe(-32700);
  for (const text of ["null", "[]", '{"id": 2}'])
    expect(await send(text)).toBe(-32600);
  expect(await ask("textDocument/hover")).toBe(-32602);
  expect(
    await ask("textDocument/hover", { textDocument, position: null }),
  ).toBe(-32602);
  expect(await ask("textDocument/unheardOf")).toBe(-32601);

  expect(await ask("shutdown")).toBe(null);
  expect(await outline()).toBe(-32600);
  notify("exit");
  expect(await once(server, "exit")).toEqual([0, null]);
}, 30_000);
