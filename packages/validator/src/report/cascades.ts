/** Suppresses cascading errors, so that one mistake gives one finding. */

import { type Finding, type Image, readBody } from "@linx/blocks";
import { classOf } from "@linx/isa";
import { isAllowedInPlace } from "./allowances.ts";
import type { RatedFinding } from "./severity.ts";

/** Data that is decoded as code breaks some rule at least once in this many bytes. */
const maxGapInData = 256;

export const culpritOf = ({ marks: [[address]] }: Finding): number => address;

/** Findings with no key are all kept. */
function firstOfEach(
  findings: readonly Finding[],
  keyOf: (finding: Finding) => unknown,
): Finding[] {
  const seen = new Set<unknown>();
  return findings.filter((finding) => {
    const key = keyOf(finding);
    return key === undefined || (!seen.has(key) && seen.add(key));
  });
}

/** Within one block or body, a mistake often shows in many instructions. */
export function firstOfEachRule(findings: readonly Finding[]): Finding[] {
  return firstOfEach(findings, ({ code }) => code);
}

/** Bodies that share their last instructions share the findings there too. */
export function withoutDuplicates(findings: readonly Finding[]): Finding[] {
  return firstOfEach(findings, (each) => `${each.code} ${culpritOf(each)}`);
}

/** A label that lacks its header is reported for the first branch to it that has no `.allow`. */
export function firstOfEachTarget(
  image: Image,
  findings: readonly Finding[],
): Finding[] {
  return firstOfEach(findings, (each) =>
    each.code === "bad-target" && !isAllowedInPlace(image, each)
      ? each.marks[1]?.[0]
      : undefined,
  );
}

/** Of the findings with one `mistake`, keeps the first error, or else the first. */
export function oneOfEachMistake(
  findings: readonly RatedFinding[],
  isError: (finding: Finding) => boolean,
): RatedFinding[] {
  const errorsFirst = [...findings.filter(isError), ...findings];
  const kept = new Set(firstOfEach(errorsFirst, ({ mistake }) => mistake));
  return findings.filter((finding) => kept.has(finding));
}

/** A body inside a block is reported at its B.TEXT, and not again at each lane instruction. */
export function withoutMisplacedBodies(
  image: Image,
  bodies: readonly number[],
  findings: readonly Finding[],
): Finding[] {
  const forBodiesOnly = new Set(
    bodies
      .flatMap((address) => [...readBody(image, address).steps.values()])
      .map(({ instruction }) => instruction)
      .filter(({ form }) => ["lane", "branch"].includes(classOf(form) ?? ""))
      .map(({ address }) => address),
  );
  return findings.filter((finding) => !forBodiesOnly.has(culpritOf(finding)));
}

/**
 * In a file that does not mark its data, undecodable bytes are the first sign of some. Later
 * findings are dropped, up to the next symbol or a long gap. `findings` are in order of address.
 */
export function withoutUnmarkedData(
  image: Image,
  findings: readonly Finding[],
): Finding[] {
  const runs: { first: Finding; isData: boolean; last: number }[] = [];
  for (const finding of findings) {
    const address = culpritOf(finding);
    const run = runs.at(-1);
    if (
      run?.isData &&
      address - run.last <= maxGapInData &&
      image.symbolBefore(address) === image.symbolBefore(run.last)
    ) {
      run.last = address;
    } else {
      const isData =
        finding.code === "illegal-instruction" &&
        !image.instructionAt(address) &&
        image.endOfData(address) === undefined;
      runs.push({ first: finding, isData, last: address });
    }
  }

  return runs.map(({ first, last }) => {
    if (last === culpritOf(first)) return first;
    const note = `what follows may be data too, so nothing more is reported up to ${image.nameOf(last)}`;
    return { ...first, notes: [note] };
  });
}
