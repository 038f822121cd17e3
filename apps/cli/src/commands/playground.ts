/** `linx playground`. The page does all its work in the browser, so this only hands out its files. */

import { readdirSync, readFileSync } from "node:fs";
import type { RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join, sep } from "node:path";
import { InvalidArgumentError } from "commander";
import { statuses } from "../host/statuses.ts";
import { write } from "../host/terminal.ts";
import { example, type Invocation } from "./definition.ts";

const loopback = "127.0.0.1";
/** Fixed, because the browser stores the user's edits by origin. */
const defaultPort = 8056;

const mediaTypes: Readonly<Record<string, string>> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".png": "image/png",
  ".svg": "image/svg+xml",
};

export function definePlayground({ linx }: Invocation): void {
  linx
    .command("playground")
    .description("serve a page that edits, runs and shows programs")
    .option(
      "--port <number>",
      `listen on this port of ${loopback}, or with 0 on any free one`,
      portNumber,
      defaultPort,
    )
    .addHelpText(
      "after",
      example("linx playground", "linx playground --port 9000"),
    )
    .action(({ port }: { port: number }) => serve(port));
}

function portNumber(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new InvalidArgumentError("A port is a number from 0 to 65535.");
}

async function serve(port: number): Promise<void> {
  const { createServer } = await import("node:http");
  const server = createServer(answerWith(readPage()));

  server.on("error", ({ code, message }: NodeJS.ErrnoException) => {
    const cause = code === "EADDRINUSE" ? "it is in use" : message;
    write(
      "stderr",
      `error: cannot listen on port ${port}: ${cause}\n  = help: choose another with --port, or any free one with --port 0\n`,
    );
    process.exitCode = statuses.badInput;
  });
  server.listen(port, loopback, () => {
    const url = `http://${loopback}:${(server.address() as AddressInfo).port}/`;
    write("stdout", `The playground is at ${url} until you press Ctrl-C.\n`);
  });
}

/** By the path of their URLs. They are read once, so no request ever names a file on the disk. */
function readPage(): Map<string, Uint8Array> {
  const folder = join(__dirname, "playground");
  const names = readdirSync(folder, {
    recursive: true,
    encoding: "utf8",
  }).filter((name) => mediaTypes[extname(name)]);
  return new Map(
    names.map((name) => [
      `/${name.replaceAll(sep, "/")}`,
      readFileSync(join(folder, name)),
    ]),
  );
}

function answerWith(files: ReadonlyMap<string, Uint8Array>): RequestListener {
  return ({ method, url = "" }, response) => {
    const [path = ""] = url.split("?");
    const name = path === "/" ? "/index.html" : path;
    const file = files.get(name);

    if (method !== "GET" && method !== "HEAD") {
      response.writeHead(405, { Allow: "GET, HEAD" }).end();
    } else if (file) {
      response.writeHead(200, {
        "Content-Type": mediaTypes[extname(name)],
        "Content-Length": file.length,
        "Cache-Control": "no-cache",
        "X-Content-Type-Options": "nosniff",
      });
      response.end(file);
    } else {
      response.writeHead(404, { "Content-Type": "text/plain" });
      response.end("The playground has no such file.\n");
    }
  };
}
