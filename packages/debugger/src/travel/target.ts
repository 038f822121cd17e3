/** The program to debug, and how to start it. */
import type { Image } from "@linx/blocks";
import type { Location } from "@linx/diagnostics";
import type { Executable } from "@linx/elf";
import type { ProcessHost, Session } from "@linx/simulator";

/**
 * Called at safepoints, and returns true to stop the program. A stop in a replay or in a
 * translated body loses the work done there, so a host that only wants to yield should wait for a
 * better time.
 */
export type Poll = (wouldLoseWork: boolean) => boolean;

export interface FoundSymbol {
  readonly value: bigint;
  /** Whether it is a constant, and not an address. */
  readonly isAbsolute: boolean;
  /** In bytes, if it names data. */
  readonly size?: number;
}

export interface Target {
  readonly executable: Executable;
  readonly image: Image;
  readonly locate: (address: number) => Location;
  /** Throws a `DataError` unless exactly one symbol has the name. */
  readonly findSymbol: (name: string) => FoundSymbol;
  /** Called once for each run, and not again for its replays. */
  readonly host: () => ProcessHost;
  readonly isInterrupted?: Poll;
  /** Loads the program afresh. Given the same answers by its host, it always runs the same way. */
  readonly load: (host: ProcessHost) => Session;
  /** Loads it with an observer, such as the sanitizer, that is to see each part of the run once. */
  readonly loadObserved?: (host: ProcessHost) => Session;
  /** The milliseconds of running between checkpoints. */
  readonly checkpointInterval?: number;
}
