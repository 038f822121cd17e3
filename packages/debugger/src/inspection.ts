/** The machine where the program stands. Nothing here changes it, or counts as an access. */
import {
  type BargField,
  type BranchType,
  bargFieldsOf,
  ggprNames,
  type ScalarQueue,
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
  type Machine,
  type ProgramPoint,
  type Session,
  systemRegisterValue,
} from "@linx/simulator";
import { GroupView, type Queue, queueIn } from "./group-view.ts";
import type { Playback } from "./playback.ts";
import { type TileView, viewOfTile } from "./tile-view.ts";

/** BARG, and what the block's header binds. */
export interface BlockView {
  readonly kind: string;
  /** The fields of BARG that its kind has. */
  readonly fields: readonly BargField[];
  readonly branch: BranchType;
  /** BPC. */
  readonly address: number;
  readonly end: number;
  /** BPCN and TAKEN, as the block has set them so far. A separated block has its LRA in `next`. */
  readonly next: bigint;
  readonly taken: boolean;
  readonly body?: number;
  readonly bindings: LoadedBlock["bindings"];
}

export class Inspection {
  /** The address of the instruction that runs next, or that has trapped. */
  readonly address: number;
  readonly ending: Ending | undefined;
  /** How many blocks have been committed. */
  readonly blocks: number;

  readonly #session: Session;
  readonly #machine: Machine;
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
    this.#machine = machine;
    this.#place = place;
    this.#group =
      isInBlock && position?.blocks === machine.blocks
        ? position.group
        : undefined;
  }

  /** By the number of the GGPR. */
  registers(): bigint[] {
    return ggprNames.map((_, index) => this.#machine.registers.ggpr(index));
  }

  systemRegister(register: SystemRegister): bigint {
    return systemRegisterValue(this.#machine, register);
  }

  /** The group's own in a body. */
  queue(name: ScalarQueue): Queue {
    return queueIn(this.#group?.scalars ?? this.#machine.registers, name);
  }

  /** Absent where the run has ended between blocks. */
  block(): BlockView | undefined {
    const { block, isCommitted } = this.#place;
    const isBetween =
      isCommitted || (this.ending && this.ending.kind !== "trap");
    if (!block || isBetween) return undefined;

    const { kind, branch, address, end, body, bindings } = block;
    const { next, taken } = this.#machine.barg;
    return {
      kind: kind.name,
      fields: bargFieldsOf(kind),
      branch,
      address,
      end,
      next,
      taken,
      body: body?.address,
      bindings,
    };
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
    const { tiles } = this.#machine;
    const inHands = tileHands.flatMap((_, hand) =>
      Array.from({ length: tileLimits.depth }, (_, at) => {
        const input = { hand, distance: at + 1, reuse: true };
        const tile = tiles.find(input);
        return tile ? [viewOfTile(tileName(input), tile)] : [];
      }).flat(),
    );
    const { accumulator } = tiles;
    return accumulator ? [...inHands, viewOfTile("ACC", accumulator)] : inHands;
  }

  /** A live view. Undefined unless all the bytes are memory, since reading a device may change it. */
  memory(address: number, length: number): Uint8Array | undefined {
    const { memory } = this.#machine;
    if (!memory.holds(address, length)) return undefined;
    return memory.peek(address, length);
  }

  /** In a body, the header is the second frame. */
  callStack(): CallStack {
    const { block } = this.#place;
    if (!this.#group || !block) return this.#session.callStack(this.#place);

    const outer = this.#session.callStack({ block, address: block.address });
    return { ...outer, frames: [this.address, ...outer.frames] };
  }
}
