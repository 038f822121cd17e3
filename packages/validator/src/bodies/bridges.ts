/**
 * A bridged load is read by one bridged store of its width, and by nothing else.
 *
 * Each load's result is followed down its queue, along every path, until it
 * drops out. Branches may be correlated, so that some paths are never taken.
 * Therefore a wrong reader counts only if no conditional branch lies between it
 * and the load, and a partner counts as missing only if no path has one.
 */
import { type Body, type BodyStep, hasComputedJump } from "@linx/blocks";
import {
  destinationsOf,
  isBridged,
  type LaneAccess,
  laneAccessOf,
  queueDepth,
  queueOf,
  type Source,
} from "@linx/isa";
import type { Finding, Mark } from "../report/diagnostic.ts";

/** A step that reads the result of a load. */
interface Reader {
  readonly step: BodyStep;
  /** Its access, if it is a bridged store that reads the result as data alone. */
  readonly store?: LaneAccess;
  /** Whether every group that runs the load comes here. */
  readonly isCertain: boolean;
}

export function checkBridges(body: Body): Finding[] {
  const steps = [...body.steps.values()];
  const hasUnknownPaths = hasComputedJump(body);

  const findings: Finding[] = [];
  const paired = new Set<BodyStep>();
  for (const step of steps) {
    const load = bridged(step, "load");
    if (!load) continue;

    const readers = readersOf(body, step);
    const stores = readers.filter(({ store }) => store);
    for (const store of stores) paired.add(store.step);

    findings.push(...checkReaders(step, load, readers));
    if (stores.length === 0 && !hasUnknownPaths)
      findings.push(broken("no bridged store reads this bridged load", step));
  }

  const lone = steps.find(
    (step) => bridged(step, "store") && !paired.has(step),
  );
  if (lone && !hasUnknownPaths)
    findings.push(broken("no bridged load feeds this bridged store", lone));
  return findings;
}

function checkReaders(
  step: BodyStep,
  load: LaneAccess,
  readers: readonly Reader[],
): Finding[] {
  const origin: Mark = [step.instruction.address, "the load is here"];
  return readers
    .filter(({ isCertain }) => isCertain)
    .flatMap((reader, index) => {
      const message = objection(load, reader, index);
      return message ? broken(message, reader.step, origin) : [];
    });
}

function objection(
  load: LaneAccess,
  { store }: Reader,
  earlierReaders: number,
): string | undefined {
  if (!store)
    return "a bridged load may be read only as the data of a bridged store";
  if (earlierReaders > 0) return "this bridged load has been stored already";
  return store.size === load.size
    ? undefined
    : `this bridged store has ${8 * store.size} bits, and its load has ${8 * load.size}`;
}

function broken(message: string, step: BodyStep, ...more: Mark[]): Finding {
  return {
    code: "bridge",
    message,
    marks: [[step.instruction.address], ...more],
    help: "pair each `.brg` load with one `.brg` store of its width, or use the plain forms",
  };
}

function bridged(
  { instruction }: BodyStep,
  direction: LaneAccess["direction"],
): LaneAccess | undefined {
  const access = isBridged(instruction) ? laneAccessOf(instruction) : undefined;
  return access?.direction === direction ? access : undefined;
}

function branches({ effects }: BodyStep): boolean {
  return effects.some(({ op }) => op === "branch");
}

/** In the order in which a group meets them. */
function readersOf(body: Body, load: BodyStep): Reader[] {
  const [queue] = destinationsOf(load.effects).map(queueOf);
  if (queue === undefined) return [];

  const readers: Reader[] = [];
  const seen = new Set<string>();
  const places = load.successors.map((address) => ({
    address,
    distance: 1,
    isCertain: true,
  }));

  for (const { address, distance, isCertain } of places) {
    const step = body.steps.get(address);
    const key = `${address} ${distance}`;
    if (!step || distance > queueDepth || seen.has(key)) continue;
    seen.add(key);

    const isResult = (source: Source): boolean =>
      queueOf(source) === queue &&
      "distance" in source &&
      source.distance === distance;
    if (step.sources.some(isResult)) {
      const access = bridged(step, "store");
      const store = access?.addressing.some(isResult) ? undefined : access;
      readers.push({ step, store, isCertain });
    }

    const pushes = destinationsOf(step.effects).filter(
      (to) => queueOf(to) === queue,
    );
    const hasOneWayOn =
      !branches(step) ||
      (step.target !== undefined && step.successors.length === 1);
    for (const next of step.successors) {
      places.push({
        address: next,
        distance: distance + pushes.length,
        isCertain: isCertain && hasOneWayOn,
      });
    }
  }
  return readers;
}
