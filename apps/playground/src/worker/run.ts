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
} from "../protocol/machine-views.ts";
import type { Motion, Program } from "../protocol/messages.ts";
import { RaceLog } from "./lanes.ts";
import { machineOf } from "./machine.ts";
import { Motions, type SlicedMotion } from "./motions.ts";
import { OutputTail } from "./output-tail.ts";
import { problemsOf, sourceName } from "./problems.ts";
import { SourceMap } from "./source-map.ts";
import { pictureOf } from "./tiles.ts";

/** For the heap and the stack. Each step back loads the program anew. */
const memory = 64 * 2 ** 20;
/** The debugger remembers every write, so one motion may make only so many bytes of them. */
const maxOutputPerMotion = 2 ** 20;

interface Built extends Debugged {
  readonly map: SourceMap;
  readonly motions: Motions;
  readonly races: RaceLog;
}

export class Run {
  readonly #slice: number;
  readonly #output = new OutputTail();
  readonly #diagnostics: Diagnostic[] = [];
  readonly #findings = new Set<string>();
  /** Absent if the program is refused. */
  readonly #built: Built | undefined;

  #motion: SlicedMotion | undefined;
  #deadline = Infinity;
  #outputLimit = maxOutputPerMotion;
  /** Where the last motion ended, and the one before. */
  #machine: Machine | undefined;
  #earlier: Machine | undefined;

  constructor({ source, lanes, sanitize }: Program, slice: number) {
    this.#slice = slice;

    const debugged = debug({
      files: [{ name: sourceName, contents: source }],
      lanes,
      memory,
      // Each body keeps its own lines.
      fold: false,
      onOutput: (stream, bytes) => this.#output.add(stream, bytes),
      onDiagnostic: (diagnostic) => this.#diagnostics.push(diagnostic),
      onFinding: sanitize ? (finding) => this.#note(finding) : undefined,
      isInterrupted: (wouldLoseWork) => !wouldLoseWork && this.#isSliceOver,
    });
    if (!debugged) return;

    const map = new SourceMap(debugged.debugger.code);
    const motions = new Motions(debugged.debugger, map);
    this.#built = { ...debugged, map, motions, races: new RaceLog(map) };
  }

  begin(motion: Motion): Snapshot {
    return this.#startMotion(this.#built?.motions.begin(motion));
  }

  move(motion: Motion): Snapshot {
    return this.#startMotion(this.#built?.motions.make(motion));
  }

  proceed(): Snapshot {
    this.#deadline = performance.now() + this.#slice;
    const isDone = this.#motion?.next().done ?? true;

    const built = this.#built;
    const ending = built?.debugger.state.ending;
    const trap = ending && ending.kind !== "exit" ? [ending.finding] : [];
    this.#machine =
      built && machineOf(built.debugger, built.map, built.races, this.#earlier);
    return {
      status: this.#statusOf(isDone),
      output: this.#output.view(),
      problems: problemsOf([
        ...trap.flatMap((finding) => built?.diagnose(finding) ?? []),
        ...this.#diagnostics,
      ]),
      machine: this.#machine,
    };
  }

  picture(tile: string, reading: Reading): TilePicture | undefined {
    return this.#built && pictureOf(this.#built.debugger.state, tile, reading);
  }

  #startMotion(motion: SlicedMotion | undefined): Snapshot {
    this.#motion = motion;
    this.#earlier = this.#machine;
    this.#outputLimit = this.#output.written + maxOutputPerMotion;
    return this.proceed();
  }

  get #isSliceOver(): boolean {
    if (this.#built?.motions.isGoingBack) return false;
    return this.#isFlooded || performance.now() >= this.#deadline;
  }

  get #isFlooded(): boolean {
    return this.#output.written >= this.#outputLimit;
  }

  #statusOf(isDone: boolean): Status {
    if (!this.#built) return { kind: "refused" };

    const { ending } = this.#built.debugger.state;
    if (ending?.kind === "exit") return { kind: "exited", code: ending.status };
    if (ending) return { kind: "trapped", message: ending.finding.message };
    if (isDone) return { kind: "paused" };
    return { kind: this.#isFlooded ? "flooded" : "running" };
  }

  #note(finding: Finding): void {
    const key = JSON.stringify([finding.code, finding.marks]);
    if (!this.#built || this.#findings.has(key)) return;

    this.#findings.add(key);
    this.#diagnostics.push(this.#built.diagnose(finding));
    this.#built.races.add(finding, this.#built.debugger.state);
  }
}
