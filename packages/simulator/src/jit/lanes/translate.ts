/**
 * Translates a separated body to one WebAssembly function, which runs groups from the one that the
 * slots name. docs/internals/jit.md describes the passes.
 */
import type { BodyStep } from "@linx/blocks";
import { variesByLane } from "@linx/isa";
import type { Host, Translated } from "../host.ts";
import { eliminateDeadCode } from "../ir/dead-code.ts";
import { hooks } from "../ir/verify.ts";
import type { Assumptions } from "./assumptions.ts";
import type { BodyShape } from "./body.ts";
import { build } from "./build/build.ts";
import { longestUnrolled } from "./build/control-flow.ts";
import { Groups, type Share, type Variant } from "./build/groups.ts";
import { wordOfPredicate } from "./build/masks.ts";
import { emit, type Version } from "./emit/emit.ts";
import { maxCounters } from "./layout.ts";
import { logAccesses } from "./passes/access-log.ts";
import { hoistChecks } from "./passes/checks.ts";
import { type Counters, count, countGroups } from "./passes/counts.ts";
import { fuse, type Segment } from "./passes/fuse.ts";
import { allocateBuffers, withLoops } from "./passes/loops.ts";
import type { BodyBlock } from "./statements.ts";
import {
  type LogReader,
  type Runtime,
  type SideExit,
  Translation,
} from "./translation.ts";

export interface Request {
  readonly shape: BodyShape;
  readonly variant: Variant;
  readonly assumptions: Assumptions;
  /** Present if the run is counted: the first counter that no other translation has. */
  readonly firstCounter?: number;
  /** Present if the accesses are to be logged. */
  readonly log?: LogReader;
}

export interface TranslatedBody {
  readonly run: Translated;
  readonly exits: readonly SideExit[];
  readonly counters: Counters;
  readonly isLogged: boolean;
}

/** In a longer body, the checks of a group cost little beside its work. */
const longestCoalesced = 192;

/** Undefined if the body is left to the interpreter. */
export function translateBody(
  request: Request,
  runtime: Runtime,
  host: Host,
): TranslatedBody | undefined {
  const { shape, variant, assumptions, firstCounter = 0, log } = request;
  const attempt = (...shares: Share[]): TranslatedBody | undefined => {
    const exits: SideExit[] = [];
    const counters: Counters = { first: firstCounter, all: [] };
    const isLogged = !!log;
    const versions = shares.map((share) => {
      const groups = new Groups(variant, share);
      const translation = new Translation(
        shape,
        groups,
        exits,
        runtime,
        assumptions,
        isLogged,
      );
      return runPasses(request, translation, counters);
    });
    if (
      !versions.every((each) => !!each) ||
      firstCounter + counters.all.length > maxCounters
    )
      return undefined;

    const code = emit(versions, host.addHelper);
    return code.isWithinLimits
      ? { run: host.instantiate(code.codeSection()), exits, counters, isLogged }
      : undefined;
  };
  return (
    (mayCoalesce(request) ? attempt("strips") : undefined) ??
    (needsConstantSize(request) ? attempt("whole", "partial") : attempt("all"))
  );
}

function runPasses(
  { firstCounter, log }: Request,
  translation: Translation,
  counters: Counters,
): Version | undefined {
  const { groups } = translation;
  const { isCoalesced } = groups;
  const blocks = build(translation);
  if (!blocks) return undefined;
  hooks.afterPass?.("build", blocks);

  const fused = new Map(
    blocks.map((block) => [block, fuse(block, translation)]),
  );
  const segments = [...fused.values()].flat();
  const pass = (
    name: string,
    work: (segment: Segment, at: number) => void,
  ): void => {
    segments.forEach(work);
    for (const [block, own] of fused)
      if (own.length > 0)
        block.statements = own.flatMap(({ statements }) => statements);
    hooks.afterPass?.(name, blocks);
  };

  if (isCoalesced && !actsOnlyAtEnd(segments)) return undefined;
  pass("hoist checks", (segment, at) =>
    hoistChecks(segment, isCoalesced ? segments.slice(0, at) : [], translation),
  );
  if (log) pass("log", (segment) => logAccesses(segment, log, translation));
  if (firstCounter !== undefined) {
    countGroups(counters, translation);
    // A strip that leaves at a guard runs again, so it counts only at its end.
    pass("count", (segment) => {
      if (!isCoalesced) count([segment], counters, translation);
      else if (segment === segments.at(-1))
        count(segments, counters, translation);
    });
  }

  eliminateDeadCode(blocks);
  hooks.afterPass?.("dead code", blocks);
  if (isCoalesced && needsMask(blocks, translation)) return undefined;

  for (const block of blocks) block.statements = withLoops(block.statements);
  hooks.afterPass?.("loops", blocks);

  const buffers = allocateBuffers(blocks, groups.lane);
  return buffers && { translation, buffers };
}

/** Shuffles are far quicker in groups of a known size, which is worth a second version for the others. */
function needsConstantSize({ shape, variant }: Request): boolean {
  const { lanes, rowLength = Infinity } = variant;
  const areAlike = rowLength < lanes || rowLength % lanes === 0;
  return (
    !areAlike &&
    shape.steps.size <= longestUnrolled &&
    [...shape.steps.values()].some(({ nodes }) =>
      nodes.some(({ op }) => op === "fromLane"),
    )
  );
}

/** Only if no instruction sees where its group ends. `build` finds out whether any branch is left. */
function mayCoalesce({ shape, variant, assumptions }: Request): boolean {
  const steps = [...shape.steps.values()];
  return (
    steps.length <= longestCoalesced &&
    variant.isInOrder &&
    !variant.isFlat &&
    !variant.hasScratch &&
    assumptions.holds("coalescing") &&
    !steps.some(seesItsGroup)
  );
}

/** A scalar instruction runs once for each group, and sees its first lane. */
function seesItsGroup({ nodes, isPerLane }: BodyStep): boolean {
  return nodes.some((node) => {
    if (node.op === "store") return !isPerLane;
    if (node.op === "reduce") return node.to.file !== "output";
    if (node.op !== "read") return false;
    if (!isPerLane) return variesByLane(node.source, false);
    return (
      node.source.file === "laneNumber" &&
      !nodes.some((user) => user.op === "binary" && wordOfPredicate(user, node))
    );
  });
}

/** A strip must pass all its checks before it has an effect. */
function actsOnlyAtEnd(segments: readonly Segment[]): boolean {
  const last = segments.findLastIndex(
    ({ accesses, hazards }) => accesses.size + hazards.length > 0,
  );
  return segments.every(({ hasEffect }, at) => at >= last || !hasEffect);
}

/** Whether P is needed as a word, which has too few bits for a strip. */
function needsMask(
  blocks: readonly BodyBlock[],
  { groups }: Translation,
): boolean {
  return blocks
    .flatMap(({ statements }) => statements)
    .some(
      ({ kind, outputs }) =>
        kind === "ballot" || outputs[0] === groups.everyLane,
    );
}
