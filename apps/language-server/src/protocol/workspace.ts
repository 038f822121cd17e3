/** The open documents and their analyses. A file goes by its path, and any other document by its URI. */
import { readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { SourceFile } from "@linx/diagnostics";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { Analysis, type AnalysisOptions } from "../analysis/index.ts";

export interface Settings extends Omit<AnalysisOptions, "include"> {
  readonly includeFolders: readonly string[];
}

function nameOf(uri: string): string {
  return uri.startsWith("file:///") ? fileURLToPath(uri) : uri;
}

export class Workspace {
  readonly #settings: Settings;
  readonly #documents = new Map<string, TextDocument>();
  readonly #analyses = new Map<TextDocument, Analysis>();
  /** The last of each document, which may be out of date. */
  readonly #latest = new WeakMap<TextDocument, Analysis>();

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  /** Each of these gives the documents whose diagnostics may have changed. */
  update(document: TextDocument): TextDocument[] {
    this.#documents.set(nameOf(document.uri), document);
    this.#analyses.delete(document);
    return [document, ...this.forgetIncluded()];
  }

  close(document: TextDocument): TextDocument[] {
    this.#documents.delete(nameOf(document.uri));
    this.#analyses.delete(document);
    return this.forgetIncluded();
  }

  forgetIncluded(): TextDocument[] {
    const includers = [...this.#analyses]
      .filter(([, { hasIncludes }]) => hasIncludes)
      .map(([document]) => document);
    for (const document of includers) this.#analyses.delete(document);
    return includers;
  }

  analysisOf(document: TextDocument): Analysis {
    const analysis =
      this.#analyses.get(document) ??
      new Analysis(
        new SourceFile(nameOf(document.uri), document.getText()),
        { ...this.#settings, include: this.#include },
        this.#latest.get(document),
        () => this.#othersThan(document),
      );
    this.#latest.set(document, analysis);
    this.#analyses.set(document, analysis);
    return analysis;
  }

  #othersThan(document: TextDocument): Analysis[] {
    return [...this.#documents.values()]
      .filter((other) => other !== document)
      .map((other) => this.analysisOf(other));
  }

  /** Editors differ in what they escape, so an open document keeps the URI that it came with. */
  readonly uriOf = (name: string): string =>
    this.#documents.get(name)?.uri ?? pathToFileURL(name).href;

  /** It searches as `linx as` does, but an open document counts as it stands in the editor. */
  readonly #include: AnalysisOptions["include"] = (path, from) => {
    const { includeFolders } = this.#settings;
    for (const folder of [".", ...includeFolders, dirname(from)]) {
      const name = resolve(folder, path);
      const contents = this.#documents.get(name)?.getText() ?? bytesOf(name);
      if (contents !== undefined) return { name, contents };
    }
    return undefined;
  };
}

/** Of a regular file that can be read. A device or a pipe may never end. */
function bytesOf(path: string): Uint8Array | undefined {
  try {
    return statSync(path).isFile() ? readFileSync(path) : undefined;
  } catch {
    return undefined;
  }
}
