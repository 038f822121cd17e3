/** The register files, their names, and the codes by which instructions name them. */

export const scalarQueues = ["t", "u"] as const;

export type ScalarQueue = (typeof scalarQueues)[number];

/** The depth of the T, U and vector queues. */
export const queueDepth = 4;

/** The most lanes that a group can have: one for each bit of `p`. */
export const maxLanes = 64;

/** In a symbolic instruction, a register is known by its operand, such as `SrcL`. */
interface Symbolic {
  readonly operand?: string;
}

/** What an instruction can read. A distance of 1 is a queue's newest entry. */
export type Source = Symbolic &
  (
    | { readonly file: "ggpr"; readonly index: number }
    | {
        readonly file: "queue";
        readonly queue: ScalarQueue;
        readonly distance: number;
      }
    | VectorSource
    | { readonly file: "input"; readonly index: number }
    | { readonly file: "inputTile"; readonly index: number }
    | { readonly file: "outputTile"; readonly index: number }
    | { readonly file: "counter"; readonly dimension: number }
    | { readonly file: "bound"; readonly dimension: number }
    | { readonly file: "mask" }
    | { readonly file: "laneNumber" }
    | { readonly file: "laneCount" }
  );

export interface VectorSource {
  readonly file: "vector";
  readonly hand: number;
  readonly distance: number;
  readonly bits: number;
  readonly reuse: boolean;
}

/** What an instruction can write. `maskBit` is each lane's own bit of `p`. */
export type Destination = Symbolic &
  (
    | { readonly file: "none" }
    | { readonly file: "ggpr"; readonly index: number }
    | { readonly file: "queue"; readonly queue: ScalarQueue }
    | { readonly file: "vector"; readonly hand: number; readonly bits: number }
    | { readonly file: "output"; readonly index: number }
    | { readonly file: "mask" }
    | { readonly file: "maskBit" }
  );

/** `prefix0`, `prefix1`, ... */
export function numbered(prefix: string, count: number, first = 0): string[] {
  return Array.from({ length: count }, (_, at) => `${prefix}${first + at}`);
}

export const ggprNames: readonly string[] = [
  "zero",
  "sp",
  ...numbered("a", 8),
  "ra",
  ...numbered("s", 9),
  ...numbered("x", 4),
];

/** The GGPRs that have a part in the ISA or in the calling convention. */
export const ggpr = {
  zero: 0,
  sp: 1,
  a0: 2,
  a7: 9,
  ra: 10,
  x0: 20,
  x1: 21,
} as const;

/** Whether a function gives a GGPR back as it found it: sp, and s0 to s8. */
export function isCalleeSaved(index: number): boolean {
  return index === ggpr.sp || (index > ggpr.ra && index < ggpr.x0);
}

export const vectorHands = ["vt", "vu", "vm", "vn"] as const;
export const tileHands = ["t", "u", "m", "n"] as const;
export const inputTileNames = [..."abcdefgh"].map((letter) => `t${letter}`);
export const outputTileNames = ["to", ...numbered("to", 3, 1)];

export function sourceName(source: Source): string {
  switch (source.file) {
    case "ggpr":
      return `${ggprNames[source.index]}`;
    case "queue":
      return `${source.queue}#${source.distance}`;
    case "vector":
      return `${vectorHands[source.hand]}#${source.distance}`;
    case "input":
      return `ri${source.index}`;
    case "inputTile":
      return `${inputTileNames[source.index]}`;
    case "outputTile":
      return `${outputTileNames[source.index]}`;
    case "counter":
      return `lc${source.dimension}`;
    case "bound":
      return `lb${source.dimension}`;
    case "mask":
      return "p";
    case "laneNumber":
      return "the lane's number";
    case "laneCount":
      return "the number of lanes";
  }
}

export function destinationName(to: Destination): string {
  if (to.operand) return to.operand;
  switch (to.file) {
    case "none":
      return "zero";
    case "ggpr":
      return `${ggprNames[to.index]}`;
    case "queue":
      return to.queue;
    case "vector":
      return `${vectorHands[to.hand]}`;
    case "output":
      return outputName(to.index);
    case "mask":
      return "p";
    case "maskBit":
      return "p[lane]";
  }
}

export function outputName(index: number): string {
  return `ro${index}`;
}

export function tileName({
  hand,
  distance,
}: {
  readonly hand: number;
  readonly distance: number;
}): string {
  return `${tileHands[hand]}#${distance}`;
}

/** The name of the queue that a register is in, of the six. Other registers are in none. */
export function queueOf(register: Source | Destination): string | undefined {
  if (register.file === "queue") return register.queue;
  return register.file === "vector" ? vectorHands[register.hand] : undefined;
}

/** What an instruction with these sources releases when it ends. */
export function releasedOf(sources: readonly Source[]): VectorSource[] {
  return sources.filter(
    (source): source is VectorSource =>
      source.file === "vector" && !source.reuse,
  );
}

export function isTileFormal({ file }: Source): boolean {
  return file === "inputTile" || file === "outputTile";
}
