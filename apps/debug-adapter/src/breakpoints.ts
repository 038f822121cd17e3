/** An editor sends all its breakpoints of one sort, or of one source, whenever one of them changes. */
import {
  addressIn,
  conditionOf,
  evaluate,
  type Point,
  Refusal,
  refuse,
  type Scope,
  watch,
} from "@linx/debugger";
import { hex } from "@linx/diagnostics";
import type { DebugProtocol } from "@vscode/debugprotocol";
import type { Sources } from "./sources.ts";

interface Conditions {
  readonly condition?: string;
  readonly hitCondition?: string;
}

type Answer = { breakpoints: DebugProtocol.Breakpoint[] };

const watchKinds = {
  write: "change",
  read: "read",
  readWrite: "access",
} as const;

export class EditorBreakpoints {
  readonly #scope: Scope;
  readonly #sources: Sources;
  /** By their list, and then by what the editor has said of them. One that stays keeps its count of hits. */
  readonly #lists = new Map<string, Map<string, Point>>();

  constructor(scope: Scope, sources: Sources) {
    this.#scope = scope;
    this.#sources = sources;
  }

  atLines({
    source,
    breakpoints = [],
  }: DebugProtocol.SetBreakpointsArguments): Answer {
    const { code, debugger: target } = this.#scope;
    const files = this.#sources.filesOf(source);
    const list = `source ${source.sourceReference || source.path}`;
    const { breakpoints: answers } = this.#replace(
      list,
      breakpoints,
      ({ line }) => {
        const wanted = [this.#sources.fromEditor(line)];
        const stops = files.flatMap((file) => code.stopsAtLines(file, wanted));
        if (stops.length === 0)
          refuse("the program has no code from this line on");
        return target.breakpoints.breakAt([...new Set(stops)]);
      },
    );

    const [file = ""] = files;
    return {
      breakpoints: breakpoints.map(({ line }, at) => {
        const found = code.lineWithCode(file, this.#sources.fromEditor(line));
        const moved =
          found === undefined ? line : this.#sources.toEditor(found);
        return { verified: false, ...answers[at], line: moved };
      }),
    };
  }

  atFunctions({
    breakpoints,
  }: DebugProtocol.SetFunctionBreakpointsArguments): Answer {
    const scope = this.#scope;
    return this.#replace("functions", breakpoints, ({ name }) =>
      this.#breakAt(addressIn(scope, evaluate(scope, name))),
    );
  }

  atInstructions({
    breakpoints,
  }: DebugProtocol.SetInstructionBreakpointsArguments): Answer {
    return this.#replace(
      "instructions",
      breakpoints,
      ({ instructionReference, offset = 0 }) =>
        this.#breakAt(Number(instructionReference) + offset),
    );
  }

  onData({ breakpoints }: DebugProtocol.SetDataBreakpointsArguments): Answer {
    return this.#replace(
      "data",
      breakpoints,
      ({ dataId, accessType = "write" }) =>
        watch(this.#scope, dataId, watchKinds[accessType]),
    );
  }

  #breakAt(address: number): Point {
    const { code, debugger: target } = this.#scope;
    return target.breakpoints.breakAt([
      code.stopAt(address) ??
        refuse(`no instruction starts at ${hex(address)}`),
    ]);
  }

  #replace<Wanted extends Conditions>(
    list: string,
    wanted: readonly Wanted[],
    make: (each: Wanted) => Point,
  ): Answer {
    const old = this.#lists.get(list) ?? new Map<string, Point>();
    const points = new Map<string, Point>();
    const breakpoints = wanted.map((each): DebugProtocol.Breakpoint => {
      const key = JSON.stringify(each);
      try {
        const point = points.get(key) ?? old.get(key) ?? this.#add(each, make);
        points.set(key, point);
        return { id: point.number, verified: true };
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        return { verified: false, reason: "failed", message: error.message };
      }
    });

    for (const [key, point] of old)
      if (!points.has(key)) this.#scope.debugger.breakpoints.delete(point);
    this.#lists.set(list, points);
    return { breakpoints };
  }

  #add<Wanted extends Conditions>(
    wanted: Wanted,
    make: (each: Wanted) => Point,
  ): Point {
    const condition = conditionOf(this.#scope, wanted.condition);
    const firstHit = wanted.hitCondition?.trim() || "1";
    if (!/^[1-9]\d*$/.test(firstHit))
      refuse("a hit count is the number of the first hit to stop at");
    return Object.assign(make(wanted), {
      condition,
      ignores: Number(firstHit) - 1,
    });
  }
}
