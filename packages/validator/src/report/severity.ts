/** The one place that makes a finding an error, a warning or nothing, before a run and in it. */
import type { Finding, Image } from "@linx/blocks";
import type { Severity } from "@linx/diagnostics";
import { isAllowedInPlace } from "./allowances.ts";

export interface Policy {
  /** Rules to ignore. */
  readonly allow?: readonly string[];
  /** Whether warnings are errors. */
  readonly strict?: boolean;
}

export interface RatedFinding extends Finding {
  readonly severity: Severity;
}

/** Undefined if the policy, or an `.allow` in the image, allows the finding. */
export function severityOf(
  finding: Finding,
  image: Image,
  policy: Policy,
): Severity | undefined {
  const { code, isAdvice } = finding;
  if (policy.allow?.includes(code) || isAllowedInPlace(image, finding))
    return undefined;

  const isTolerated = isAdvice || image.isa.dialect.tolerates.includes(code);
  return isTolerated && !policy.strict ? "warning" : "error";
}
