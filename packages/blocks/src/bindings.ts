/** What a header's descriptors bind, gathered by formal. */
import {
  boundLimits,
  type DataAttributes,
  ggpr,
  type Instruction,
  type TileInput,
  type TileOutput,
} from "@linx/isa";
import { type Block, descriptorsOf, endOf } from "./block.ts";
import type { Described } from "./describe.ts";

export interface Bindings {
  /** GGPRs, by the number of their RI or RO. */
  readonly inputs: readonly number[];
  readonly outputs: readonly number[];
  readonly inputTiles: readonly TileInput[];
  /** By formal. TO is a gap where scratch is the only output. */
  readonly outputTiles: readonly (TileOutput | undefined)[];
  readonly dimensions: readonly Described<"dimension">[];
  /** Where two descriptors give one, the later counts. */
  readonly attributes: DataAttributes;
  /** Whether a group may span rows. */
  readonly flatGroups: boolean;
  readonly trapsAfterCommit: boolean;
  readonly isAtomic: boolean;
  readonly acquires: boolean;
  readonly releases: boolean;
  /** LRA: the address after B.TEXT. */
  readonly localReturn?: number;
}

export function bindingsOf({ descriptors, kind }: Block): Bindings {
  const bindings: Draft = {
    inputs: [],
    outputs: [],
    inputTiles: [],
    outputTiles: [],
    dimensions: [],
    attributes: {},
    flatGroups: false,
    trapsAfterCommit: false,
    isAtomic: false,
    acquires: false,
    releases: false,
    localReturn: undefined,
  };
  for (const descriptor of descriptors) add(bindings, descriptor);

  if (kind.model === "lanes")
    bindings.outputTiles = byFormal(bindings.outputTiles as TileOutput[]);
  return bindings;
}

/**
 * Outputs take TO, TO1 and so on in order, except for a scratch tile that comes first,
 * as the compiler puts it. That is TS, so `->S, T` binds as `->T, S` does. If it is
 * empty, it binds nothing. Before two outputs it is legal only then.
 */
export function byFormal<Output extends TileOutput>(
  outputs: Output[],
): (Output | undefined)[] {
  const [first, ...rest] = outputs;
  if (first?.to !== "s") return outputs;

  const isEmpty = first.isUnsized ? rest.length > 1 : first.bytes === 0;
  if (isEmpty) return rest;
  return rest.length > 1 ? outputs : [rest[0], first];
}

/** A bound as the header fixes it, which is 1 if it sets none. Undefined if it comes from a register. */
export function fixedBoundOf(header: Bindings, at: number): number | undefined {
  const set = header.dimensions.findLast(({ dimension }) => dimension === at);
  if (!set) return 1;
  return set.register === ggpr.zero
    ? set.offset & boundLimits.largest
    : undefined;
}

/** Each output tile of a header, in order, with the B.IOT that names it. */
export function namedOutputsOf(block: Block): NamedOutput[] {
  return descriptorsOf(block, "tiles").flatMap(({ outputs, instruction }) =>
    outputs.map((output) => ({ ...output, instruction })),
  );
}

export interface NamedOutput extends TileOutput {
  readonly instruction: Instruction;
}

type Draft = {
  -readonly [Key in keyof Bindings]: Bindings[Key] extends readonly (infer Item)[]
    ? Item[]
    : Bindings[Key];
};

function add(bindings: Draft, descriptor: Described): void {
  if (descriptor.kind === "dimension") {
    bindings.dimensions.push(descriptor);
  } else if (descriptor.kind === "registers") {
    bindings.inputs.push(...descriptor.inputs);
    bindings.outputs.push(...descriptor.outputs);
  } else if (descriptor.kind === "tiles") {
    bindings.inputTiles.push(...descriptor.inputs);
    bindings.outputTiles.push(...descriptor.outputs);
  } else if (descriptor.kind === "data") {
    for (const [name, value] of Object.entries(descriptor.attributes)) {
      if (value !== undefined) Reflect.set(bindings.attributes, name, value);
    }
  } else if (descriptor.kind === "control") {
    bindings.flatGroups ||= descriptor.flatGroups;
    bindings.trapsAfterCommit ||= descriptor.trapsAfterCommit;
    bindings.isAtomic ||= descriptor.isAtomic;
    bindings.acquires ||= descriptor.acquires;
    bindings.releases ||= descriptor.releases;
  } else if (descriptor.kind === "body") {
    bindings.localReturn ??= endOf(descriptor.instruction);
  }
}
