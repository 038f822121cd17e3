/** What the reference engine tells of a run as it goes. */
import type { Effect, Load, Store, SystemRegister } from "@linx/isa";
import type { Finding } from "@linx/validator";
import type { GroupState } from "../state/group.ts";
import type { Launch } from "../state/launch.ts";
import type { LoadedBlock } from "../state/program.ts";
import type { Tile } from "../state/tile-file.ts";

export interface Events {
  enterBlock(block: LoadedBlock): void;
  /** The block has committed, and the machine's `pc` says where it goes. */
  leaveBlock(block: LoadedBlock): void;
  /** The block breaks off at a fault, and will commit to its fixup. */
  takeFixup(): void;
  /** A handler is about to run. The block that was entered, if one was, is never left. */
  takeException(finding: Finding<string>): void;
  /** The same, between two blocks. */
  takeInterrupt(): void;

  enterGroup(launch: Launch, group: number, state: GroupState): void;
  /** The group just entered goes on after an exception, with what it had before. */
  resumeGroup(): void;
  /** With the address of its BSTOP, unless it has run into a header. */
  leaveGroup(stop: number | undefined): void;

  /** An instruction of a block or of a body. One that traps is never left. */
  enterStep(address: number, effects: readonly Effect[]): void;
  leaveStep(): void;

  /** A body has made this access, for one lane or once for its group. `stored` is zero for a load. */
  laneAccess(
    access: Load | Store,
    address: bigint,
    lane: number | undefined,
    stored: bigint,
  ): void;
  /** Anything is about to reach memory, and not a device. */
  memoryAccess(kind: "load" | "store", address: number, size: number): void;
  deviceStore(address: number, size: number, bits: bigint): void;
  /** An instruction is about to write it. */
  systemWrite(register: SystemRegister): void;
  /** The block's work is done, and its inputs are not yet released. The outputs are by formal. */
  commitTiles(outputs: readonly (Tile | undefined)[]): void;

  /** A tile block is about to read padding that nothing has specified. */
  unwrittenElements(finding: Finding): void;
  /** MCOPY is about to run. */
  copy(to: bigint, from: bigint, count: bigint): void;
  /** `hl.qmt` has made a hardware queue of these bytes. */
  makeQueue(address: number, size: number): void;
}

/** It takes the events that concern it, and changes nothing. */
export type Observer = Partial<Events>;

const ignore = (): void => {};

// biome-ignore format: a line per subject
const unheard: Events = {
  enterBlock: ignore, leaveBlock: ignore,
  takeFixup: ignore, takeException: ignore, takeInterrupt: ignore,
  enterGroup: ignore, resumeGroup: ignore, leaveGroup: ignore,
  enterStep: ignore, leaveStep: ignore,
  laneAccess: ignore, memoryAccess: ignore, deviceStore: ignore,
  systemWrite: ignore, commitTiles: ignore,
  unwrittenElements: ignore, copy: ignore, makeQueue: ignore,
};

type Listener = (...values: never[]) => void;

/** Passes each event to the observers that take it, in their order. */
export function broadcast(observers: readonly Observer[]): Events {
  const listeners: Record<keyof Events, Listener> = { ...unheard };
  for (const name of Object.keys(unheard) as (keyof Events)[]) {
    for (const observer of observers) {
      const earlier = listeners[name];
      const own = (observer[name] as Listener | undefined)?.bind(observer);
      if (own) listeners[name] = earlier === ignore ? own : both(earlier, own);
    }
  }
  return listeners as Events;
}

function both(first: Listener, second: Listener): Listener {
  return (...values) => {
    first(...values);
    second(...values);
  };
}
