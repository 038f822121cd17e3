/**
 * The sanitizer's fastest path: a proof, before a launch runs, that it will get no report. Most
 * addresses are linear in the loop counters, so all the bytes of a launch follow from its inputs
 * and bounds. They must lie in their objects, be written, and not be shared by iterations.
 */
import { bitsOfFormat, rangeOf } from "@linx/isa";
import { floatReadsOf } from "@linx/validator";
import type { OperandValues, Proof } from "../../../execute/launch-guard.ts";
import type { Launch } from "../../../state/launch.ts";
import { type AddressRange, overlaps } from "../../../state/memory.ts";
import type { LoadedBlock } from "../../../state/program.ts";
import type { MemoryCheck } from "../memory/memory-check.ts";
import { Arithmetic } from "./arithmetic.ts";
import { areApart, mayConflict } from "./dependence.ts";
import { type Footprint, footprintsOf } from "./footprints.ts";
import { Inspector } from "./inspector.ts";
import { Iterations } from "./iterations.ts";
import { MemoryProof } from "./memory-proof.ts";
import { Premises } from "./premises.ts";
import { TileProof, tileOf } from "./tile-proof.ts";
import { Walk } from "./walk.ts";

/**
 * An attempt that fails, or whose proof serves only one launch, is wasted time. To limit that, each
 * block has a credit: an attempt spends some, a launch without a proof earns some, and no attempt
 * starts while it is negative. The unit is the time that the walk takes for one instruction.
 */
const credits = {
  atFirst: 1000,
  /** Below this, a failed attempt is not followed by a more thorough one. */
  least: -10_000,
  perLaunch: 1 / 8,
  perIteration: 1 / 8192,
  perAttempt: -20,
  perScannedElement: -1 / 64,
};

/**
 * What an attempt looks at: the addresses alone, then masks and branches too, then loaded indexes too.
 * The first that succeeds is kept, since it has the fewest premises for a later launch to break.
 */
const efforts = ["addresses", "conditions", "indexes"] as const;
type Effort = (typeof efforts)[number];

/** The most pairs of footprints that are compared. */
const maxPairs = 1 << 14;

interface History {
  credit: number;
  /** Those of the last launch that it tried to prove. */
  inputs: readonly bigint[];
}

/** A footprint, and a range that the premises keep it in. */
interface Confined extends Footprint {
  readonly room: AddressRange;
}

export class Prover {
  readonly #memory: MemoryCheck;
  readonly #histories = new Map<LoadedBlock, History>();

  constructor(memory: MemoryCheck) {
    this.#memory = memory;
  }

  prove(launch: Launch): Proof | undefined {
    const { block, grid, inputs } = launch;
    const history = this.#histories.get(block) ?? {
      credit: credits.atFirst,
      inputs,
    };
    this.#histories.set(block, history);
    history.credit +=
      credits.perLaunch + credits.perIteration * grid.groups * grid.lanes;
    if (history.credit < 0) return undefined;

    let proof: Proof | undefined;
    for (const effort of efforts)
      if (history.credit > credits.least)
        proof ??= this.#attempt(launch, effort, history);
    history.inputs = inputs;
    return proof;
  }

  #attempt(
    launch: Launch,
    effort: Effort,
    history: History,
  ): Proof | undefined {
    const premises = new Premises();
    const iterations = new Iterations(launch, premises);
    const arithmetic = new Arithmetic(
      premises,
      ({ operand: { file, index }, value }) =>
        file === "input" && value !== history.inputs[index],
    );
    const inspector = new Inspector(launch.spaces.global, premises);
    const walk = new Walk({
      iterations,
      arithmetic,
      narrowing: effort === "addresses" ? undefined : premises,
      inspector: effort === "indexes" ? inspector : undefined,
    });
    const accesses = walk.accesses();
    history.credit +=
      credits.perAttempt -
      walk.steps +
      credits.perScannedElement * inspector.elements;
    if (!accesses) return undefined;

    const memory = new MemoryProof(this.#memory, iterations, premises);
    const tiles = new TileProof(launch.body);
    const confined: Confined[] = [];
    for (const footprint of footprintsOf(accesses)) {
      const room =
        footprint.space === "global"
          ? memory.add(footprint)
          : tiles.add(footprint, launch, premises);
      if (!room) return undefined;
      confined.push({ ...footprint, room });
    }

    const pairs = pairsOf(confined);
    if (!pairs) return undefined;
    history.credit -= pairs.length;
    const conflicts = ([a, b]: [Confined, Confined]): boolean => {
      const isScratch =
        a.space === "local" && tileOf(launch, a.room)?.isScratch;
      const canRace = launch.kind.isParallel && !isScratch;
      return mayConflict(a, b, canRace, iterations, premises);
    };
    if (pairs.some(conflicts)) return undefined;

    const changesIndexes = (each: Confined): boolean =>
      each.op === "store" &&
      each.space === "global" &&
      !inspector.scanned.every((indexes) => areApart(each, indexes, premises));
    if (confined.some(changesIndexes)) return undefined;

    const { local } = launch.spaces;
    if (!tiles.admits(local.inputs, local.outputs)) return undefined;

    // Once an array is all written, a proof that needs no call is quicker.
    const announce = (later: OperandValues): boolean => {
      if (this.#memory.unwritten.hasFullArray) return false;
      memory.markFirstWrites(later);
      return true;
    };
    memory.markFirstWrites();
    keepFloatsNarrow(iterations, premises);
    return {
      conditions: premises.conditions,
      scans: inspector.scans,
      admits: (inputs, outputs) => tiles.admits(inputs, outputs),
      announce: memory.hasFirstWrites ? announce : undefined,
    };
  }
}

/** The pairs that would conflict if they shared a byte: a store with any access, itself included, unless both are atomic. */
function pairsOf(all: readonly Confined[]): [Confined, Confined][] | undefined {
  const pairs: [Confined, Confined][] = [];
  const stores = all.filter(({ op }) => op === "store");
  const loads = all.filter(({ op }) => op === "load");
  if (stores.length * all.length > maxPairs * 16) return undefined;

  stores.forEach((a, at) => {
    const { start, end } = a.room;
    for (const b of [...stores.slice(at), ...loads]) {
      const mayMeet =
        a.space === b.space && overlaps(b.room, start, end - start);
      if (mayMeet && !(a.isAtomic && b.isAtomic)) pairs.push([a, b]);
    }
  });
  return pairs.length <= maxPairs ? pairs : undefined;
}

/**
 * Adds the premise that each input which fits its float format goes on fitting it. One that does not
 * fit has had its `number-format` report by now, and needs no premise.
 */
function keepFloatsNarrow(
  { launch, inputs }: Iterations,
  premises: Premises,
): void {
  for (const { index, format } of floatReadsOf(launch.body)) {
    const bits = bitsOfFormat(format);
    const [low] = rangeOf({ bits, signed: true });
    const [, high] = rangeOf({ bits, signed: false });
    const input = inputs[index];
    if (input && bits < 64) premises.keepsWithin(input, low, high);
  }
}
