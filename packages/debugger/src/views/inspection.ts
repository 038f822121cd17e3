/** The machine where the program stands. Nothing here changes it, or counts as an access. */
import {
  ggprNames,
  type SystemRegister,
  tileHands,
  tileLimits,
  tileName,
} from "@linx/isa";
import {
  type CallStack,
  type Ending,
  type Group,
  type LoadedBlock,
  type ProgramPoint,
  type Session,
  systemRegisterValue,
} from "@linx/simulator";
import type { Playback } from "../travel/playback.ts";
import { GroupView } from "./group-view.ts";
import { tileStorage } from "./places.ts";
import { type TileView, viewOfTile } from "./tile-view.ts";

export class Inspection {
  /** The address of the instruction that runs next, or that has trapped. */
  readonly address: number;
  readonly ending: Ending | undefined;
  /** How many blocks have been committed. */
  readonly blocks: number;

  readonly #session: Session;
  readonly #place: ProgramPoint;
  readonly #group: Group | undefined;

  constructor({ session, position }: Playback) {
    const { ending, machine } = session;
    const place = ending || !position ? session.place : position;
    const isInBlock = !ending || (ending.kind === "trap" && place.block?.body);

    this.address = place.address;
    this.ending = ending;
    this.blocks = machine.blocks;
    this.#session = session;
    this.#place = place;
    this.#group =
      isInBlock && position?.blocks === machine.blocks
        ? position.group
        : undefined;
  }

  /** By the number of the GGPR. */
  registers(): bigint[] {
    return ggprNames.map((_, index) =>
      this.#session.machine.registers.ggpr(index),
    );
  }

  /** See `Debugger.keepFloatFlags`. */
  systemRegister(register: SystemRegister): bigint {
    return systemRegisterValue(this.#session.machine, register);
  }

  /** The entries of T and U, which in a body are the group's own. */
  queues(): [name: string, value: bigint][] {
    return (this.#group?.scalars ?? this.#session.machine.registers).queues();
  }

  /** Absent where the run has ended between blocks. */
  block(): LoadedBlock | undefined {
    const { block, isCommitted } = this.#place;
    const isBetween =
      isCommitted || (this.ending && this.ending.kind !== "trap");
    return isBetween ? undefined : block;
  }

  /** BPCN and TAKEN, as the block has set them so far. A separated block has its LRA in `next`. */
  get barg(): { readonly next: bigint; readonly taken: boolean } {
    return this.#session.machine.barg;
  }

  /** Absent outside a body. */
  group(): GroupView | undefined {
    return this.#group && new GroupView(this.#group);
  }

  get faultingLane(): number | undefined {
    return this.ending && this.#group?.lane;
  }

  /** By hand and then newest first, and last ACC. */
  tiles(): TileView[] {
    const { tiles } = this.#session.machine;
    const inHands = tileHands.flatMap((_, hand) =>
      Array.from({ length: tileLimits.depth }, (_, at) => {
        const input = { hand, distance: at + 1, reuse: true };
        const tile = tiles.find(input);
        return tile
          ? [viewOfTile(tileName(input), tile, tileStorage(input))]
          : [];
      }).flat(),
    );
    const { accumulator } = tiles;
    return accumulator
      ? [...inHands, viewOfTile("ACC", accumulator, tileStorage("acc"))]
      : inHands;
  }

  /** Those that have not been released, named in capitals as a header names them. */
  liveTiles(): TileView[] {
    return this.tiles()
      .filter(({ releasedBy }) => releasedBy === undefined)
      .map((tile) => ({ ...tile, name: tile.name.toUpperCase() }));
  }

  /** A live view. Undefined unless all the bytes are memory, since reading a device may change it. */
  memory(address: number, length: number): Uint8Array | undefined {
    const { memory } = this.#session.machine;
    if (!memory.holds(address, length)) return undefined;
    return memory.peek(address, length);
  }

  mayStore(address: number, length: number): boolean {
    return this.#session.machine.memory.mayStore(address, length);
  }

  /** In a body, the header is the second frame. */
  callStack(): CallStack {
    const { block } = this.#place;
    if (!this.#group || !block) return this.#session.callStack(this.#place);

    const outer = this.#session.callStack({ block, address: block.address });
    return { ...outer, frames: [this.address, ...outer.frames] };
  }
}
