/** Runs the groups of a launch in translated code, once its body is hot. */
import type { Body } from "@linx/blocks";
import { memoize, nodesOf } from "@linx/isa";
import type { BodyCounts } from "../../../state/body-counts.ts";
import { batchesOf, type Grid } from "../../../state/grid.ts";
import type { Launch } from "../../../state/launch.ts";
import { GroupLimitReached } from "../../../state/traps.ts";
import { isResumable } from "../../../system/saved-block.ts";
import type { JitContext } from "../../host.ts";
import { chunk } from "../../simd/graph.ts";
import { Assumptions } from "../assumptions.ts";
import { type BodyShape, shapeOf } from "../body.ts";
import { instructionsPerPoll } from "../build/groups.ts";
import { unrolledLanes } from "../emit/loop.ts";
import { slot } from "../layout.ts";
import { type TranslatedBody, translateBody } from "../translate.ts";
import type { SideExit } from "../translation.ts";
import { finishGroup } from "./side-exit.ts";
import { Slots } from "./slots.ts";
import { Speculation } from "./speculation.ts";

/** Interpreting this many iterations costs about as much as interpreting one scalar block. */
const iterationsPerVisit = 2;

interface KnownBody {
  iterations: number;
  readonly shape: BodyShape;
  readonly assumptions: Assumptions;
  /** By variant. Undefined where the body cannot be translated. */
  readonly translations: Map<number, TranslatedBody | undefined>;
}

export class BodyRunner {
  readonly #context: JitContext;
  readonly #slots: Slots;
  readonly #speculation: Speculation;
  readonly #knownOf = memoize((body: Body): KnownBody | undefined => {
    // SIMD has neither rounding modes nor flags.
    const needsFlags = this.#context.floatFlags && computesFloats(body);
    const shape = needsFlags ? undefined : shapeOf(body);
    if (!shape) return undefined;
    const assumptions = new Assumptions(shape.hasLoop);
    return { iterations: 0, shape, assumptions, translations: new Map() };
  });

  constructor(context: JitContext) {
    const { buffer } = context.machine.memory.wasm;
    this.#context = context;
    this.#slots = new Slots(buffer);
    this.#speculation = new Speculation(buffer);
  }

  /** Returns the number of instructions, or undefined if the launch is left to the interpreter. */
  tryToRun(launch: Launch): number | undefined {
    const { observers, hotAfter } = this.#context;
    const { body, grid, block } = launch;
    const known = this.#canRun(launch) ? this.#knownOf(body) : undefined;
    if (!known) return undefined;

    // The interpreter cannot hand a group over, so a body with a loop is hot at once.
    known.iterations += grid.groups * grid.lanes;
    const isHot =
      known.shape.hasLoop || known.iterations >= hotAfter * iterationsPerVisit;
    if (!isHot) return undefined;
    return observers.need(block)
      ? this.#speculate(launch, known)
      : this.#run(launch, known, false);
  }

  /**
   * Translated code does not check formals, roll back, resume or end a reservation, and it reduces
   * in the order in which it runs.
   */
  #canRun(launch: Launch): boolean {
    const { machine } = this.#context;
    const { block, schedule, outputs } = launch;
    return (
      !block.hasIllegalPath &&
      !block.bindings.isAtomic &&
      !isResumable(machine, launch) &&
      !machine.memory.reservation &&
      (schedule === "forward" || outputs.length === 0)
    );
  }

  /** A side exit rolls the launch back. It is tried again if that has led to a new translation. */
  #speculate(launch: Launch, known: KnownBody): number | undefined {
    const guard = this.#context.observers.guardFor(launch);
    if (!guard || !this.#translationOf(launch, known, true)) return undefined;

    const instructions = this.#speculation.run(launch, guard, () =>
      this.#run(launch, known, true),
    );
    if (instructions !== undefined) return instructions;

    launch.counts?.clear();
    return known.translations.size === 0
      ? this.#speculate(launch, known)
      : undefined;
  }

  #run(
    launch: Launch,
    known: KnownBody,
    isLogged: boolean,
  ): number | undefined {
    const { grid, schedule, body, counts } = launch;
    const slots = this.#slots;
    let translated = this.#translationOf(launch, known, isLogged);
    if (!translated) return undefined;

    let instructions = 0;
    slots.describe(launch);
    for (const { first, count } of batchesOf(grid.groups, schedule)) {
      const end = first + count;
      for (let group = first; group < end; ) {
        slots.seek(grid, group, end);
        this.#safepoint(end - group, body.address);
        const exit: SideExit | undefined = translated
          ? this.#call(translated, counts)
          : { steps: [] };
        instructions += slots.get(slot.instructions);
        group = slots.get(slot.group);
        if (!exit) continue;

        if (!isLogged)
          instructions += finishGroup(
            this.#context,
            launch,
            slots,
            group++,
            exit.address,
          );
        if (exit.assumption) {
          known.assumptions.drop(exit.assumption, exit.steps);
          known.translations.clear();
        }
        if (isLogged) this.#speculation.fail();
        translated = this.#translationOf(launch, known, false);
      }
    }
    slots.takeOutputs(launch);
    return instructions;
  }

  /** Returns the side exit that has ended the call, if one has. */
  #call(
    { run, exits, counters }: TranslatedBody,
    counts: BodyCounts | undefined,
  ): SideExit | undefined {
    const slots = this.#slots;
    const first = slots.get(slot.group);
    let isInGroup = true;
    try {
      run(0);
      isInGroup = false;
    } finally {
      if (counts) {
        counts.groups += slots.get(slot.group) - first + Number(isInGroup);
        slots.takeCounts(counters, counts);
      }
    }
    const failed = slots.get(slot.failedCheck);
    return failed > 0 ? exits[failed - 1] : undefined;
  }

  /** The log is checked first, since a launch that the host has stopped cannot be run again. */
  #safepoint(work: number, address: number): void {
    this.#speculation.checkLog();
    this.#context.safepoints.inBody(work, this.#slots.get(slot.group), address);
  }

  #poll(instructions: number, address: number): void {
    const { groupLimit } = this.#context;
    if (instructions > groupLimit) throw new GroupLimitReached();
    this.#slots.set(
      slot.nextPoll,
      Math.min(groupLimit, instructions + instructionsPerPoll),
    );
    this.#safepoint(instructionsPerPoll, address);
  }

  #translationOf(
    { grid, scratch, counts }: Launch,
    { shape, assumptions, translations }: KnownBody,
    isLogged: boolean,
  ): TranslatedBody | undefined {
    const { lanes, spansRows: isFlat } = grid;
    const [hasScratch, isCounted] = [
      scratch !== undefined,
      counts !== undefined,
    ];
    const sizeUnit = sizeUnitOf(grid);
    const key =
      16 * sizeUnit +
      8 * +isFlat +
      4 * +hasScratch +
      2 * +isCounted +
      +isLogged;

    if (!translations.has(key)) {
      const { machine, host, groupLimit, lineBytes } = this.#context;
      const variant = { lanes, isFlat, sizeUnit, hasScratch };
      const log = isLogged ? this.#speculation : undefined;
      const runtime = {
        memory: machine.memory,
        groupLimit,
        lineBytes,
        poll: this.#poll.bind(this),
      };
      const request = { shape, variant, assumptions, isCounted, log };
      translations.set(key, translateBody(request, runtime, host));
    }
    return translations.get(key);
  }
}

/** What divides the size of every group: an unrolled pass of a loop, a chunk, or only 1. */
function sizeUnitOf({ lanes, rowLength }: Grid): number {
  const sizes = lanes | rowLength;
  if (sizes % unrolledLanes === 0) return unrolledLanes;
  return sizes % chunk === 0 ? chunk : 1;
}

function computesFloats({ steps }: Body): boolean {
  const effects = [...steps.values()].flatMap((step) => step.effects);
  const folds = effects.flatMap((effect) =>
    effect.op === "reduce" ? effect.combine(effect.initial, effect.value) : [],
  );
  return [...effects, ...folds].some((root) =>
    nodesOf([root]).some(({ op }) => op === "float" || op === "convert"),
  );
}
