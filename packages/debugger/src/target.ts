/** What a debugger is given. */
import type { Image } from "@linx/blocks";
import type { Location } from "@linx/diagnostics";
import type { Executable } from "@linx/elf";
import type { Environment, Output, Session } from "@linx/simulator";

/** All that a program can learn of the world, or do to it. */
export interface Host {
  readonly environment?: Environment;
  readonly output: Output;
}

export interface Target {
  readonly executable: Executable;
  readonly image: Image;
  readonly locate: (address: number) => Location;
  /** Loads the program afresh. Given the same answers by its host, it always runs the same way. */
  readonly load: (host: Host) => Session;
  /** Whether its sessions come with an observer that must hear of every block, as the sanitizer must. */
  readonly isObserved?: boolean;
}
