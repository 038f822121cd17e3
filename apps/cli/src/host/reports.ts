/** Diagnostics in the format that `--format` asks for. */
import { isAbsolute, relative, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { type CodeTexts, toSarif } from "@linx/diagnostics";
import { explainCode, explanationText } from "@linx/explain";
import type { Diagnostic } from "@linx/toolchain";
import { version } from "../../package.json";
import { FileError } from "./files.ts";
import { write } from "./terminal.ts";

export const formats = ["text", "json", "sarif"] as const;
export type Format = (typeof formats)[number];

/** Takes a command's diagnostics as they come. */
export interface Report {
  readonly report: (diagnostic: Diagnostic) => void;
  finish(): void;
}

/** Runs `action` and finishes the report. A `FileError` is reported, and gives the status `failure`. */
export function reporting(
  report: Report,
  failure: number,
  action: () => number,
): number {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    report.report(error.diagnostic);
    return failure;
  } finally {
    report.finish();
  }
}

/** One document with every diagnostic, written at the end. JSON also gets the fields that `extra` has by then. */
export function documentReport(
  format: Exclude<Format, "text">,
  stream: "stdout" | "stderr",
  extra: object = {},
): Report {
  const diagnostics: Diagnostic[] = [];
  return {
    report: (diagnostic) => void diagnostics.push(diagnostic),
    finish() {
      const document =
        format === "json"
          ? { diagnostics, ...extra }
          : toSarif(diagnostics, {
              tool: { name: "linx", version },
              textsOf,
              uriOf,
            });
      write(stream, `${JSON.stringify(document, undefined, 2)}\n`);
    },
  };
}

function textsOf(code: string): CodeTexts | undefined {
  const explanation = explainCode(code);
  if (!explanation) return undefined;

  const { summary } = explanation;
  const more =
    explanation.kind === "rule" ? explanation.reason : explanation.help;
  return {
    summary,
    description: `${summary} ${more}`,
    help: explanationText(explanation),
  };
}

/** Relative to the working directory, where code scanning expects the root of the repository. */
function uriOf(file: string): string {
  const path = relative(".", file);
  const segments = path.split(sep);
  const isOutside = segments[0] === ".." || isAbsolute(path);
  return isOutside
    ? pathToFileURL(file).href
    : segments.map(encodeURIComponent).join("/");
}
