import type { Diagnostic, DiagnosticCode } from "@linx/diagnostics";

/** An error about a whole file, or with no `file` about the options. */
export function fileError(
  code: DiagnosticCode,
  message: string,
  file?: string,
  help?: string,
): Diagnostic {
  return {
    severity: "error",
    code,
    message,
    labels: file === undefined ? [] : [{ location: { file } }],
    ...(help && { help }),
  };
}
