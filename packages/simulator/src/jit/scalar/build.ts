/**
 * Builds the IR of a region, in SSA form.
 *
 * A guest's call is a real call. If the callee comes back with the expected `pc`, the caller goes
 * on at its return point, and otherwise it returns too. So `longjmp`, cold code and the end of the
 * fuel all unwind to the host in the same way. Other exits are tail calls.
 *
 * No node runs twice between two tests of the fuel, which come at the entry, at the header of each
 * loop, and after each call. So the region sets its whole length aside, and tests only the sign of
 * the rest.
 */
import { builders, type ExpressionLike } from "@linx/isa";
import type { LoadedBlock } from "../../state/program.ts";
import type { JitContext } from "../host.ts";
import { buildSsa, type Registers, type Translator } from "../ir/ssa.ts";
import { type Value, Values } from "../ir/values.ts";
import { exchange, fuelUnit } from "../layout.ts";
import { Layout, type Role } from "./control-flow.ts";
import type { BlockCounters } from "./counters.ts";
import { InstructionBuilder, type InstructionContext } from "./instructions.ts";
import { buildLaunch, buildTileBlock, type DirectBlocks } from "./launch.ts";
import { Limits } from "./limits.ts";
import { isPending, nothingPending, type Pending } from "./pending.ts";
import type { Profile } from "./regions/profile.ts";
import { endOfPiece, isCut, type Node } from "./regions/region.ts";
import { usageOf } from "./regions/usage.ts";
import { fuel, RegisterFile } from "./registers.ts";
import { allInSlots, chooseResidency, type Residency } from "./residency.ts";
import { type Block, guard, type Statement } from "./statements.ts";

const { add, ltS, ne, sub } = builders;

export interface RegionContext extends JitContext {
  readonly profile: Profile;
  readonly counters: BlockCounters;
  readonly direct: DirectBlocks;
  /** The index in the table of the function that runs a long block from a step on. */
  readonly restOf: (block: LoadedBlock, step: number) => number;
}

export function buildRegion(
  nodes: readonly Node[],
  context: RegionContext,
  isGuess: boolean,
): { blocks: Block[]; limits: Limits } {
  const builder = new RegionBuilder(nodes, context, isGuess);
  const { blocks } = builder.layout;
  buildSsa(blocks, Array(fuel + 1).fill(undefined), builder);
  return { blocks, limits: builder.limits };
}

class RegionBuilder implements Translator<Statement> {
  readonly layout: Layout;
  readonly limits: Limits;

  readonly #context: RegionContext & InstructionContext;
  readonly #file = new RegisterFile(new Values());
  readonly #prologue = this.#file.statements;
  readonly #residency: Map<Block, Residency>;
  readonly #reserve: number;
  /** The rest of a long block runs on the fuel that its start has set aside. */
  readonly #isRest: boolean;
  readonly #pendingAfter = new Map<Block, Pending>();
  readonly #arguments = new Map<Node, Value>();

  constructor(
    nodes: readonly Node[],
    context: RegionContext,
    isGuess: boolean,
  ) {
    const file = this.#file;
    this.layout = new Layout(nodes);
    this.limits = new Limits(file, context, isGuess);
    this.#reserve = nodes.reduce(
      (sum, { block }) => sum + block.length * fuelUnit,
      0,
    );
    this.#isRest = (nodes[0] as Node).from > 0;
    this.#context = {
      ...context,
      file,
      limits: this.limits,
      counter: () => this.#counter(),
      countBytes: (block, count) =>
        this.#count(context.counters.slotOf(block, "bytes"), count),
    };
    this.#residency = chooseResidency(this.layout.blocks, (block) => {
      const role = this.#roleOf(block);
      if (role.kind === "steps") return usageOf(role.node.block);
      return role.kind === "call" ? "call" : undefined;
    });
  }

  changesInLoop(header: Block, register: number): boolean {
    const { pending } = this.#residencyOf(header);
    return register === fuel || isPending(pending, register);
  }

  translate(block: Block, registers: Registers): void {
    const file = this.#file;
    const role = this.#roleOf(block);
    const [from] = block.predecessors;
    file.statements = block.statements;
    file.held = registers;
    file.pending = (from && this.#pendingAfter.get(from)) ?? nothingPending;

    this.#fill(block, role);
    this.#pendingAfter.set(block, file.pending);

    for (const edge of block.edges) {
      const test = this.layout.tests.get(edge);
      if (!test || !("node" in role)) continue;
      const [operator, value] = test;
      const argument = this.#arguments.get(role.node) as Value;
      edge.condition = file.values.of(builders[operator](argument, value));
    }
  }

  #fill(block: Block, role: Role): void {
    const file = this.#file;
    switch (role.kind) {
      case "entry":
        block.statements.push(...this.#prologue);
        this.#refuel();
        return;
      case "steps":
        this.#steps(role.node, block.latches.length > 0);
        return;
      case "search":
        return;
      case "settle":
        file.settle(this.#residencyOf(block.edges[0]?.to as Block));
        return;
      case "goOn":
        this.#transfer("jump", role.target);
        return;
      case "jump":
      case "call":
      case "return": {
        const { kind, node } = role;
        const target = role.target ?? (this.#arguments.get(node) as Value);
        this.#save();
        file.storeSlot(exchange.previous, node.block.address);
        file.storeSlot(exchange.pc, target);
        if (kind !== "return") this.#transfer(kind, target);
        if (kind === "call") this.#comeBack(node.afterCall?.address as number);
      }
    }
  }

  #steps(node: Node, isHeader: boolean): void {
    const file = this.#file;
    const { statements, values, held } = file;
    const { block } = node;
    const builder = new InstructionBuilder(this.#context, block, node.from);
    if (isHeader)
      statements.push(
        guard([this.#isOutOfFuel()], { ...builder.exit, isRoutine: true }),
      );

    const { direct, machine } = this.#context;
    if (block.body) {
      const target = direct.launches.targetOf(block);
      buildLaunch(file, block, target, machine.lanes, builder.exit);
    } else if (block.tileFunction) {
      buildTileBlock(file, block, direct.tiles.stubsOf(block), builder.exit);
    }

    const end = endOfPiece(node);
    builder.buildUpTo(end);
    if (isCut(node)) {
      const index = this.#context.restOf(block, end);
      this.#save();
      file.storeSlot(exchange.argument, builder.argument);
      statements.push({ kind: "continue", inputs: [], outputs: [], index });
      return;
    }

    const inputs = [...file.unsaved().values()];
    statements.push({ kind: "compute", inputs, outputs: [] });
    this.#arguments.set(node, builder.argument);
    this.#count(this.#context.counters.slotOf(block, "commits"), 1);
    held[fuel] = values.of(
      add(held[fuel] as Value, 1 - block.length * fuelUnit),
    );
  }

  #comeBack(returnPoint: number): void {
    const file = this.#file;
    const isElsewhere = ne(file.loadSlot(exchange.pc), returnPoint);
    file.statements.push(guard([file.values.of(isElsewhere)]));
    file.held.fill(undefined);
    this.#refuel();
  }

  /** The `pc` slot already says where the guest is, so with no fuel it is enough to return. */
  #refuel(): void {
    const file = this.#file;
    const counter = file.loadSlot(exchange.counter);
    file.held[fuel] = file.values.of(sub(counter, this.#reserve));
    if (!this.#isRest) file.statements.push(guard([this.#isOutOfFuel()]));
  }

  #isOutOfFuel(): Value {
    const { values, held } = this.#file;
    return values.of(ltS(held[fuel] as Value, 0));
  }

  #counter(): Value {
    const { values, held } = this.#file;
    return values.of(add(held[fuel] as Value, this.#reserve));
  }

  #save(): void {
    this.#file.settle(allInSlots);
    this.#file.storeSlot(exchange.counter, this.#counter());
  }

  #transfer(kind: "call" | "jump", target: ExpressionLike): void {
    const { statements, values } = this.#file;
    statements.push({ kind, inputs: [values.of(target)], outputs: [] });
  }

  #count(slot: number | undefined, amount: ExpressionLike): void {
    const file = this.#file;
    if (slot !== undefined)
      file.storeSlot(slot, add(file.loadSlot(slot), amount));
  }

  #roleOf(block: Block): Role {
    return this.layout.roles.get(block) as Role;
  }

  #residencyOf(block: Block): Residency {
    return this.#residency.get(block) ?? allInSlots;
  }
}
