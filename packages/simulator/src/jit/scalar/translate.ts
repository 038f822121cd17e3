/**
 * Translates a region to a WebAssembly function. It runs until it leaves the region, and stores in
 * the `pc` slot where the guest goes next.
 */
import type { Translated } from "../host.ts";
import { eliminateDeadCode } from "../ir/dead-code.ts";
import { hooks } from "../ir/verify.ts";
import { buildRegion, type RegionContext } from "./build.ts";
import { type EmitOptions, RegionEmitter } from "./emit.ts";
import { lowerRangeChecks, mergeRangeChecks } from "./range-checks.ts";
import type { Node } from "./regions/region.ts";
import type { Block } from "./statements.ts";

export interface TranslateOptions extends EmitOptions {
  /** Whether to guess where each access goes (see limits.ts). */
  readonly isGuess: boolean;
}

const passes = { mergeRangeChecks, lowerRangeChecks, eliminateDeadCode };

export function translateRegion(
  nodes: readonly Node[],
  context: RegionContext,
  options: TranslateOptions,
): Translated {
  const { blocks, limits } = buildRegion(nodes, context, options.isGuess);
  hooks.afterPass?.("buildRegion", blocks);
  for (const [name, pass] of Object.entries(passes)) {
    pass(blocks, limits);
    hooks.afterPass?.(name, blocks);
  }

  const emitter = new RegionEmitter(nodes, context, options);
  const { host } = context;
  const table = options.isRelayed ? host.relay : host.table;
  return host.instantiate(emitter.codeSection(blocks[0] as Block), table);
}
