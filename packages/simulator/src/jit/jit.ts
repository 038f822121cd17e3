/**
 * The `fast` engine: a tiered JIT from Linx to WebAssembly. Code is interpreted until it
 * is hot, and then translated.
 *
 *     scalar/   regions of scalar blocks, which call and jump to each other
 *     lanes/    separated bodies, with SIMD where it can do the work
 *     tiles/    the two loops of tile operations
 *
 * Translated code handles only the common case. It leaves all else to the interpreter
 * before it has had an effect, so the two engines raise each trap in the same code.
 */
import type { Engine, RunContext, UnfinishedBlock } from "../execute/engine.ts";
import { type TileBlocks, tileBlocksOf } from "../execute/tiles/tile-block.ts";
import { Interpreter } from "../interpreter/interpreter.ts";
import { InterpretedKernels } from "../interpreter/tile-kernels.ts";
import type { Launch } from "../state/launch.ts";
import type { LoadedBlock } from "../state/program.ts";
import { readsFloatState } from "./float-state.ts";
import { Host } from "./host.ts";
import { BodyRunner } from "./lanes/host/runner.ts";
import { Slots } from "./lanes/host/slots.ts";
import { FloatFlags } from "./scalar/float-flags.ts";
import { Profile } from "./scalar/regions/profile.ts";
import { RegionRunner } from "./scalar/runner.ts";
import { DirectTileBlocks } from "./tiles/direct.ts";
import { CompiledKernels } from "./tiles/kernels.ts";

/** Translating a region costs about as much as interpreting its blocks this often. */
const defaultHotAfter = 50;

export class Jit implements Engine {
  readonly #tileBlocks: TileBlocks;
  readonly #interpreter: Interpreter;
  readonly #regions: RegionRunner;
  readonly #bodies: BodyRunner;
  readonly #tiles: DirectTileBlocks;

  constructor(run: RunContext, hotAfter = defaultHotAfter) {
    const { machine, observers } = run;
    const needsFlags =
      observers.readFloatFlags || readsFloatState(machine.image);
    const floatFlags = needsFlags ? new FloatFlags(machine) : undefined;
    const host = new Host(machine.memory);
    const context = { ...run, host, hotAfter, floatFlags };

    const profile = new Profile(machine, hotAfter);
    this.#interpreter = new Interpreter(run, profile.noteAccess);
    const interpreted = new InterpretedKernels(host.memory.buffer);
    const kernels = new CompiledKernels(host, interpreted, hotAfter);
    this.#tileBlocks = tileBlocksOf(run, kernels);
    const slots = new Slots(host.memory.buffer);
    this.#bodies = new BodyRunner(context, slots);
    this.#tiles = new DirectTileBlocks(
      context,
      this.#tileBlocks,
      kernels,
      slots,
    );
    this.#regions = new RegionRunner(context, profile, {
      launches: this.#bodies.direct,
      tiles: this.#tiles,
    });
  }

  runAhead(limit: number): UnfinishedBlock | undefined {
    return this.#regions.run(limit);
  }

  reportCounts(): void {
    this.#regions.reportCounts();
    this.#bodies.direct.reportCounts();
    this.#tiles.reportCounts();
  }

  runSteps(block: LoadedBlock, from: number): void {
    this.#interpreter.runSteps(block, from);
  }

  runTileBlock(block: LoadedBlock): void {
    this.#tileBlocks(block).execute();
  }

  runGroups(launch: Launch): number {
    const interpreter = this.#interpreter;
    const instructions = interpreter.hasBegun(launch)
      ? undefined
      : this.#bodies.tryToRun(launch);
    return instructions ?? interpreter.runGroups(launch);
  }
}
