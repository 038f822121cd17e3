/**
 * Brings bodies within reach of their headers. `.text.body` follows `.text`,
 * which is near enough in all but vast programs. In those, each section of
 * bodies moves to the seam that is nearest to the middle of its headers. A seam
 * is a place between two code sections that execution does not run across.
 */
import { lastAtOrBefore } from "@linx/diagnostics";

import { bodyReach, flowOf, holdsOnlyBodies } from "../input/flow.ts";
import { groupBy } from "../input/grouping.ts";
import type { Chunk, Globals } from "../input/input.ts";
import {
  type Reference,
  referencesFrom,
  relocationsWithRole,
} from "../input/references.ts";
import { chunksOf, type OutputSection } from "../sections/output-sections.ts";

/** Takes outputs that have addresses, and says whether those must be assigned again. */
export function moveBodiesWithinReach(
  outputs: readonly OutputSection[],
  globals: Globals,
): boolean {
  const text = outputs.filter(({ region }) => region === "code");
  const size = text.reduce(
    (sum, { size, alignment }) => sum + size + alignment,
    0,
  );
  if (size < bodyReach) return false;

  const chunks = outputs.flatMap(chunksOf);
  const uses = chunks.flatMap((chunk) =>
    referencesFrom(chunk, globals, relocationsWithRole(chunk, "body")),
  );
  if (uses.every(isInReach)) return false;

  const references = chunks.flatMap((chunk) => referencesFrom(chunk, globals));
  const bodies = groupBy(
    uses.filter(({ to }) => holdsOnlyBodies(to)),
    ({ to }) => to,
  );
  const seams = findSeams(text.flatMap(chunksOf), references).filter(
    (chunk) => !bodies.has(chunk),
  );
  const arrivals = groupBy(bodies.keys(), (body) =>
    nearest(body, seams, middleOf(bodies.get(body) ?? [])),
  );

  for (const output of text) {
    output.runs = output.runs.map((run) =>
      run.flatMap((chunk) => [
        ...(arrivals.get(chunk) ?? []),
        ...(bodies.has(chunk) ? [] : [chunk]),
      ]),
    );
  }
  return true;
}

function placeOf({ from, relocation }: Reference): number {
  return from.address + relocation.offset;
}

function isInReach(use: Reference): boolean {
  const distance = use.to.address + use.offset - placeOf(use);
  return -bodyReach <= distance && distance < bodyReach;
}

function middleOf(uses: readonly Reference[]): number {
  const places = uses.map(placeOf);
  const first = places.reduce((a, b) => Math.min(a, b));
  const last = places.reduce((a, b) => Math.max(a, b));
  return (first + last) / 2;
}

/** The chunks that no execution runs on into. */
function findSeams(
  code: readonly Chunk[],
  references: readonly Reference[],
): Chunk[] {
  const entries = groupBy(references, ({ to }) => to);
  const seams: Chunk[] = [];
  let isRunInto = false;

  for (const chunk of code) {
    if (!isRunInto) seams.push(chunk);

    const { tail, runsOn } = flowOf(chunk);
    const isTailEntered = entries
      .get(chunk)
      ?.some(({ offset }) => offset >= tail);
    isRunInto = runsOn || isTailEntered || (isRunInto && tail === 0);
  }
  return seams;
}

/** The chunk before which a body goes, which is itself if it is best where it is. */
function nearest(body: Chunk, seams: readonly Chunk[], aim: number): Chunk {
  const below = lastAtOrBefore(seams, aim, ({ address }) => address);
  const distance = ({ address }: Chunk): number => Math.abs(address - aim);
  return seams
    .slice(Math.max(0, below), below + 2)
    .reduce(
      (best, seam) => (distance(seam) < distance(best) ? seam : best),
      body,
    );
}
