/** What the operating system keeps for a program, and what the host gives it to do so. */
import type { Finding } from "@linx/blocks";
import type { DiagnosticCode } from "@linx/diagnostics";
import type { Machine } from "../state/machine.ts";
import type { Memory } from "../state/memory.ts";
import type { Descriptors, Stream } from "./descriptors.ts";
import type { Failure } from "./errors.ts";
import type { FileSystem } from "./file-system.ts";
import type { FileTree } from "./file-tree.ts";
import type { Heap } from "./heap.ts";

/** Takes a copy of what the guest writes. */
export type Output = (stream: Stream, bytes: Uint8Array) => void;

export interface Environment {
  /** Waits for up to `limit` bytes of standard input. None means that it has ended. */
  readonly input?: (limit: number) => Uint8Array;
  readonly fileSystem?: FileSystem;
  /** Bytes for the heap and the stack. */
  readonly memory?: number;
  /** Told, once for each reason, of a call that has failed here and would work on Linux. */
  readonly warn?: (finding: Finding<DiagnosticCode>) => void;
}

/** All that a program can learn of the world, or do to it. */
export interface ProcessHost {
  readonly environment?: Environment;
  readonly output: Output;
}

export interface Process {
  readonly machine: Machine;
  /** The machine's, which nearly every call needs. */
  readonly memory: Memory;
  readonly environment: Environment;
  readonly output: Output;
  readonly descriptors: Descriptors;
  readonly files: FileTree;
  readonly heap: Heap;
  /** False on bare metal, where all memory is the program's to use. */
  readonly guardsStack: boolean;
  /** The messages of the warnings so far. */
  readonly warned: Set<string>;
  blockedSignals: bigint;
  randomState: number;
}

/** Warns of a failure that is the simulator's doing, unless the same warning has been given. */
export function warnOnce(process: Process, { warning }: Failure): void {
  if (!warning || process.warned.has(warning.message)) return;

  process.warned.add(warning.message);
  const { instruction } = process.machine.barg;
  process.environment.warn?.({ ...warning, marks: [[instruction]] });
}
