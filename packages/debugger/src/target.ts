/** The program to debug, and how to start it. */
import type { Image } from "@linx/blocks";
import type { Location } from "@linx/diagnostics";
import type { Executable } from "@linx/elf";
import type { ProcessHost, Session } from "@linx/simulator";
import type { Poll } from "./playback.ts";

export interface Target {
  readonly executable: Executable;
  readonly image: Image;
  readonly locate: (address: number) => Location;
  /** Called once for each run, and not again for its replays. */
  readonly host: () => ProcessHost;
  readonly isInterrupted?: Poll;
  /** Loads the program afresh. Given the same answers by its host, it always runs the same way. */
  readonly load: (host: ProcessHost) => Session;
  /** Whether its sessions come with another observer, such as the sanitizer. Every block is then interpreted. */
  readonly isObserved?: boolean;
}
