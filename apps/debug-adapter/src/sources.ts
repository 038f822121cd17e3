/** Between the files and lines of a program, and an editor's names for them. */
import { existsSync, realpathSync } from "node:fs";
import { basename, resolve } from "node:path";
import { type Code, refuse } from "@linx/debugger";
import type { DebugProtocol } from "@vscode/debugprotocol";

export class Sources {
  readonly #code: Code;
  /** The number of a file's first line, for the editor. */
  readonly #firstLine: number;
  /** One that is not on disk, as those of the runtime library are not, goes by its place here. */
  readonly #files: readonly string[];

  constructor(code: Code, firstLine: number) {
    this.#code = code;
    this.#firstLine = firstLine;
    this.#files = [...new Set(code.lineStarts().map(({ file }) => file))];
  }

  placeOf(
    address: number,
  ): { source: DebugProtocol.Source; line: number } | undefined {
    const found = this.#code.lineAt(address);
    const source = found && this.#sourceOf(found.file, found.text);
    return found && source && { source, line: this.toEditor(found.line) };
  }

  /** The program's names for a source. A file may have been included by several. */
  filesOf({ path, sourceReference }: DebugProtocol.Source): string[] {
    if (sourceReference)
      return this.#files.slice(sourceReference - 1, sourceReference);

    const wanted = path && canonical(path);
    return this.#files.filter((file) => canonical(file) === wanted);
  }

  textOf(sourceReference: number): string {
    const [file] = this.filesOf({ sourceReference });
    const lines = this.#code.keptLinesOf(file ?? refuse("no such source"));
    return Array.from(lines, (line) => line ?? "").join("\n");
  }

  toEditor(line: number): number {
    return line - 1 + this.#firstLine;
  }

  fromEditor(line: number): number {
    return line + 1 - this.#firstLine;
  }

  #sourceOf(file: string, text?: string): DebugProtocol.Source | undefined {
    const name = basename(file);
    if (existsSync(file)) return { name, path: resolve(file) };
    if (text === undefined) return undefined;

    const sourceReference = this.#files.indexOf(file) + 1;
    return { name, sourceReference, presentationHint: "deemphasize" };
  }
}

function canonical(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : resolve(path);
}
