/** The ways to move through a program: to a breakpoint, by steps, over calls, and back. */
import { returnPointOf } from "@linx/blocks";
import { isIndirect } from "@linx/isa";
import type { Ending, LoadedBlock } from "@linx/simulator";
import { Code } from "./code.ts";
import { Breakpoints } from "./travel/breakpoints.ts";
import type { Edit } from "./travel/history.ts";
import type { Hit } from "./travel/matcher.ts";
import type { Target } from "./travel/target.ts";
import { type Position, startOfBlock } from "./travel/time.ts";
import { type Found, Timeline } from "./travel/timeline.ts";
import { Inspection } from "./views/inspection.ts";

/** Outside a body, a step by `group` is a step by `block`. */
export type Unit = "instruction" | "line" | "group" | "block";

export interface Stop {
  /** `arrived` is where a step leads, and `start` is as far back as a run goes. */
  readonly reason: "arrived" | "hit" | "ended" | "start" | "interrupted";
  readonly hits: readonly Hit[];
  readonly ending?: Ending;
}

export class Debugger {
  readonly breakpoints = new Breakpoints();
  readonly code: Code;

  readonly #begin: () => Timeline;
  #timeline: Timeline;
  #keepsFloatFlags = false;

  /** The program stands before its first block. */
  constructor(target: Target) {
    this.code = new Code(target);
    this.#begin = () =>
      new Timeline(target, this.breakpoints, this.#keepsFloatFlags);
    this.#timeline = this.#begin();
  }

  /** Valid until the program next moves. */
  get state(): Inspection {
    return new Inspection(this.#timeline.playback);
  }

  /** Begins a new run, whose output and files are written anew. It may stand at a breakpoint already. */
  restart(): Stop {
    this.#timeline.close();
    this.#timeline = this.#begin();
    return this.here();
  }

  /** Counts the breakpoints at the present position as hit, which moving from it would not. */
  here(): Stop {
    return this.#move(() => this.#timeline.here());
  }

  /** Until this is called, CSTATE lacks the flags that the program itself cannot read, and the JIT is free to run floats. */
  keepFloatFlags(): void {
    this.#timeline.keepFloatFlags();
    this.#keepsFloatFlags = true;
  }

  /** Changes the machine. What the run has done after this point is forgotten, and is done anew. */
  edit(edit: Edit): void {
    this.#timeline.edit(edit);
  }

  resume(): Stop {
    return this.#move(() => this.#timeline.forward({}));
  }

  step(unit: Unit): Stop {
    return this.#move(() =>
      unit === "block" ? this.#leaveBlock() : this.#stepTo(unit),
    );
  }

  /** A call or a body counts as part of the instruction that leads to it. */
  stepOver(unit: "instruction" | "line"): Stop {
    return this.#move(() => {
      let found = this.#passInstruction();
      const hasArrived = this.#startOf(unit);
      while (
        found.position &&
        found.hits.length === 0 &&
        !hasArrived(found.position)
      )
        found = this.#passInstruction();
      return found;
    });
  }

  /** Runs until the body's block has committed, or the function has returned. */
  finish(): Stop {
    const { session, position } = this.#timeline.playback;
    if (position?.group) return this.step("block");

    const [, caller] = this.state.callStack().frames;
    const call =
      caller === undefined ? undefined : session.program.blockAt(caller);
    return call ? this.#move(() => this.#returnFrom(call)) : this.resume();
  }

  /**
   * Runs to one of the addresses, in this call or in any that it makes. It goes no further than
   * `finish` would.
   */
  runTo(addresses: readonly number[]): Stop {
    const point = this.breakpoints.hiddenAt(addresses);
    try {
      const stop = this.finish();
      const hits = stop.hits.filter((hit) => hit.point !== point);
      const hasArrived = stop.reason === "hit" && hits.length === 0;
      return { ...stop, hits, reason: hasArrived ? "arrived" : stop.reason };
    } finally {
      this.breakpoints.delete(point);
    }
  }

  /** As a step over a line, but it passes over a branch back too, and so leaves a loop. */
  leaveLoop(): Stop {
    const { address: from } = this.state;
    const { functions } = this.#timeline.playback.session;
    const group = this.state.group()?.number;
    const stop = this.stepOver("line");

    const { address } = this.state;
    const entry = functions.entryOf(from);
    const hasLooped =
      stop.reason === "arrived" &&
      address <= from &&
      this.state.group()?.number === group &&
      functions.entryOf(address) === entry;
    if (!hasLooped) return stop;

    const later: number[] = [];
    for (const { address: at } of this.code.instructionsFrom(from)) {
      if (functions.entryOf(at) !== entry) break;
      if (at > from && this.code.startsLine(at)) later.push(at);
    }
    return this.runTo(later);
  }

  /** A watchpoint stops before the access that it has seen. */
  resumeBackward(): Stop {
    return this.#move(() => this.#timeline.backward());
  }

  /** Many steps at once cost no more replays than one. */
  stepBack(unit: Unit, count = 1): Stop {
    return this.#move(() =>
      unit === "block"
        ? this.#timeline.backToHeader(count)
        : this.#timeline.backward(this.#startOf(unit), count),
    );
  }

  #move(motion: () => Found): Stop {
    const { hits, reason } = this.#timeline.interruptibly(motion);
    for (const { point } of hits) {
      point.stops += 1;
      if (point.isTemporary) this.breakpoints.delete(point);
    }

    const { ending } = this.#timeline.playback.session;
    if (ending) return { reason: "ended", hits, ending };
    return { reason: reason ?? (hits.length > 0 ? "hit" : "arrived"), hits };
  }

  #startOf(unit: Exclude<Unit, "block">): (position: Position) => boolean {
    switch (unit) {
      case "instruction":
        return () => true;
      case "line":
        return ({ address }) => this.code.startsLine(address);
      case "group":
        return ({ tick }) => tick === 0;
    }
  }

  #stepTo(unit: Exclude<Unit, "block">): Found {
    return this.#timeline.forward({ goal: this.#startOf(unit) });
  }

  #leaveBlock(): Found {
    const { blocks } = this.#timeline.playback.now;
    return this.#timeline.forward({ until: startOfBlock(blocks + 1) });
  }

  #passInstruction(): Found {
    const from = this.#timeline.playback.position;
    const isAtLaunch = from?.block.body && !from.group;
    const found = isAtLaunch ? this.#leaveBlock() : this.#stepTo("instruction");
    if (!from || !found.position || found.hits.length > 0) return found;

    const { block } = from;
    const isCall = block.branch === "CALL" || block.branch === "ICALL";
    const hasCalled = isCall && found.position.blocks > from.blocks;
    return hasCalled ? this.#returnFrom(block) : found;
  }

  /**
   * Runs until the call returns. Recursion may make the same call again first, so calls and
   * returns are counted.
   */
  #returnFrom(call: LoadedBlock): Found {
    const { playback } = this.#timeline;
    const { machine, program } = playback.session;
    const point = returnPointOf(machine.image, call);
    const returnAddress = point && program.blockAt(point.address)?.address;
    if (returnAddress === undefined)
      return { hits: [], position: playback.position };

    let calls = playback.position?.block.address === call.address ? 2 : 1;
    const goal = ({ address }: Position): boolean => {
      if (address === returnAddress && this.#hasReturnedTo(returnAddress))
        calls -= 1;
      if (calls > 0 && address === call.address) calls += 1;
      return calls === 0;
    };
    return this.#timeline.forward({
      goal,
      goalAddresses: [call.address, returnAddress],
    });
  }

  /** A branch within the function may lead to a return point too. */
  #hasReturnedTo(address: number): boolean {
    const { machine, program, functions } = this.#timeline.playback.session;
    const from = program.blockAt(machine.previous ?? address);
    return (
      !from ||
      isIndirect(from.branch) ||
      functions.entryOf(from.address) !== functions.entryOf(address)
    );
  }
}
