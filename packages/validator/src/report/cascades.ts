/** One mistake gives one error. These drop the findings that only follow from another. */
import { type Image, readBody } from "@linx/blocks";
import { classOf } from "@linx/isa";
import { isAllowedInPlace } from "./allowances.ts";
import type { Finding } from "./diagnostic.ts";

/** Data that is read as code breaks some rule more often than once in so many bytes. */
const quietBytes = 256;

const culpritOf = ({ marks: [[address]] }: Finding): number => address;

/** Bodies may share their ends. */
export function withoutRepeats(findings: readonly Finding[]): Finding[] {
  const seen = new Set<string>();
  return findings.filter((finding) => {
    const key = `${finding.code} ${culpritOf(finding)}`;
    return !seen.has(key) && seen.add(key);
  });
}

/** A label that lacks its header is one mistake, however many branches name it. */
export function firstOfEachLanding(
  image: Image,
  findings: readonly Finding[],
): Finding[] {
  const seen = new Set<number>();
  return findings.filter((finding) => {
    const landing = finding.code === "bad-target" && finding.marks[1];
    // A branch that is excused must not stand for those that are not.
    if (!landing || isAllowedInPlace(image, finding)) return true;
    return !seen.has(landing[0]) && seen.add(landing[0]);
  });
}

/** Of the findings that name one mistake, the first error, or else the first. */
export function oneOfEachMistake(
  findings: readonly Finding[],
  isError: (finding: Finding) => boolean,
): Finding[] {
  const chosen = new Map<string, Finding>();
  for (const finding of findings) {
    if (finding.mistake === undefined) continue;
    const earlier = chosen.get(finding.mistake);
    if (!earlier || (isError(finding) && !isError(earlier)))
      chosen.set(finding.mistake, finding);
  }
  return findings.filter(
    (finding) =>
      finding.mistake === undefined || chosen.get(finding.mistake) === finding,
  );
}

/** A body that is part of a block is one mistake, which its B.TEXT reports. */
export function withoutSwallowed(
  image: Image,
  bodies: readonly number[],
  findings: readonly Finding[],
): Finding[] {
  const forBodiesOnly = new Set(
    bodies
      .flatMap((address) => [...readBody(image, address).steps.values()])
      .map(({ instruction }) => instruction)
      .filter(
        ({ form }) => classOf(form) === "lane" || classOf(form) === "branch",
      )
      .map(({ address }) => address),
  );
  return findings.filter((finding) => !forBodiesOnly.has(culpritOf(finding)));
}

/**
 * Where a file does not mark its data, bits that are no instruction are the first
 * sign of it. What follows is taken for more of the same, up to the next symbol
 * or to a stretch with no finding. `findings` are in order of address.
 */
export function withoutUnmarkedData(
  image: Image,
  findings: readonly Finding[],
): Finding[] {
  const runs: {
    first: Finding;
    isData: boolean;
    last: number;
  }[] = [];
  for (const finding of findings) {
    const address = culpritOf(finding);
    const run = runs.at(-1);
    if (
      run?.isData &&
      address - run.last <= quietBytes &&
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
