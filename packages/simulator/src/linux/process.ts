/** What the operating system keeps for a program, and what the host gives it to do so. */
import type { Finding } from "@linx/validator";
import { Descriptors } from "./descriptors.ts";
import type { FileSystem } from "./file-system.ts";
import { FileTree } from "./file-tree.ts";
import type { Heap } from "./heap.ts";

/** 1 is standard output, and 2 standard error. */
export type Stream = 1 | 2;

/** Takes a copy of what the guest writes. */
export type Output = (stream: Stream, bytes: Uint8Array) => void;

export interface Environment {
  /** Waits for up to `limit` bytes of standard input. None means that it has ended. */
  readonly input?: (limit: number) => Uint8Array;
  readonly fileSystem?: FileSystem;
  /** Bytes for the heap and the stack. */
  readonly memory?: number;
  /** Takes each reason, once, for which a call has failed that would work on Linux. */
  readonly warn?: (finding: Finding<string>) => void;
}

export interface Process {
  readonly environment: Environment;
  readonly output: Output;
  readonly descriptors: Descriptors;
  readonly files: FileTree;
  readonly heap: Heap;
  /** On bare metal, all memory is the program's to use. */
  readonly guardsStack: boolean;
  /** The messages of the warnings so far. */
  readonly warned: Set<string>;
  blockedSignals: bigint;
  randomState: number;
}

export function startProcess(
  environment: Environment,
  output: Output,
  heap: Heap,
  guardsStack: boolean,
): Process {
  return {
    environment,
    output,
    descriptors: new Descriptors(),
    files: new FileTree(environment.fileSystem),
    heap,
    guardsStack,
    warned: new Set(),
    blockedSignals: 0n,
    randomState: 0x2545_f491,
  };
}
