/**
 * The sanitizer finds what hardware would run without a trap, to an unspecified result. It is an
 * observer that hands each access to the checks that it concerns.
 *
 * Interpreting is slow, so it has three fast paths. Its focus leaves out the scalar blocks that
 * cannot get a report. A launch runs translated if it can be proved sound beforehand (proof/), or
 * else under a guard that checks a log of its accesses (fast-check.ts).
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
import type { TilePlan } from "@linx/tile-model";
import { checkCopy, checkFloatInputs } from "@linx/validator";
import type { LaunchGuard, Proof } from "../../execute/launch-guard.ts";
import type { Focus, Observer } from "../../execute/observer.ts";
import type { Group, Launch } from "../../state/launch.ts";
import type { Machine } from "../../state/machine.ts";
import type { AccessKind, AddressRange } from "../../state/memory.ts";
import type { LoadedBlock } from "../../state/program.ts";
import type { Tile } from "../../state/tile-file.ts";
import { AccessSummary, maxIterations } from "./access-summary.ts";
import { blocksToSee, bodyFactsOf, factsOf } from "./facts.ts";
import { type CheckStorage, FastCheck } from "./fast-check.ts";
import type { MemoryCheck } from "./memory/memory-check.ts";
import { Transfers } from "./memory/transfers.ts";
import { Prover } from "./proof/prover.ts";
import { QueueDepths } from "./queue-depths.ts";
import { QueueMemory } from "./queue-memory.ts";
import { RaceDetector } from "./races.ts";
import { describeLane, headerMark, type Reports } from "./reports.ts";
import { ScalarOverlap } from "./scalar-overlap.ts";
import { type Accessor, noLane, wordAccessesOf } from "./shadow.ts";
import { TileReads } from "./tile-reads.ts";
import { noteTypes, TileTypes } from "./tile-types.ts";
import { UnwrittenBytes } from "./unwritten-bytes.ts";

const noEffects: readonly Effect[] = [];

export class Sanitizer implements Observer {
  /** Undefined when any scalar access may matter: with A8.13, and once there is a hardware queue. */
  focus: Focus | undefined;

  readonly #reports: Reports;
  readonly #spaces: Readonly<Record<Space, RaceDetector>>;
  readonly #unwritten: UnwrittenBytes;
  readonly #tileReads: TileReads;
  readonly #tileTypes: TileTypes;
  readonly #memory: MemoryCheck;
  readonly #queueMemory: QueueMemory;
  readonly #overlap: ScalarOverlap | undefined;
  readonly #storage: CheckStorage;
  readonly #prover: Prover;
  /** What withdraws the proofs and the quiet ranges that the JIT has been given. */
  readonly #revokers = new Set<() => void>();
  readonly #transfers: Transfers;
  readonly #scalarQueues = new QueueDepths();

  /** Whether the running block is a SYS block or a tile block, to which A8.13 does not apply. */
  #isExempt = false;
  /** The running block, unless translated code runs it. */
  #block: LoadedBlock | undefined;
  /** Whether that is a launch with a proof, a TLOAD or a TSTORE, whose accesses then need no checks. */
  #isCheckedAhead = false;
  #group: Group | undefined;
  #groupQueues = new QueueDepths();
  #instruction = 0;
  #facts = factsOf([]);

  constructor(
    machine: Machine,
    memoryCheck: MemoryCheck,
    reports: Reports,
    scalarOverlap: boolean,
  ) {
    const { memory } = machine;
    const origin = memory.window.start;
    this.#memory = memoryCheck;
    this.#reports = reports;
    this.#spaces = {
      global: new RaceDetector("global", origin, reports),
      local: new RaceDetector("local", origin, reports),
    };
    this.#unwritten = new UnwrittenBytes(reports);
    this.#tileReads = new TileReads(memory.view, reports);
    this.#tileTypes = new TileTypes(reports);
    this.#queueMemory = new QueueMemory(reports);
    this.#overlap = scalarOverlap
      ? new ScalarOverlap(origin, reports)
      : undefined;
    this.#storage = {
      ofLaunch: new AccessSummary(memory.view.byteLength),
      ofGroup: new AccessSummary(memory.view.byteLength),
    };
    this.#prover = new Prover(memoryCheck);
    this.#transfers = new Transfers(machine, memoryCheck);
    memoryCheck.onChange = () => this.#forgetQuiet();
    this.focus = scalarOverlap ? undefined : this.#newFocus();
  }

  prove(launch: Launch, revoke: () => void): Proof | undefined {
    this.#checkInputs(launch);
    this.#revokers.add(revoke);
    return this.focus && !bodyFactsOf(launch.body).mayReadUnwritten
      ? this.#prover.prove(launch)
      : undefined;
  }

  /** A launch needs a proof for that. The accesses of a gather or a scatter are known only as it makes them. */
  ignoresLaunches({ tileFunction }: LoadedBlock): boolean {
    const kind = tileFunction?.operation?.work.kind;
    return kind !== "gather" && kind !== "scatter";
  }

  /** A copy without a type must be seen, since its output takes on what is known of its source. */
  quietBases(
    { address }: LoadedBlock,
    plan: TilePlan,
    revoke: () => void,
  ): AddressRange | undefined {
    const { kind } = plan.operation.work;
    this.#revokers.add(revoke);
    if (!plan.results.every(({ holds }) => holds)) return undefined;
    return kind === "load" || kind === "store"
      ? this.#transfers.quietBases(address, plan)
      : { start: -Infinity, end: Infinity };
  }

  guardFor(launch: Launch): LaunchGuard | undefined {
    const { groups, lanes } = launch.grid;
    const facts = bodyFactsOf(launch.body);
    this.#checkInputs(launch);
    const canPass =
      this.focus &&
      !facts.mayReadUnwritten &&
      groups * lanes <= maxIterations &&
      !this.#tileTypes.mayReport(launch);
    return canPass
      ? new FastCheck(
          launch,
          facts,
          this.#storage,
          this.#memory.guardFor(launch),
        )
      : undefined;
  }

  enterBlock(block: LoadedBlock): void {
    const { kind, address } = block;
    this.#block = block;
    this.enterStep(address, noEffects);
    this.#reports.enterBlock();
    this.#isExempt = kind === blockKinds.SYS || kind.model === "bodiless";
    if (kind === blockKinds.SYS) this.#overlap?.synchronise();
  }

  /** Translated code hands a separated block or a tile block over at its start. */
  takeOver(block: LoadedBlock): void {
    if (block.steps.length === 0) this.enterBlock(block);
  }

  /** This cannot wait for `enterBlock`, which is not sent when the JIT hands over a block in its middle. */
  leaveBlock(): void {
    this.#block = undefined;
    this.#group = undefined;
    this.#isCheckedAhead = false;
    this.#memory.bounds.leaveBlock();
    const hasDropped = this.#memory.unwritten.dropWritten();
    if (!this.#memory.pages.update() && !hasDropped) return;

    this.focus &&= this.#newFocus();
    this.#forgetQuiet();
  }

  takeException(): void {
    this.leaveBlock();
  }

  enterGroup(group: Group): void {
    // A speculative launch is rolled back at a side exit.
    this.#isCheckedAhead = group.isTakenOver;
    if (this.#isCheckedAhead) return;

    if (!this.#group) this.#checkInputs(group.launch);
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
    if (this.#isCheckedAhead) return;

    this.#instruction = address;
    this.#facts = factsOf(effects);
    for (const source of this.#facts.sources) {
      if (this.#queues.isUnwritten(source)) this.#reportUnwritten(source);
    }
    if (this.#group) this.#tileTypes.checkStep(this.#group.launch, address);
  }

  leaveStep(): void {
    if (this.#isCheckedAhead) return;

    for (const to of this.#facts.destinations) {
      const narrowsFocus = !this.#group && this.#scalarQueues.isDeepenedBy(to);
      this.#queues.write(to);
      if (narrowsFocus) this.focus &&= this.#newFocus();
    }
  }

  laneAccess(
    { op, space, size }: Load | Store,
    address: bigint,
    lane: number | undefined,
    stored: bigint,
  ): void {
    if (this.#isCheckedAhead) return;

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
    } else if (
      this.#memory.checkLane(group, accessor, op, Number(address), size)
    ) {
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

  enterTileOperation(
    block: LoadedBlock,
    plan: TilePlan,
    sources: readonly Tile[],
  ): void {
    this.#tileReads.check(block, plan, sources);
    this.#tileTypes.checkOperation(block, plan, sources);

    const { kind } = plan.operation.work;
    if (kind !== "load" && kind !== "store") {
      this.#memory.bounds.enterTileOperation(block.address, plan);
      return;
    }
    this.#transfers.check(block.address, plan, kind);
    this.#isCheckedAhead = block === this.#block;
  }

  commitTiles(
    outputs: readonly (Tile | undefined)[],
    _inputs: unknown,
    { body }: LoadedBlock,
  ): void {
    if (body) noteTypes(body, outputs);
  }

  unwrittenElements(finding: Finding): void {
    this.#report(finding);
  }

  copy(to: bigint, from: bigint, count: bigint): void {
    const finding = checkCopy(this.#instruction, to, from, count);
    if (finding) this.#report(finding);
  }

  makeQueue(address: number, size: number): void {
    this.#queueMemory.make(this.#instruction, address, size);
    this.focus = undefined;
    this.#forgetQuiet();
  }

  memoryAccess(kind: AccessKind, address: number, size: number): void {
    if (!this.#facts.usesHardwareQueue)
      this.#queueMemory.check(this.#instruction, kind, address, size);
    if (this.#group || this.#isCheckedAhead) return;

    const { isBulk } = this.#facts;
    this.#memory.checkAccess(this.#instruction, kind, address, size, isBulk);
    if (!this.#overlap || this.#isExempt) return;

    const accessor = { instruction: this.#instruction, kind, lane: noLane };
    for (const access of wordAccessesOf(accessor, address, size))
      this.#overlap.checkScalar(access);
  }

  /** The JIT starts a launch by asking for a guard, and the interpreter by entering a group. */
  #checkInputs(launch: Launch): void {
    const { body, inputs, grid } = launch;
    if (grid.groups === 0) return;

    for (const finding of checkFloatInputs(body, inputs, headerMark(launch)))
      this.#report(finding);
  }

  /** An access that was quiet may no longer be. */
  #forgetQuiet(): void {
    this.#transfers.forget();
    for (const revoke of this.#revokers) revoke();
    this.#revokers.clear();
  }

  #report(finding: Finding): void {
    const [[at]] = finding.marks;
    this.#reports.once(finding.code, at, at, () => finding);
  }

  #newFocus(): Focus {
    const memory = this.#memory;
    return {
      includes: blocksToSee(this.#scalarQueues),
      accesses: {
        load: memory.forbiddenFor("load"),
        store: memory.forbiddenFor("store"),
      },
      filters: memory.unwritten.filters,
    };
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
