/** Reading commands at a terminal, where Ctrl-C clears the line or interrupts the program. */
import { createInterface } from "node:readline";
import { Interrupts } from "../host/interrupts.ts";
import { write } from "../host/terminal.ts";
import { completionsOf } from "./commands.ts";

export class Prompt {
  #interrupts = new Interrupts();

  /** True once for each Ctrl-C. */
  readonly isInterrupted = (): boolean => {
    if (!this.#interrupts.isPending) return false;
    this.#interrupts = new Interrupts();
    this.listen();
    return true;
  };

  listen(): void {
    this.#interrupts.waitUntilListening();
  }

  /** Until Ctrl-D. */
  async *lines(promptText: () => string): AsyncGenerator<string> {
    const { stdin: input, stdout: output } = process;
    const terminal = createInterface({
      input,
      output,
      prompt: promptText(),
      historySize: 1000,
      completer: (line: string) => [completionsOf(line), line],
    });
    terminal.on("SIGINT", () => {
      terminal.write(null, { ctrl: true, name: "e" });
      terminal.write(null, { ctrl: true, name: "u" });
    });

    try {
      terminal.prompt();
      for await (const line of terminal) {
        // Discard a Ctrl-C that arrived after the last command had finished.
        this.isInterrupted();
        // Only a terminal that is not raw turns Ctrl-C into a signal.
        input.setRawMode(false);
        yield line;
        input.setRawMode(terminal.terminal);
        terminal.setPrompt(promptText());
        terminal.prompt();
      }
      write("stdout", "\n");
    } finally {
      terminal.close();
    }
  }
}
