/**
 * A bridged load is read by one bridged store of its width, and by nothing else.
 *
 * The uses of each load are found by a breadth-first search over pairs of a step and the result's
 * distance in its queue: it is `vt#1` after the load, `vt#2` after the next push, and so on.
 * Some paths may be infeasible. So a wrong use counts only if no conditional branch lies before
 * it, and a store counts as missing only if no path has one.
 */
import {
  type Body,
  type BodyStep,
  type Finding,
  hasComputedJump,
  type Mark,
} from "@linx/blocks";
import {
  destinationsOf,
  isBridged,
  type LaneAccess,
  laneAccessOf,
  queueDepth,
  queueOf,
  type Source,
} from "@linx/isa";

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
      const message = whyWrong(load, reader, index);
      return message ? broken(message, reader.step, origin) : [];
    });
}

function whyWrong(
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

/** In the order in which a group meets them. */
function readersOf(body: Body, load: BodyStep): Reader[] {
  const [queue] = destinationsOf(load.effects).map(queueOf);
  if (queue === undefined) return [];

  const readers: Reader[] = [];
  const seen = new Set<string>();
  const worklist = load.successors.map((address) => ({
    address,
    distance: 1,
    isCertain: true,
  }));

  for (const { address, distance, isCertain } of worklist) {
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
      step.effects.every(({ op }) => op !== "branch") ||
      (step.target !== undefined && step.successors.length === 1);
    const later = {
      distance: distance + pushes.length,
      isCertain: isCertain && hasOneWayOn,
    };
    for (const address of step.successors) worklist.push({ address, ...later });
  }
  return readers;
}
