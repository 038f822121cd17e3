/** The program to debug, and how to start it. */
import type { Image } from "@linx/blocks";
import type { Location } from "@linx/diagnostics";
import type { Executable } from "@linx/elf";
import type { ProcessHost, Session } from "@linx/simulator";
import type { Poll } from "./playback.ts";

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
  /** Whether its sessions come with another observer, such as the sanitizer. Every block is then interpreted. */
  readonly isObserved?: boolean;
}
