/** The text of source lines: from their files, or else as far as the build has kept it. */
import type { Code, Line } from "@linx/debugger";
import { isRegularFile, readBytes } from "../host/files.ts";

export class SourceTexts {
  readonly #code: Code;
  readonly #files = new Map<string, readonly (string | undefined)[]>();

  constructor(code: Code) {
    this.#code = code;
  }

  textOf({ file, line, text }: Line): string | undefined {
    return text ?? this.linesOf(file)[line - 1];
  }

  linesOf(file: string): readonly (string | undefined)[] {
    const lines = this.#files.get(file) ?? this.#read(file);
    this.#files.set(file, lines);
    return lines;
  }

  #read(file: string): (string | undefined)[] {
    if (isRegularFile(file)) {
      const text = new TextDecoder().decode(readBytes(file));
      return text.replace(/\r?\n$/, "").split(/\r\n?|\n/);
    }

    const lines: (string | undefined)[] = [];
    for (const start of this.#code.lineStarts())
      if (start.file === file && start.text) lines[start.line - 1] = start.text;
    return lines;
  }
}
