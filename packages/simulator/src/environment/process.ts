/** What the operating system keeps for a program: its streams, and the ends of its heap. */

/** 1 is standard output, and 2 standard error. */
export type Stream = 1 | 2;

/** Takes a copy of what the guest writes. */
export type Output = (stream: Stream, bytes: Uint8Array) => void;

/** `brk` moves up from the image, and mappings down from the stack, until they meet. */
export interface Process {
  readonly output: Output;
  readonly heapStart: number;
  programBreak: number;
  lowestMapping: number;
}
