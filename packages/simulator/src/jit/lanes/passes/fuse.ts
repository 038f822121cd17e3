/**
 * Loop fusion. An instruction runs in all lanes before the next one starts, but as long as no lane
 * can tell, one loop takes each chunk of lanes through many instructions, with its values in the
 * host's registers. This pass cuts each block into such *segments*.
 *
 * A segment ends before a statement that needs one of its reductions or masks as a whole, and
 * before an access that may alias one in it, unless a check is to rule that out.
 */

import { type Value, Variable, variablesOf } from "../../ir/values.ts";
import {
  type Access,
  type BodyBlock,
  type BodyStatement,
  define,
  formatOf,
  isLaneStatement,
  type Step,
} from "../statements.ts";
import type { Translation } from "../translation.ts";
import {
  areRelated,
  Family,
  lanesApart,
  mayAlias,
  stores,
} from "./footprints.ts";
import { type Pattern, Patterns } from "./patterns.ts";

/** A longer loop would only spill the host's registers. */
const maxSteps = 64;
const maxAccesses = 24;

/** One loop over the lanes, with what runs once before it and after it. */
export class Segment {
  /** The instruction at which it starts. */
  readonly start: Step;
  /** Nothing here has an effect, so the guard that follows it can still leave at `start`. */
  prologue: BodyStatement[] = [];
  readonly guard: BodyStatement[] = [];
  body: BodyStatement[] = [];
  /** A segment with hazards has no effect before this. */
  readonly lateGuard: BodyStatement[] = [];
  epilogue: BodyStatement[] = [];

  /** The instructions that end in it. */
  readonly steps: Step[] = [];
  /** Its accesses, in order. */
  readonly accesses = new Map<Pattern, Family>();

  /** Where they are 1, an operation may raise a floating-point flag. */
  readonly hazards: Value[] = [];

  constructor(start: Step) {
    this.start = start;
  }

  get hasEffect(): boolean {
    return this.epilogue.length > 0 || [...this.accesses.keys()].some(stores);
  }

  get statements(): BodyStatement[] {
    const end = { kind: "barrier", inputs: [], outputs: [] } as const;
    return [
      ...this.prologue,
      ...this.guard,
      ...this.body,
      end,
      ...this.lateGuard,
      ...this.epilogue,
    ];
  }
}

export function fuse(block: BodyBlock, translation: Translation): Segment[] {
  const [first] = block.statements;
  if (first?.kind !== "step") return [];

  const fuser = new Fuser(first, translation);
  for (const statement of block.statements) fuser.place(statement);
  fuser.endStep();
  for (const copy of copiesForEdges(block)) fuser.place(copy);
  return fuser.segments;
}

/** Makes each varying argument a variable that is stored as its parameter is. */
function copiesForEdges({ edges }: BodyBlock): BodyStatement[] {
  return edges.flatMap((edge) =>
    edge.to.parameters.flatMap((parameter, at) => {
      const argument = edge.arguments[at] as Value;
      const isReady =
        argument instanceof Variable &&
        argument.isVarying &&
        formatOf(argument) === formatOf(parameter);
      if (!parameter.isVarying || isReady) return [];

      const copy = new Variable(parameter.bits, true);
      edge.arguments[at] = copy;
      return define(copy, argument);
    }),
  );
}

class Fuser {
  readonly segments: Segment[] = [];
  readonly #translation: Translation;
  readonly #patterns: Patterns;
  #step: Step;
  #isInStep = false;
  #segment!: Segment;
  /** The uniform outputs of the loop, which are known only after it. */
  readonly #results = new Set<Variable>();
  /** Values that depend on none of those. */
  readonly #searched = new Set<Value>();

  constructor(first: Step, translation: Translation) {
    this.#translation = translation;
    this.#patterns = new Patterns(translation);
    this.#step = first;
    this.#cut();
  }

  place(statement: BodyStatement): void {
    if (statement.kind === "step") {
      this.endStep();
      this.#step = statement;
      this.#isInStep = true;
      // A safepoint may stop the group, so nothing after it can run before it.
      const { steps, epilogue } = this.#segment;
      if (steps.length >= maxSteps || epilogue.at(-1)?.kind === "call")
        this.#cut();
    } else if (statement.kind === "barrier") {
      this.#cut();
    } else if (statement.kind === "access") {
      this.#placeAccess(statement);
    } else if (statement.kind === "hazard") {
      const { inputs } = statement;
      const isInLoop = inputs.some((input) =>
        this.#translation.values.isVarying(input),
      );
      if (this.#segment.hasEffect || (isInLoop && this.#needsResults(inputs)))
        this.#cut();
      this.#segment.hazards.push(...inputs);
    } else if (isLaneStatement(statement)) {
      if (this.#needsResults(statement.inputs)) this.#cut();
      this.#segment.body.push(statement);
      for (const output of statement.outputs)
        if (!output.isVarying) this.#results.add(output);
    } else {
      if (statement.isRemovable && this.#needsResults(statement.inputs))
        this.#cut();
      const { prologue, epilogue } = this.#segment;
      (statement.isRemovable ? prologue : epilogue).push(statement);
    }
  }

  endStep(): void {
    if (this.#isInStep) this.#segment.steps.push(this.#step);
  }

  #cut(): void {
    this.#segment = new Segment(this.#step);
    this.segments.push(this.#segment);
    this.#results.clear();
  }

  #needsResults(inputs: readonly Value[]): boolean {
    const variables = variablesOf(inputs, this.#searched);
    return variables.some((variable) => this.#results.has(variable));
  }

  #placeAccess(access: Access): void {
    const measurements: BodyStatement[] = [];
    const pattern = this.#patterns.of(access, measurements);
    for (const statement of measurements) this.place(statement);

    const { root, stride, first, last, isEmpty, checks } = pattern;
    const conditions = checks.map(({ condition }) => condition);
    const inputs = [
      ...access.inputs,
      root,
      stride,
      first,
      last,
      isEmpty,
      ...conditions,
    ];
    const others = [...this.#segment.accesses.keys()];
    if (
      this.#needsResults(inputs) ||
      others.length >= maxAccesses ||
      (stores(pattern) && this.#segment.hazards.length > 0) ||
      others.some((other) => this.#mustFollow(other, pattern))
    )
      this.#cut();

    const { accesses, prologue, body, epilogue } = this.#segment;
    const relative = [...accesses.keys()].find(
      (other) =>
        areRelated(other, pattern) && stores(other) === stores(pattern),
    );
    const family =
      (relative && accesses.get(relative)) ??
      new Family(pattern, this.#translation, prologue);
    family.members.push(pattern);
    accesses.set(pattern, family);

    const { loaded } = access.data;
    if (loaded && !loaded.isVarying) prologue.push(access);
    else (isScalarStore(pattern) ? epilogue : body).push(access);
  }

  /** Whether an access must wait until an earlier one has run in all lanes. */
  #mustFollow(earlier: Pattern, later: Pattern): boolean {
    const translation = this.#translation;
    if (isScalarStore(later) || !mayAlias(earlier, later, translation))
      return false;

    // A strip checks its size as it runs.
    const { isCoalesced, variant } = translation.groups;
    const apart = lanesApart(earlier, later, translation);
    if (apart !== undefined) return apart < (isCoalesced ? 1 : variant.lanes);
    if (isScalarStore(earlier)) return true;
    return [earlier, later].every(
      ({ access }) => !translation.assumptions.holds("apart", access.step),
    );
  }
}

/** A store that runs once for the group. It follows the loop. */
export function isScalarStore(pattern: Pattern): boolean {
  return stores(pattern) && !pattern.access.step.isPerLane;
}
