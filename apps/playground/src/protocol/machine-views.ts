/** What a program shows where it stands. */
import type { Shape } from "@linx/isa";
import type { Problem } from "./source-views.ts";

export type Status =
  | { readonly kind: "running" | "paused" | "flooded" | "refused" }
  | { readonly kind: "exited"; readonly code: number }
  | { readonly kind: "trapped"; readonly message: string };

export interface Snapshot {
  readonly status: Status;
  readonly output: Output;
  /** From the build, the sanitizer and a trap. */
  readonly problems: readonly Problem[];
  /** Absent if the program was refused. */
  readonly machine?: Machine;
}

export interface Output {
  readonly pieces: readonly {
    readonly stream: "stdout" | "stderr";
    readonly text: string;
  }[];
  /** How many characters came before these. */
  readonly dropped: number;
}

export interface Machine {
  /** How many have been committed. */
  readonly blocks: number;
  /** Absent once the program has exited. */
  readonly position?: Position;
  readonly registers: readonly StateRow[];
  readonly barg: readonly StateRow[];
  /** What there is to know of the running block, and BARG does not hold. */
  readonly progress: readonly StateRow[];
  readonly queues: readonly StateRow[];
  readonly formals: readonly StateRow[];
  /** The separated block that is running, and then others that have raced. */
  readonly launches: readonly Launch[];
  readonly group?: Group;
  readonly tiles: readonly TileSummary[];
}

export interface Position {
  /** In the runtime library, these are of the call that led there. */
  readonly line?: number;
  readonly blockLine?: number;
  /** Where it is in the runtime library, if it is there. */
  readonly library?: string;
}

export interface StateRow {
  readonly name: string;
  readonly value: string;
  /** Since the last stop. */
  readonly isChanged: boolean;
  /** Of a register: the symbol that it points to, or else its value in decimal. */
  readonly meaning?: string;
}

export interface Race {
  readonly code: string;
  readonly message: string;
  readonly parties: readonly {
    readonly group: number;
    readonly line?: number;
    readonly text: string;
  }[];
}

export interface GroupRow {
  readonly group: number;
  readonly state: "done" | "running" | "waiting";
  /** How many lanes have an iteration. */
  readonly size: number;
  /** The lanes that take part in a race. */
  readonly racing: readonly number[];
}

export interface Launch {
  readonly kind: string;
  readonly line?: number;
  readonly bounds: readonly number[];
  readonly groups: number;
  /** Of a large grid, only those near the running group or a race. */
  readonly rows: readonly GroupRow[];
  readonly races: readonly Race[];
}

/** Vectors, and tiles that a body has made, have a width and no type. */
export type Reading = "signed" | "float" | "hex";

export interface Group {
  readonly number: number;
  readonly mask: string;
  readonly counterNames: readonly string[];
  readonly lanes: readonly {
    readonly isActive: boolean;
    readonly counters: readonly number[];
  }[];
  /** The live ones first. */
  readonly vectors: readonly {
    readonly name: string;
    readonly bits: number;
    readonly isReleased: boolean;
    readonly values: Readonly<Record<Reading, readonly string[]>>;
  }[];
}

export interface TileSummary {
  readonly name: string;
  readonly summary: string;
  readonly line?: number;
  readonly isTyped: boolean;
}

export interface TilePicture {
  /** With the padding. */
  readonly extent: Shape;
  readonly valid: Shape;
  /** By rows, whatever the layout. Integers are BigInts. */
  readonly values: readonly (number | bigint)[];
  /** Of each value, and how many of them an element has. */
  readonly bits: BigUint64Array;
  readonly width: number;
  /** Of the valid elements. Those that are not finite are only counted, and may be all there are. */
  readonly range: {
    readonly least: number | bigint;
    readonly most: number | bigint;
    readonly offScale: number;
  };
  /** An element's place in the tile is the sum of its row's offset and its column's. */
  readonly rowOffsets: readonly number[];
  readonly columnOffsets: readonly number[];
  /** One element, in a layout that has no fractals. */
  readonly fractal: Shape;
}
