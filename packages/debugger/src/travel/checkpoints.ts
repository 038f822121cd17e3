/**
 * The places from which a replay can start. They are close together near the newest, and thin out
 * with distance from it, so a short way back is always cheap. A replay from afar leaves new ones
 * behind it.
 */
import type { Snapshot } from "@linx/simulator";
import { isBefore, type Time } from "./time.ts";

export interface Checkpoint {
  /** Of the first position that follows it. */
  readonly time: Time;
  readonly snapshot: Snapshot;
  /** How many of the host's answers and of the user's edits the run has used. */
  readonly answers: number;
  readonly edits: number;
}

const limits = { count: 32, bytes: 256 * 2 ** 20 };
/** So many are kept, however large they are. */
const fewest = 3;

/** Those later than the new one are dropped, since the run makes them again on its way there. */
export function withCheckpoint(
  all: readonly Checkpoint[],
  newest: Checkpoint,
): Checkpoint[] {
  const kept = [
    ...all.filter(({ time }) => isBefore(time, newest.time)),
    newest,
  ];
  while (kept.length > fewest && isTooMuch(kept))
    kept.splice(leastUseful(kept), 1);
  return kept;
}

function isTooMuch(all: readonly Checkpoint[]): boolean {
  const pages = new Set(
    all.flatMap(({ snapshot }) => [...snapshot.pages.values()]),
  );
  const bytes = [...pages].reduce((sum, page) => sum + page.byteLength, 0);
  return all.length > limits.count || bytes > limits.bytes;
}

/** The one that would leave the smallest gap, for its distance from the newest. */
function leastUseful(all: readonly Checkpoint[]): number {
  const workAt = (at: number): number => all[at]?.snapshot.instructions ?? 0;
  const newest = all.length - 1;
  const gaps = Array.from(
    { length: newest },
    (_, at) =>
      (workAt(at + 1) - workAt(at - 1)) / (workAt(newest) - workAt(at) + 1),
  );
  return gaps.indexOf(Math.min(...gaps));
}
