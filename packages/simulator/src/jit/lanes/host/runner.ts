/** Runs the groups of a launch in translated code, once its body is hot. */
import { batchesIn, type Launch } from "../../../state/launch.ts";
import { GroupLimitReached } from "../../../state/traps.ts";
import { WorkLimitReached, workLeft } from "../../../state/work.ts";
import { isResumable } from "../../../system/saved-block.ts";
import type { JitContext } from "../../host.ts";
import { instructionsPerPoll, slot } from "../layout.ts";
import type { TranslatedBody } from "../translate.ts";
import type { SideExit } from "../translation.ts";
import { DirectLaunches } from "./direct.ts";
import { Proofs } from "./proofs.ts";
import { finishGroup } from "./side-exit.ts";
import { type Site, Sites } from "./sites.ts";
import type { Slots } from "./slots.ts";
import { Speculation } from "./speculation.ts";

export class BodyRunner {
  readonly direct: DirectLaunches;
  readonly #context: JitContext;
  readonly #slots: Slots;
  readonly #speculation: Speculation;
  readonly #proofs: Proofs;
  readonly #sites: Sites;

  constructor(context: JitContext, slots: Slots) {
    const { machine, groupLimit, lineBytes } = context;
    const { memory } = machine;
    this.#context = context;
    this.#slots = slots;
    this.#speculation = new Speculation(memory.wasm.buffer);
    this.#proofs = new Proofs(context, this.#slots);
    const keepsFlags = context.floatFlags !== undefined;
    const poll = this.#poll.bind(this);
    this.#sites = new Sites(context, {
      memory,
      groupLimit,
      lineBytes,
      keepsFlags,
      poll,
    });
    this.direct = new DirectLaunches(
      context,
      this.#sites,
      this.#slots,
      this.#proofs,
    );
  }

  /** Returns the number of instructions, or undefined if the launch is left to the interpreter. */
  tryToRun(launch: Launch): number | undefined {
    const { machine, observers } = this.#context;
    const { grid, block, schedule, outputs } = launch;
    const site = this.#sites.of(block);
    if (!site) return undefined;
    this.direct.claimCounters(site);
    if (this.#slots.takeUnderway() && site.translated)
      return this.#run(launch, site, false, true);

    // Direct launches have left their counts with the translation, which may be about to change.
    if (site.directRun && site.translated)
      this.#settle(site.translated, launch);

    // Translated code does not resume or end a reservation, and it reduces in the order in which it runs.
    const canRun =
      !isResumable(machine, launch) &&
      !machine.memory.reservation &&
      (schedule === "forward" || outputs.length === 0);
    if (!canRun || !this.#sites.isHot(site, grid)) return undefined;
    if (observers.need(block) && !this.#proofs.cover(launch))
      return this.#speculate(launch, site);
    return (
      this.#sites.translationOf(site, launch) &&
      this.#run(launch, site, false, false)
    );
  }

  /** A side exit rolls the launch back. It is tried again if that has led to a new translation. */
  #speculate(launch: Launch, site: Site): number | undefined {
    const speculation = this.#speculation;
    const { epoch } = site.known;
    const guard = this.#context.observers
      .checkerOf(launch.block)
      ?.guardFor?.(launch);
    if (!guard || !this.#sites.translationOf(site, launch, speculation))
      return undefined;

    const instructions = speculation.run(launch, guard, () =>
      this.#run(launch, site, true, false),
    );
    if (instructions !== undefined) return instructions;

    launch.counts?.clear();
    return site.known.epoch > epoch ? this.#speculate(launch, site) : undefined;
  }

  /** If the launch `isUnderway`, scalar code has made the first call, and the slots say how far that came. */
  #run(
    launch: Launch,
    site: Site,
    isLogged: boolean,
    isUnderway: boolean,
  ): number {
    const { grid, body } = launch;
    const slots = this.#slots;
    if (isUnderway) slots.takeOutputs(launch);
    slots.describe(launch);

    let instructions = 0;
    const afterCall = (exit: SideExit | undefined): number => {
      const group = slots.get(slot.group);
      instructions += slots.get(slot.instructions);
      if (exit && isLogged) {
        this.#sites.learn(site, exit);
        this.#speculation.fail();
      }
      if (exit) {
        instructions += finishGroup(
          this.#context,
          launch,
          slots,
          group,
          exit.address,
        );
        this.#sites.learn(site, exit);
      }
      if (exit || isUnderway) this.#sites.translationOf(site, launch);
      return exit ? group + 1 : group;
    };

    const start = isUnderway
      ? afterCall(
          this.#call(
            site.translated as TranslatedBody,
            launch,
            this.direct.rethrow,
          ),
        )
      : 0;
    for (const { first, count } of batchesIn(launch)) {
      const end = first + count;
      for (let group = Math.max(first, start); group < end; ) {
        // A call starts groups until it is due to poll, so near the limit each gets one of its own.
        const left = workLeft(this.#context, launch) - instructions;
        slots.seek(grid, group, left < instructionsPerPoll ? group + 1 : end);
        this.#safepoint(end - group, body.address);
        if (left <= 0) throw new WorkLimitReached();

        const translated = this.#sites.isSteady(site) && site.translated;
        group = afterCall(
          translated ? this.#call(translated, launch) : { steps: [] },
        );
      }
    }
    slots.takeOutputs(launch);
    return instructions;
  }

  /** Returns the side exit that has ended the call, if one has. */
  #call(
    translated: TranslatedBody,
    launch: Launch,
    run = translated.run,
  ): SideExit | undefined {
    try {
      run(0);
    } catch (stop) {
      // The running group has started, but not come to its counter.
      if (launch.counts) launch.counts.groups += 1;
      this.#settle(translated, launch);
      throw stop;
    }
    return this.#settle(translated, launch);
  }

  #settle(
    { exits, counters }: TranslatedBody,
    { counts }: Launch,
  ): SideExit | undefined {
    if (counts) this.#slots.takeCounts(counters, counts);
    const failed = this.#slots.take(slot.failedCheck);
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
    const next = Math.min(groupLimit, instructions + instructionsPerPoll);
    this.#slots.set(slot.nextPoll, next);
    this.#safepoint(instructionsPerPoll, address);
  }
}
