/**
 * Keeps bodies within the range of `B.TEXT`, by moving them where other linkers add thunks.
 *
 * `.text.body` follows `.text`, which is near enough in all but vast programs. In those, each
 * section of bodies moves to the gap between code sections that is nearest to the middle of its
 * headers. A gap that execution falls through cannot be used.
 */
import { groupBy, lastAtOrBefore } from "@linx/diagnostics";

import { bodyReach, flowOf, holdsOnlyBodies } from "../input/flow.ts";
import type { Chunk, Globals } from "../input/input.ts";
import {
  type Reference,
  referencesFrom,
  relocationsWithRole,
} from "../input/references.ts";
import { chunksOf, type OutputSection } from "../sections/outputs.ts";

/** Takes outputs that have addresses, and says whether those must be assigned again. */
export function moveBodiesWithinReach(
  outputs: readonly OutputSection[],
  globals: Globals,
): boolean {
  const text = outputs.filter(({ kind }) => kind === "code");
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
  const gaps = findInsertionPoints(text.flatMap(chunksOf), references).filter(
    (chunk) => !bodies.has(chunk),
  );
  const arrivals = groupBy(bodies.keys(), (body) =>
    nearest(body, gaps, middleOf(bodies.get(body) ?? [])),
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

/** The chunks before which a body may be inserted, since nothing falls through into them. */
function findInsertionPoints(
  code: readonly Chunk[],
  references: readonly Reference[],
): Chunk[] {
  const entries = groupBy(references, ({ to }) => to);
  const gaps: Chunk[] = [];
  let isFallenInto = false;

  for (const chunk of code) {
    if (!isFallenInto) gaps.push(chunk);

    const { tail, fallsThrough } = flowOf(chunk);
    const isTailEntered = entries
      .get(chunk)
      ?.some(({ offset }) => offset >= tail);
    isFallenInto =
      fallsThrough || isTailEntered || (isFallenInto && tail === 0);
  }
  return gaps;
}

/** The chunk before which a body goes, which is itself if it is best where it is. */
function nearest(body: Chunk, gaps: readonly Chunk[], aim: number): Chunk {
  const below = lastAtOrBefore(gaps, aim, ({ address }) => address);
  const distance = ({ address }: Chunk): number => Math.abs(address - aim);
  return gaps
    .slice(Math.max(0, below), below + 2)
    .reduce((best, gap) => (distance(gap) < distance(best) ? gap : best), body);
}
