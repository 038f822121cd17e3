/** The Debug Adapter Protocol over standard input and output. */
import { Readable, Writable } from "node:stream";
import { Adapter } from "./adapter.ts";
import { readStandardInput } from "./input.ts";
import type { Launcher } from "./launch.ts";

export type { Launch, Launcher } from "./launch.ts";

/** `write` must have written its bytes when it returns, since a running program blocks the event loop. */
export function serve(
  launcher: Launcher,
  write: (bytes: Uint8Array) => void,
): void {
  const input = new Readable({ read() {} });
  const output = new Writable({
    write(bytes, _, done) {
      write(bytes);
      done();
    },
  });
  const receiveWaiting = readStandardInput((bytes) => {
    if (bytes) input.emit("data", Buffer.from(bytes));
    else process.exit();
  });
  new Adapter(launcher, receiveWaiting).start(input, output);
}
