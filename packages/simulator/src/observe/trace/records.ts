/**
 * The records of a trace, version 1, as docs/guides/tracing.md defines them. Later releases
 * may add fields, records and writes, but change the meaning of none.
 */

export const traceVersion = 1;

export type TraceLevel = "block" | "instruction";

/** `0x` and 16 digits. */
export type HexWord = string;

/** Two digits for each byte, the lowest address first. */
export type HexBytes = string;

export type TraceWrite =
  | {
      readonly to: "register" | "queue" | "system" | "output" | "mask";
      readonly name: string;
      readonly value: HexWord;
    }
  | {
      readonly to: "memory" | "device";
      readonly address: HexWord;
      readonly bytes: HexBytes;
      readonly group?: number;
      readonly lane?: number;
    }
  | {
      readonly to: "vector";
      readonly name: string;
      readonly bits: number;
      readonly lanes: readonly string[];
    }
  | {
      readonly to: "local";
      readonly name: string;
      readonly offset: number;
      readonly bytes: HexBytes;
      readonly lane?: number;
    }
  | {
      readonly to: "tile";
      readonly name: string;
      readonly holds?: TracedMatrix;
      readonly bytes: HexBytes;
    }
  | { readonly to: "release"; readonly name: string };

/** Each shape is rows, then columns. */
export interface TracedMatrix {
  readonly type: string;
  readonly layout: string;
  readonly valid: readonly [number, number];
  readonly extent: readonly [number, number];
  readonly fractal: readonly [number, number];
}

export type TraceEvent =
  | {
      readonly record: "header";
      readonly format: "linx-trace";
      readonly version: number;
      readonly level: TraceLevel;
      readonly dialect: string;
      readonly lanes: number;
      readonly schedule: string;
      readonly next: HexWord;
    }
  | {
      readonly record: "instruction";
      readonly pc: HexWord;
      readonly bits: string;
      readonly text: string;
      readonly group?: number;
      readonly mask?: HexWord;
    }
  | {
      readonly record: "block";
      readonly number: number;
      readonly pc: HexWord;
      readonly symbol?: string;
      readonly kind: string;
      readonly branch: string;
      readonly fixup?: true;
      readonly next: HexWord;
    }
  | {
      readonly record: "exception";
      readonly pc: HexWord;
      readonly code: string;
      readonly next: HexWord;
    }
  | { readonly record: "interrupt"; readonly next: HexWord }
  | { readonly record: "part" }
  | {
      readonly record: "end";
      readonly ending: "exit" | "trap" | "limit" | "stopped";
      readonly status?: number;
      readonly pc?: HexWord;
      readonly code?: string;
      readonly blocks: number;
      readonly instructions: number;
    };

/** Each write of a run is in exactly one record. */
export type TraceRecord = TraceEvent & {
  readonly writes: readonly TraceWrite[];
};

const pairs = Array.from({ length: 256 }, (_, byte) =>
  byte.toString(16).padStart(2, "0"),
);

/** Always at full width, as a test bench prints it. */
export function digitsOf(value: bigint, bits: number): string {
  const digits = BigInt.asUintN(bits, value).toString(16);
  return `0x${digits.padStart(bits / 4, "0")}`;
}

export function wordOf(value: bigint | number): HexWord {
  return digitsOf(BigInt(value), 64);
}

export function bytesOf(bytes: Uint8Array): HexBytes {
  return bytes.reduce((text, byte) => text + pairs[byte], "");
}

/** The low `size` bytes of a value, as memory holds them. */
export function storedBytes(value: bigint, size: number): HexBytes {
  const { buffer } = BigUint64Array.of(value);
  return bytesOf(new Uint8Array(buffer, 0, size));
}
