/** The first pass: builds the instructions of a body into blocks in SSA form, and unrolls its short loops. */
import type { BodyStep } from "@linx/blocks";
import { analyseControlFlow, Block } from "../../ir/graph.ts";
import { constantOf } from "../../ir/simplify.ts";
import { buildSsa, type Registers } from "../../ir/ssa.ts";
import { type Value, Variable } from "../../ir/values.ts";
import type { Demands } from "../body.ts";
import { instructionsPerPoll, register, slot } from "../layout.ts";
import { type BodyBlock, writeSlot } from "../statements.ts";
import type { Translation } from "../translation.ts";
import {
  type Chain,
  chainsOf,
  longestUnrolled,
  simpleLoopsOf,
} from "./control-flow.ts";
import { joinOffsets, splitOffsets } from "./inductions.ts";
import { isLive, StepBuilder } from "./step.ts";

/** After the offsets of the vectors: the mask as a predicate, which a loop carries beside the word. */
const predicateRegister = register.end + register.t;

/** The blocks in order. Undefined if the control flow is irreducible, or if a strip would branch. */
export function build(translation: Translation): BodyBlock[] | undefined {
  const { groups, shape } = translation;
  const unrolled = new Map(simpleLoopsOf(shape));
  const ownEdges = groups.head.edges.length;
  for (;;) {
    const chains = chainsOf(shape, unrolled);
    const branches = [...chains.values()].some(
      ({ successors }) => successors.length > 0,
    );
    if (groups.isCoalesced && branches) return undefined;

    groups.head.edges.length = ownEdges;
    const result = buildChains(translation, chains, unrolled);
    if (typeof result !== "number") return result;
    unrolled.delete(result);
  }
}

/** A loop is unrolled by following its branches. If one is not constant, or the loop goes on too long, this returns its header. */
function buildChains(
  translation: Translation,
  chains: ReadonlyMap<number, Chain>,
  unrolled: ReadonlyMap<number, number>,
): BodyBlock[] | number | undefined {
  const { groups, values, masks, runtime, assumptions } = translation;
  const { entry, steps, demands } = translation.shape;
  const addressesOf = new Map<BodyBlock, readonly number[]>();
  const blockAt = new Map<number, BodyBlock>();
  for (const [address, { addresses }] of chains) {
    const block: BodyBlock = new Block();
    addressesOf.set(block, addresses);
    blockAt.set(address, block);
  }

  const blockOf = (address: number) => blockAt.get(address) as BodyBlock;
  groups.head.addEdge(blockOf(entry));
  for (const [address, { successors }] of chains) {
    for (const next of successors.toReversed())
      blockOf(address).addEdge(blockOf(next));
    if (successors.length === 0) blockOf(address).addEdge(groups.tail);
  }
  const { blocks, irreducible } = analyseControlFlow(groups.entry);
  if (irreducible.length > 0) return undefined;

  const hasLoop = [...blockAt.values()].some(
    ({ latches }) => latches.length > 0,
  );
  const demandsAt = (block: BodyBlock): Demands =>
    demands.get(addressesOf.get(block)?.[0] as number) ?? [];
  let room = 0;
  let failed: number | undefined;

  /** Returns where a group goes next, if that is known. */
  const buildStep = (
    block: BodyBlock,
    registers: Registers,
    address: number,
  ): number | undefined => {
    const step = steps.get(address) as BodyStep;
    const before = demands.get(address) as Demands;
    const builder = new StepBuilder(
      translation,
      block,
      registers,
      step,
      before,
    );
    const condition = builder.build();
    if (!condition) return step.successors[0];

    // In an unrolled loop, the block's own branch comes later.
    const [taken, other] = block.edges;
    if (taken && other) taken.condition = condition;
    if (hasLoop) builder.poll(condition);
    const outcome = constantOf(condition);
    return outcome === undefined
      ? undefined
      : step.successors.at(outcome ? -1 : 0);
  };

  buildSsa(blocks, [], {
    isLive: (block, at) =>
      at === predicateRegister
        ? block.latches.length > 0
        : isLive(demandsAt(block), at),
    parameterFor: (at, _, block) =>
      at === predicateRegister
        ? new Variable(1, true)
        : new Variable(demandsAt(block)[at] || 64, at < register.t),
    translate(block, registers) {
      if (block === groups.head) {
        room = longestUnrolled;
        registers.length = register.end;
        registers.fill(undefined).fill(values.of(0), register.t);
        registers[register.mask] = groups.everyLane;
      }
      groups.fill(block, registers[register.instructions] as Value);
      if (block === groups.head && hasLoop) {
        const firstPoll = Math.min(runtime.groupLimit, instructionsPerPoll);
        block.statements.push(writeSlot(slot.nextPoll, values.of(firstPoll)));
      }

      const [predicate] = registers.splice(predicateRegister);
      const mask = registers[register.mask] as Variable;
      if (predicate && block.parameters.includes(mask))
        masks.setPredicate(mask, predicate);
      joinOffsets(registers, demandsAt(block), translation);
      for (const address of addressesOf.get(block) ?? []) {
        if (failed !== undefined) return;
        const exit = unrolled.get(address);
        let next = buildStep(block, registers, address);
        if (exit === undefined) continue;

        for (; next !== undefined && next !== exit && room > 0; room--)
          next = buildStep(block, registers, next);
        if (next !== exit) failed = address;
      }
      if (!hasLoop) return;

      const after = block.edges.map(({ to }) => demandsAt(to));
      const widths = registers.map((_, at) =>
        Math.max(...after.map((each) => each[at] ?? 0)),
      );
      splitOffsets(registers, widths, translation);
      const last = registers[register.mask];
      registers[predicateRegister] = last && masks.predicateOf(last);
    },
  });
  if (failed !== undefined) return failed;
  if (hasLoop) assumptions.allowForLoop();
  return blocks;
}
