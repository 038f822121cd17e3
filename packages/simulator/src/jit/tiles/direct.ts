/**
 * Tile blocks within a region: translated scalar code calls the host to execute one, and goes on.
 * A block that traps has had no effect, so the region takes a side exit, and the driver runs the
 * block again and raises the trap.
 */
import type { TileBlocks } from "../../execute/tiles/tile-block.ts";
import type { LoadedBlock } from "../../state/program.ts";
import { checkUnitEnabled } from "../../system/exceptions.ts";
import { isTrap, type JitContext } from "../host.ts";

export class DirectTileBlocks {
  /** The work that they may still do before the host gets its turn. */
  budget = 0;
  readonly #context: JitContext;
  readonly #tileBlocks: TileBlocks;

  constructor(context: JitContext, tileBlocks: TileBlocks) {
    this.#context = context;
    this.#tileBlocks = tileBlocks;
  }

  /** ESAVE and ERCOV may trap when they are half done. */
  allows(block: LoadedBlock): boolean {
    const { tileFunction, illegal, bindings } = block;
    const kind = tileFunction?.operation?.work.kind;
    return (
      kind !== undefined &&
      kind !== "save" &&
      kind !== "restore" &&
      !illegal &&
      !bindings.isAtomic &&
      !bindings.trapsAfterCommit &&
      this.#context.observers.allowDirectLaunches(block)
    );
  }

  /** The number of the host's function that executes the block. */
  serviceFor(block: LoadedBlock): number {
    const { machine, host } = this.#context;
    const tileBlock = this.#tileBlocks(block);
    return host.addService(() => {
      try {
        checkUnitEnabled(machine, block);
        const work = tileBlock.execute(this.budget - 1);
        this.budget -= work ?? 0;
        return work !== undefined;
      } catch (stop) {
        if (isTrap(stop)) return false;
        throw stop;
      }
    });
  }
}
