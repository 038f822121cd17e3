/** One program under the debugger, moved a slice of time at a time. */
import type { Finding } from "@linx/blocks";
import type { Diagnostic } from "@linx/diagnostics";
import { type Debugged, debug } from "@linx/toolchain/debug";
import type {
  Machine,
  Reading,
  Snapshot,
  Status,
  TilePicture,
} from "../../protocol/machine-views.ts";
import type { Motion, Program } from "../../protocol/messages.ts";
import { Listing } from "../listing.ts";
import { problemsOf } from "../problems.ts";
import { optionsOf } from "../program.ts";
import { RaceLog } from "./lanes.ts";
import { machineOf } from "./machine.ts";
import { Motions, type SlicedMotion } from "./motions.ts";
import { OutputTail } from "./output-tail.ts";
import type { Slices } from "./slices.ts";
import { SourceMap } from "./source-map.ts";
import { pictureOf } from "./tiles.ts";

/** The debugger remembers every write, so one motion may make only so many bytes of them. */
const maxOutputPerMotion = 2 ** 20;

interface Built extends Debugged {
  readonly map: SourceMap;
  readonly motions: Motions;
  readonly races: RaceLog;
}

export class Run {
  readonly #slices: Slices;
  readonly #output = new OutputTail();
  readonly #diagnostics: Diagnostic[] = [];
  readonly #findings = new Set<string>();
  /** Absent unless the program is an executable. */
  readonly #listing: Listing | undefined;
  /** Absent if the program is refused. */
  readonly #built: Built | undefined;

  #motion: SlicedMotion | undefined;
  #outputLimit = maxOutputPerMotion;
  /** Where the last motion ended, and the one before. */
  #machine: Machine | undefined;
  #earlier: Machine | undefined;

  constructor({ source, lanes, sanitize }: Program, slices: Slices) {
    this.#slices = slices;
    this.#listing = typeof source === "string" ? undefined : Listing.of(source);
    slices.beginMotion();
    slices.beginSlice();

    const debugged = debug({
      ...optionsOf(source),
      lanes,
      onOutput: (stream, bytes) => this.#output.add(stream, bytes),
      onDiagnostic: (diagnostic) => this.#diagnostics.push(diagnostic),
      onFinding: sanitize ? (finding) => this.#note(finding) : undefined,
      onRacer: (group, lane) =>
        this.#built?.races.addRacer(group, lane, this.#built.debugger.state),
      isInterrupted: (wouldLoseWork) => this.#isSliceOver(wouldLoseWork),
    });
    if (!debugged) return;

    const map = new SourceMap(debugged.debugger.code, this.#listing);
    const motions = new Motions(debugged.debugger, map);
    this.#built = { ...debugged, map, motions, races: new RaceLog(map) };
  }

  begin(motion: Motion, breakpoints: readonly number[]): Snapshot {
    this.#startMotion(this.#built?.motions.begin(motion));
    return this.proceed(breakpoints);
  }

  move(motion: Motion, breakpoints: readonly number[]): Snapshot {
    this.#startMotion(this.#built?.motions.make(motion));
    return this.proceed(breakpoints);
  }

  proceed(breakpoints: readonly number[]): Snapshot {
    this.#built?.motions.breakAt(breakpoints);
    this.#slices.beginSlice();
    const isDone = this.#motion?.next().done ?? true;

    const built = this.#built;
    this.#machine =
      built && machineOf(built.debugger, built.map, built.races, this.#earlier);
    return {
      status: this.#statusOf(isDone),
      output: this.#output.view(),
      problems: problemsOf(
        [...this.#trap(), ...this.#diagnostics],
        this.#listing,
      ),
      machine: this.#machine,
    };
  }

  picture(tile: string, reading: Reading): TilePicture | undefined {
    return this.#built && pictureOf(this.#built.debugger.state, tile, reading);
  }

  #startMotion(motion: SlicedMotion | undefined): void {
    this.#motion = motion;
    this.#earlier = this.#machine;
    this.#outputLimit = this.#output.written + maxOutputPerMotion;
    this.#slices.beginMotion();
  }

  /** A trap in the runtime library has the call in the source that led there too. */
  #trap(): Diagnostic[] {
    const ending = this.#built?.debugger.state.ending;
    if (!this.#built || !ending || ending.kind === "exit") return [];

    const { debugger: target, map, diagnose } = this.#built;
    const { finding } = ending;
    const call = target.state.callStack().frames.find((at) => map.lineAt(at));
    const isMarked = finding.marks.some(([at]) => map.lineAt(at));
    const marks: typeof finding.marks =
      call === undefined || isMarked
        ? finding.marks
        : [...finding.marks, [call, "called from here"]];
    return [diagnose({ ...finding, marks })];
  }

  #isSliceOver(wouldLoseWork: boolean): boolean {
    if (wouldLoseWork || this.#built?.motions.isGoingBack)
      return this.#slices.isOver(true);
    return this.#isFlooded || this.#slices.isOver(false);
  }

  get #isFlooded(): boolean {
    return this.#output.written >= this.#outputLimit;
  }

  #statusOf(isDone: boolean): Status {
    if (!this.#built) return { kind: "refused" };
    if (!isDone) return { kind: this.#isFlooded ? "flooded" : "running" };

    const { ending } = this.#built.debugger.state;
    if (ending?.kind === "exit") return { kind: "exited", code: ending.status };
    if (ending) return { kind: "trapped", message: ending.finding.message };
    return { kind: "paused" };
  }

  #note(finding: Finding): void {
    const key = JSON.stringify([finding.code, finding.marks]);
    if (!this.#built || this.#findings.has(key)) return;

    this.#findings.add(key);
    this.#diagnostics.push(this.#built.diagnose(finding));
    this.#built.races.add(finding, this.#built.debugger.state);
  }
}
