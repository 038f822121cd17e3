/** `number-format`: an input that a body reads only as a float holds no more bits than that float. */
import type { Body, BodyStep, Finding, Mark } from "@linx/blocks";
import { hex } from "@linx/diagnostics";
import {
  bitsOfFormat,
  type FloatFormat,
  formatViolations,
  isExtended,
  memoize,
  type Source,
  sourceName,
  sourcesOf,
} from "@linx/isa";

interface FloatRead {
  readonly index: number;
  readonly format: FloatFormat;
  readonly address: number;
}

/** `inputs` has the values that are known. */
export function checkFloatInputs(
  body: Body,
  inputs: readonly (bigint | undefined)[],
  header: Mark,
): Finding[] {
  const findings: Finding[] = [];
  for (const { index, format, address } of floatReadsOf(body)) {
    const value = inputs[index];
    if (value === undefined || isExtended(value, bitsOfFormat(format)))
      continue;

    const name = sourceName({ file: "input", index });
    const text = hex(BigInt.asUintN(64, value));
    const marks = [[address], header] as const;
    findings.push({ ...formatViolations.wideInput(name, format, text), marks });
  }
  return findings;
}

/** The first read of each input that is always read in one format. Any other may hold several numbers. */
export const floatReadsOf = memoize(({ steps }: Body): FloatRead[] => {
  const reads = new Map<number, FloatRead | undefined>();
  for (const [address, step] of steps) {
    for (const index of inputsIn(step.sources)) {
      const format = formatOf(index, step);
      if (!reads.has(index))
        reads.set(index, format && { index, format, address });
      else if (reads.get(index)?.format !== format) reads.set(index, undefined);
    }
  }
  return [...reads.values()].filter((read) => read !== undefined);
});

/** Undefined if the step may take the input apart, as a conversion of packed elements does. */
function formatOf(index: number, { nodes }: BodyStep): FloatFormat | undefined {
  if (nodes.some(({ op }) => op === "binary")) return undefined;

  for (const node of nodes) {
    if (node.op !== "float" && node.op !== "convert") continue;

    const format = node.op === "float" ? node.type : node.from;
    if (
      typeof format === "string" &&
      inputsIn(sourcesOf([node])).includes(index)
    )
      return format;
  }
  return undefined;
}

function inputsIn(sources: readonly Source[]): number[] {
  return sources.flatMap((each) => (each.file === "input" ? each.index : []));
}
