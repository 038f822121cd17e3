/** The exit statuses of the commands. */
import type { Diagnostic, RunResult } from "@linx/toolchain";

export const statuses = {
  success: 0,
  badInput: 1,
  badUsage: 2,
  limit: 124,
  failedRun: 125,
  interrupted: 130,
} as const;

export function statusOf(diagnostics: readonly Diagnostic[]): number {
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  if (errors.some(({ code }) => code === "option")) return statuses.badUsage;
  return errors.length > 0 ? statuses.badInput : statuses.success;
}

export function statusOfRun({
  status,
  ending,
  diagnostics,
}: RunResult): number {
  if (ending === "stopped") return statuses.interrupted;

  const verdict = statusOf(
    ending === "limit" ? diagnostics.slice(0, -1) : diagnostics,
  );
  if (verdict === statuses.badUsage) return statuses.badUsage;
  if (verdict === statuses.badInput) return statuses.failedRun;
  return status ?? statuses.limit;
}
