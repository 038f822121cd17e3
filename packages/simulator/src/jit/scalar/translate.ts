/**
 * Translates a region to a WebAssembly function. It runs until it leaves the region, and stores in
 * the `pc` slot where the guest goes next.
 */
import type { Translated } from "../host.ts";
import { eliminateDeadCode } from "../ir/dead-code.ts";
import { hooks } from "../ir/verify.ts";
import { buildRegion, type RegionContext } from "./build.ts";
import { RegionEmitter } from "./emit.ts";
import { lowerRangeChecks, mergeRangeChecks } from "./range-checks.ts";
import type { Node } from "./region.ts";
import type { SideExit } from "./side-exits.ts";
import type { Block } from "./statements.ts";

export interface TranslateOptions {
  /** Whether to guess where each access goes (see limits.ts). */
  readonly isGuess: boolean;
  /** Registers a side exit, and returns its number. */
  readonly numberOf: (exit: SideExit) => number;
}

const passes = { mergeRangeChecks, lowerRangeChecks, eliminateDeadCode };

export function translateRegion(
  nodes: readonly Node[],
  context: RegionContext,
  { isGuess, numberOf }: TranslateOptions,
): Translated {
  const { blocks, limits } = buildRegion(nodes, context, isGuess);
  hooks.afterPass?.("buildRegion", blocks);
  for (const [name, pass] of Object.entries(passes)) {
    pass(blocks, limits);
    hooks.afterPass?.(name, blocks);
  }

  const emitter = new RegionEmitter(nodes, context, numberOf);
  return context.host.instantiate(emitter.codeSection(blocks[0] as Block));
}
