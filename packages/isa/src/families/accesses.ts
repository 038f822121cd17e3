/** The sizes of loads and stores, and the ways in which their offsets are scaled. */

export interface Access {
  /** The stem of the mnemonic, such as `lhu`. */
  readonly name: string;
  readonly funct: number;
  readonly size: number;
  readonly signed: boolean;
  readonly summary: string;
}

// biome-ignore format: a table
export const loads: readonly Access[] = [
  { name: "lb",  funct: 0b000, size: 1, signed: true,  summary: "Load a signed byte" },
  { name: "lh",  funct: 0b001, size: 2, signed: true,  summary: "Load a signed halfword" },
  { name: "lw",  funct: 0b010, size: 4, signed: true,  summary: "Load a signed word" },
  { name: "ld",  funct: 0b011, size: 8, signed: true,  summary: "Load a doubleword" },
  { name: "lbu", funct: 0b100, size: 1, signed: false, summary: "Load an unsigned byte" },
  { name: "lhu", funct: 0b101, size: 2, signed: false, summary: "Load an unsigned halfword" },
  { name: "lwu", funct: 0b110, size: 4, signed: false, summary: "Load an unsigned word" },
];

// biome-ignore format: a table
export const stores: readonly Access[] = [
  { name: "sb",  funct: 0b000, size: 1, signed: false, summary: "Store a byte" },
  { name: "sh",  funct: 0b001, size: 2, signed: false, summary: "Store a halfword" },
  { name: "sw",  funct: 0b010, size: 4, signed: false, summary: "Store a word" },
  { name: "sd",  funct: 0b011, size: 8, signed: false, summary: "Store a doubleword" },
];

export const opcodes = {
  loadIndexed: 0b0001001,
  loadScaled: 0b0011001,
  loadUnscaled: 0b0101001,
  storeIndexed: 0b1001001,
  storeImmediate: 0b1011001,
} as const;

/** An access whose offset counts in elements, or in bytes where it is marked `u`. */
export interface Scaled extends Access {
  readonly mark: "" | "u";
  readonly unit: number;
  /** The opcode as a load with an immediate, and `funct` as a store. */
  readonly loadOpcode: number;
  readonly storeFunct: number;
}

/** Each access scaled, and unless it is a byte, unscaled too. */
export function scalings(accesses: readonly Access[]): Scaled[] {
  return accesses.flatMap((access) => {
    const scaled: Scaled = {
      ...access,
      mark: "",
      unit: access.size,
      loadOpcode: opcodes.loadScaled,
      storeFunct: access.funct,
    };
    const unscaled: Scaled = {
      ...access,
      summary: `${access.summary}, at an unscaled offset`,
      mark: "u",
      unit: 1,
      loadOpcode: opcodes.loadUnscaled,
      storeFunct: access.funct | 0b100,
    };
    return access.size === 1 ? [scaled] : [scaled, unscaled];
  });
}

/** `lwi`, `lwi.u`, `lwi.pr` or `lwi.upr`. */
export function dotted(stem: string, ...marks: string[]): string {
  const suffix = marks.join("");
  return suffix ? `${stem}.${suffix}` : stem;
}
