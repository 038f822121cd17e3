/** `linx dap`. The adapter is loaded only when the command is used. */
import { fstatSync } from "node:fs";
import { example, type Invocation } from "./definition.ts";

export function defineDap({ linx }: Invocation): void {
  linx
    .command("dap")
    .description("start a debug adapter (DAP) for an editor")
    .addHelpText("after", example("linx dap"))
    .action(() => {
      const input = fstatSync(0);
      if (input.isFile() || input.isCharacterDevice())
        linx.error(
          "error: an editor starts `linx dap`, and talks to it through pipes: at a terminal, use `linx debug`",
        );
      return import("./dap-launcher.ts").then(({ serveEditor }) =>
        serveEditor(),
      );
    });
}
