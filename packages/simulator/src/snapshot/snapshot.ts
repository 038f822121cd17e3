/**
 * All that decides how a run goes on, copied between two blocks or between two parts of a launch.
 * What observers have gathered is no part of it. It refers to nothing that would keep the
 * machine's memory alive.
 */
import type { Progress } from "../execute/launch-divider.ts";
import type { Process } from "../linux/process.ts";
import type { Session } from "../session.ts";
import { copyPages, type Pages, restorePages } from "./pages.ts";
import { copyTiles, restoreTiles } from "./tiles.ts";

export class Snapshot {
  readonly pages: Pages;
  /** The instructions that the run has done, those of an unfinished launch included. */
  readonly instructions: number;

  readonly #restorers: readonly Restorer[];

  /** `last` is an earlier snapshot of the same run. The first must be taken before anything has run. */
  constructor({ process }: Session, last?: Snapshot, progress?: Progress) {
    this.pages = copyPages(process, last?.pages ?? new Map());
    this.instructions =
      process.machine.instructions + (progress?.instructions ?? 0);
    this.#restorers = [
      saveMachine(process),
      saveProcess(process),
      ...(progress ? [saveProgress(progress)] : []),
    ];
  }

  /** Into a session of the same program and the same host, which has not run yet. */
  restore(session: Session): void {
    restorePages(session.machine.memory, this.pages);
    for (const restore of this.#restorers) restore(session);
  }
}

type Restorer = (session: Session) => void;

function saveMachine({ machine }: Process): Restorer {
  const { image: _, memory, registers, tiles, barg, ...plain } = machine;
  const { stackLimit, reservation } = memory;
  const saved = {
    plain: structuredClone(plain),
    barg: { ...barg, request: undefined },
    registers: registers.save(),
    tiles: copyTiles(tiles),
  };
  return ({ machine }) => {
    Object.assign(machine, structuredClone(saved.plain));
    Object.assign(machine.memory, { stackLimit, reservation });
    machine.barg = { ...saved.barg };
    machine.registers.restore(saved.registers);
    restoreTiles(machine.tiles, saved.tiles);
  };
}

function saveProcess(process: Process): Restorer {
  const heap = process.heap.save();
  const saved = copyOf(process);
  return ({ process }) => {
    process.heap.restore(heap);
    Object.assign(process, copyOf(saved));
  };
}

/** The rest of a process is the same throughout a run, or is saved by itself. */
type ProcessState = Omit<
  Process,
  "machine" | "memory" | "heap" | "environment" | "output" | "guardsStack"
>;

function copyOf(state: ProcessState): ProcessState {
  return {
    descriptors: state.descriptors.copy(),
    files: state.files.copy(),
    warned: new Set(state.warned),
    blockedSignals: state.blockedSignals,
    randomState: state.randomState,
  };
}

/** The restored session binds the launch again, and then skips the groups that were done. */
function saveProgress({ launch, groups, instructions }: Progress): Restorer {
  const inputs = [...launch.inputs];
  const outputs = [...launch.outputs];
  const tiles = launch.spaces.local.outputs.map((tile) => tile?.bytes.slice());
  return ({ divider }) => {
    divider.resume = (progress) => {
      const { launch } = progress;
      Object.assign(progress, { groups, instructions });
      Object.assign(launch.inputs, inputs);
      Object.assign(launch.outputs, outputs);
      for (const [at, bytes] of tiles.entries())
        if (bytes) launch.spaces.local.outputs[at]?.bytes.set(bytes);
    };
  };
}
