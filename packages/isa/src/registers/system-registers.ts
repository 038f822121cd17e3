/** The system registers: their numbers, who may reach them, and their fields. */

/** A privilege level, or access control ring. ACR0 has the most rights, and ACR2 the fewest. */
export type Ring = 0 | 1 | 2;

/** The levels that have handlers and timers. */
export const managingRings = [0, 1] as const;
export type ManagingRing = (typeof managingRings)[number];
export const userRing = 2;

type Access = "RW" | "RO" | "WO";

/** Every level sees these. Those from 0x800 on belong to the light core. */
// biome-ignore format: a table
const common = {
  TP:       [0x000, "RW"],
  GP:       [0x001, "RW"],
  TIME:     [0x010, "RO"],
  CYCLE:    [0x011, "RO"],
  CSTATE:   [0x020, "RW"],
  LXLCID:   [0x021, "RO"],
  VENDOR:   [0x022, "RO"],
  VERSION:  [0x023, "RO"],
  LCFR:     [0x024, "RO"],
  LCFR_EN:  [0x025, "RW"],
  BLOCKNUM: [0x050, "RO"],
  BLOCKID:  [0x051, "RO"],
  TR1:      [0x800, "RW"],
  TR2:      [0x801, "RW"],
  SYSCNT:   [0x810, "RO"],
  CW:       [0x820, "RW"],
  MSGBCR:   [0x830, "RW"],
  MSGBD1:   [0x831, "RW"],
  MSGBD2:   [0x832, "RW"],
  MSGBD3:   [0x833, "RW"],
  MSGBD4:   [0x834, "RW"],
  MSGBD5:   [0x835, "RW"],
  MSGBD6:   [0x836, "RW"],
  MSGBD7:   [0x837, "RW"],
  MSGBD8:   [0x838, "RW"],
  MSGBD9:   [0x839, "RW"],
  MSGBD10:  [0x83a, "RW"],
} as const;

/** Each of the listed levels has its own, whose number has the level in bits 15:12. */
// biome-ignore format: a table
const banked = {
  ECSTATE:       [0xf00, "RW", [0, 1]],
  EVBASE:        [0xf01, "RW", [0, 1]],
  TRAPNO:        [0xf02, "RW", [0, 1]],
  TRAPARG0:      [0xf03, "RW", [0, 1]],
  ETEMP:         [0xf05, "RW", [0, 1]],
  FUTO:          [0xf06, "RW", [0, 1]],
  ECONFIG:       [0xf07, "RW", [0, 1]],
  IPENDING:      [0xf08, "RO", [0, 1]],
  TOPEI:         [0xf09, "RO", [0, 1]],
  EOIEI:         [0xf0a, "WO", [0, 1]],
  EBPC:          [0xf0b, "RW", [0, 1]],
  EBARG:         [0xf0c, "RW", [0, 1]],
  ETPC:          [0xf0d, "RW", [0, 1]],
  EBPCN:         [0xf0e, "RW", [0, 1]],
  MMTBASE:       [0xf10, "RW", [1]],
  MMCONFIG:      [0xf11, "RW", [1]],
  TIMER_TIME:    [0xf20, "RW", [0, 1]],
  TIMER_TIMECMP: [0xf21, "RW", [0, 1]],
  XBINFO:        [0xf30, "RW", [0, 1, 2]],
  ACR_PARAM:     [0xf31, "RO", [0, 1]],
  EBSTATEP:      [0xf40, "RW", [0, 1]],
} as const;

export type SystemRegisterName = keyof typeof common | keyof typeof banked;

export interface SystemRegister {
  readonly name: SystemRegisterName;
  /** As assembly spells it: `TP`, or `EVBASE_ACR1`. */
  readonly fullName: string;
  readonly number: number;
  readonly access: Access;
  /** Whose it is. Absent where all levels share it. */
  readonly ring?: Ring;
}

const ringShift = 12;

const all: readonly SystemRegister[] = [
  ...Object.entries(common).map(([name, [number, access]]) => ({
    name: name as SystemRegisterName,
    fullName: name,
    number,
    access,
  })),
  ...Object.entries(banked).flatMap(([name, [number, access, rings]]) =>
    rings.map((ring) => ({
      name: name as SystemRegisterName,
      fullName: `${name}_ACR${ring}`,
      number: (ring << ringShift) | number,
      access,
      ring,
    })),
  ),
];

/** By number. */
export const systemRegisters: ReadonlyMap<number, SystemRegister> = new Map(
  all.map((register) => [register.number, register]),
);

/** The 12-bit numbers of the banked registers, by their names without a level. */
export const bankedNumbers: Readonly<Record<string, number>> =
  Object.fromEntries(
    Object.entries(banked).map(([name, [number]]) => [name, number]),
  );

/** What a 12-bit number means to `ssrswap` at a level. ACR2 has no bank, and so asks for ACR1's. */
export function ownNumber(number: number, ring: Ring): number {
  const isBanked = Object.values(bankedNumbers).includes(number);
  return isBanked ? (Math.min(ring, 1) << ringShift) | number : number;
}

/** A level reaches its own bank and those of the levels below it, and ACR2 reaches none. */
export function mayReach(ring: Ring, register: SystemRegister): boolean {
  if (register.ring === undefined) return true;
  return ring !== userRing && ring <= register.ring;
}

export type BitField = readonly [lowest: number, width: number];

/**
 * The manual's figures of these registers are not published. CSTATE, ECSTATE,
 * TRAPNO and MMCONFIG are as in the catalog, Sail and QEMU. The rest is ours, in
 * the order of the manual's text. ECSTATE has CSTATE's fields too, and BARG's third
 * word is laid out as EBARG.
 */
// biome-ignore format: a table
export const registerFields = {
  CSTATE:   { ACR: [0, 4], I: [4, 1], FFLAGS: [32, 5], FRM: [37, 3] },
  ECSTATE:  { BI: [62, 1] },
  TRAPNO:   { TRAPNUM: [0, 6], CAUSE: [24, 24], E: [63, 1] },
  EBARG:    { BlockType: [0, 5], TYPE: [5, 2], TAKEN: [7, 1], AQ: [8, 1], RL: [9, 1], RegDst: [12, 20], GroupID: [32, 32] },
  ECONFIG:  { T: [1, 1], V: [32, 1], C: [33, 1] },
  IPENDING: { T: [1, 1] },
  MMCONFIG: { EN: [63, 1] },
  LCFR:     { LaneNum: [16, 4] },
} as const satisfies Record<string, Record<string, BitField>>;

export function fieldIn(value: bigint, [lowest, width]: BitField): number {
  return Number(BigInt.asUintN(width, value >> BigInt(lowest)));
}

/** A register's value, from some of its fields. The others are zero. */
export function packFields<Name extends string>(
  fields: Readonly<Record<Name, BitField>>,
  values: Readonly<Partial<Record<NoInfer<Name>, number | boolean>>>,
): bigint {
  let packed = 0n;
  for (const name of Object.keys(values) as Name[]) {
    const [lowest, width] = fields[name];
    packed |=
      BigInt.asUintN(width, BigInt(values[name] ?? 0)) << BigInt(lowest);
  }
  return BigInt.asIntN(64, packed);
}
