/**
 * The sanitizer finds what hardware would run without a trap, to an unspecified result. It is an
 * observer that hands each access to the checks that it concerns.
 *
 * Interpreting is slow, so it has two fast paths. Its focus leaves out the scalar blocks that
 * cannot get a report, and its guard (fast-check.ts) lets a launch without conflicts run
 * translated.
 */
import type { Finding } from "@linx/blocks";
import {
  blockKinds,
  type Effect,
  type Load,
  queueDepth,
  type Source,
  type Space,
  type Store,
  sourceName,
  violations,
} from "@linx/isa";
import { checkCopy } from "@linx/validator";
import type { LaunchGuard } from "../../execute/launch-guard.ts";
import type { Focus, Observer } from "../../execute/observer.ts";
import type { Group, Launch } from "../../state/launch.ts";
import type { Machine } from "../../state/machine.ts";
import type { AccessKind } from "../../state/memory.ts";
import type { LoadedBlock } from "../../state/program.ts";
import { AccessSummary, maxIterations } from "./access-summary.ts";
import { bodyFactsOf, factsOf, scalarFocus } from "./facts.ts";
import { type CheckStorage, FastCheck } from "./fast-check.ts";
import { QueueDepths } from "./queue-depths.ts";
import { QueueMemory } from "./queue-memory.ts";
import { RaceDetector } from "./races.ts";
import { describeLane, headerMark, Reports } from "./reports.ts";
import { ScalarOverlap } from "./scalar-overlap.ts";
import { type Accessor, noLane, wordAccessesOf } from "./shadow.ts";
import { UnwrittenBytes } from "./unwritten-bytes.ts";

export interface SanitizerOptions {
  /** Takes each report as it is found. */
  readonly report: (finding: Finding) => void;
  readonly allow?: readonly string[];
  /** Whether to check A8.13. */
  readonly scalarOverlap?: boolean;
}

const noEffects: readonly Effect[] = [];

export class Sanitizer implements Observer {
  /** Undefined when any scalar access may matter: with A8.13, and once there is a hardware queue. */
  focus: Focus | undefined;

  readonly #reports: Reports;
  readonly #spaces: Readonly<Record<Space, RaceDetector>>;
  readonly #unwritten: UnwrittenBytes;
  readonly #queueMemory: QueueMemory;
  readonly #overlap: ScalarOverlap | undefined;
  readonly #storage: CheckStorage;
  readonly #scalarQueues = new QueueDepths();

  /** Whether the running block is a SYS block or a tile block, to which A8.13 does not apply. */
  #isExempt = false;
  #group: Group | undefined;
  #groupQueues = new QueueDepths();
  #instruction = 0;
  #facts = factsOf([]);

  constructor(
    { image, memory }: Machine,
    { report, allow = [], scalarOverlap }: SanitizerOptions,
  ) {
    const origin = memory.window.start;
    const reports = new Reports(image, allow, report);

    this.#reports = reports;
    this.#spaces = {
      global: new RaceDetector("global", origin, reports),
      local: new RaceDetector("local", origin, reports),
    };
    this.#unwritten = new UnwrittenBytes(reports);
    this.#queueMemory = new QueueMemory(reports);
    this.#overlap = scalarOverlap
      ? new ScalarOverlap(origin, reports)
      : undefined;
    this.#storage = {
      ofLaunch: new AccessSummary(memory.view.byteLength),
      ofGroup: new AccessSummary(memory.view.byteLength),
      unwritten: this.#unwritten,
    };
    this.focus = scalarOverlap ? undefined : scalarFocus(this.#scalarQueues);
  }

  guardFor(launch: Launch): LaunchGuard | undefined {
    const { groups, lanes } = launch.grid;
    const facts = bodyFactsOf(launch.body);
    const canPass =
      this.focus && !facts.mayReadUnwritten && groups * lanes <= maxIterations;
    return canPass ? new FastCheck(launch, facts, this.#storage) : undefined;
  }

  enterBlock({ kind, address }: LoadedBlock): void {
    this.enterStep(address, noEffects);
    this.#reports.enterBlock();
    this.#isExempt = kind === blockKinds.SYS || kind.model === "bodiless";
    if (kind === blockKinds.SYS) this.#overlap?.synchronise();
  }

  /** This cannot wait for `enterBlock`, which is not sent when the JIT hands over a block in its middle. */
  leaveBlock(): void {
    this.#group = undefined;
  }

  takeException(): void {
    this.#group = undefined;
  }

  enterGroup(group: Group): void {
    for (const races of Object.values(this.#spaces))
      races.enterGroup(!this.#group);
    this.#group = group;
    this.#groupQueues = new QueueDepths();
  }

  /** What was written before the exception is not known, so all of it counts as written. */
  resumeGroup(): void {
    const { launch, number } = this.#group as Group;
    this.#groupQueues = new QueueDepths(queueDepth);
    for (const tile of launch.spaces.local.outputs) {
      if (tile) this.#unwritten.store(number, { tile, offset: 0 }, tile.size);
    }
  }

  enterStep(address: number, effects: readonly Effect[]): void {
    this.#instruction = address;
    this.#facts = factsOf(effects);
    for (const source of this.#facts.sources) {
      if (this.#queues.isUnwritten(source)) this.#reportUnwritten(source);
    }
  }

  leaveStep(): void {
    for (const to of this.#facts.destinations) {
      const narrowsFocus = !this.#group && this.#scalarQueues.isDeepenedBy(to);
      this.#queues.write(to);
      if (narrowsFocus) this.focus &&= scalarFocus(this.#scalarQueues);
    }
  }

  laneAccess(
    { op, space, size }: Load | Store,
    address: bigint,
    lane: number | undefined,
    stored: bigint,
  ): void {
    const group = this.#group as Group;
    const { launch, number } = group;
    const accessor: Accessor = {
      instruction: this.#instruction,
      kind: this.#facts.isAtomic ? "atomic" : op,
      lane: lane ?? noLane,
    };

    let isShared = true;
    if (space === "local") {
      const place = launch.spaces.local.locate(address, size, op);
      if (op === "store") this.#unwritten.store(number, place, size);
      else this.#unwritten.load(group, accessor, place, size);

      // Nothing can store to an input, and each group has its own scratch.
      const role = launch.spaces.local.roleOf(place.tile);
      if (role === "input") return;
      isShared = role === "output";
    } else if (!launch.spaces.global.holds(Number(address), size)) {
      return;
    }

    const races = this.#spaces[space];
    for (const access of wordAccessesOf(
      accessor,
      Number(address),
      size,
      stored,
    )) {
      races.checkLanes(group, access);
      if (isShared) races.checkGroups(group, access);
      if (space === "global") this.#overlap?.checkGroup(group, access);
    }
  }

  unwrittenElements(finding: Finding): void {
    const [[at]] = finding.marks;
    this.#reports.once(finding.code, at, at, () => finding);
  }

  copy(to: bigint, from: bigint, count: bigint): void {
    const at = this.#instruction;
    const finding = checkCopy(at, to, from, count);
    if (finding) this.#reports.once(finding.code, at, at, () => finding);
  }

  makeQueue(address: number, size: number): void {
    this.#queueMemory.make(this.#instruction, address, size);
    this.focus = undefined;
  }

  memoryAccess(kind: AccessKind, address: number, size: number): void {
    if (!this.#facts.usesHardwareQueue)
      this.#queueMemory.check(this.#instruction, kind, address, size);
    if (!this.#overlap || this.#group || this.#isExempt) return;

    const accessor = { instruction: this.#instruction, kind, lane: noLane };
    for (const access of wordAccessesOf(accessor, address, size))
      this.#overlap.checkScalar(access);
  }

  get #queues(): QueueDepths {
    return this.#group ? this.#groupQueues : this.#scalarQueues;
  }

  #reportUnwritten(source: Source): void {
    const at = this.#instruction;
    const group = this.#group;
    this.#reports.once("unwritten", at, at, () => {
      const { message, help } = violations.unwrittenEntry(sourceName(source));
      if (!group) return { message, marks: [[at]] };

      const reader = describeLane(group.launch.grid, group.number, noLane);
      return {
        message,
        marks: [[at, `read by ${reader}`], headerMark(group.launch)],
        help,
      };
    });
  }
}
