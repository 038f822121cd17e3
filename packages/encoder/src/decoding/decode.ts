/**
 * Bits decode to the matching form with the most fixed bits, among those whose
 * operands all have a spelling. The second condition is all there is to the
 * ISA's constraints: `c.movi` has no word for ra, so those bits are `c.setret`.
 */
import { getOrInsert } from "@linx/diagnostics";
import {
  type Bits,
  DecodedInstruction,
  functOf,
  type Instruction,
  type InstructionSet,
  instructionSize,
  memoize,
  opcodeOf,
} from "@linx/isa";
import { Pattern } from "./pattern.ts";

/** The instruction at `offset`, unless the bits are reserved or cut short. */
export function decode(
  isa: InstructionSet,
  bytes: Uint8Array,
  offset: number,
  address: number,
): Instruction | undefined {
  const decoder = Decoder.of(isa);
  const pattern = decoder.recognize(bytes, offset);
  return (
    pattern &&
    new DecodedInstruction(pattern.form, pattern.read(decoder.bits), address)
  );
}

/** Finds the form of an instruction in a table by size, opcode and funct. It allocates nothing. */
export class Decoder {
  /** The bits of the instruction that was last recognized. */
  readonly bits: Bits = { low: 0, high: 0 };
  /** The patterns that have been built so far, by number. */
  readonly patterns: Pattern[] = [];
  readonly #isa: InstructionSet;
  /** By size and opcode, the most specific first. Filled as they are met. */
  readonly #byOpcode = new Map<number, Pattern[]>();
  /** Those lists, divided again by `funct`, which mostly leaves one. */
  readonly #candidates = Array<Pattern[] | undefined>(5 << 10).fill(undefined);

  private constructor(isa: InstructionSet) {
    this.#isa = isa;
  }

  static readonly of = memoize((isa: InstructionSet) => new Decoder(isa));

  recognize(bytes: Uint8Array, offset: number): Pattern | undefined {
    const size = instructionSize(bytes[offset] ?? 0);
    if (offset + size > bytes.length) return undefined;

    let low = halfword(bytes, offset);
    let high = 0;
    if (size > 2) low |= halfword(bytes, offset + 2) << 16;
    if (size > 4) high = halfword(bytes, offset + 4);
    if (size > 6) high |= halfword(bytes, offset + 6) << 16;
    const { bits } = this;
    bits.low = low;
    bits.high = high;

    const key = (size << 9) | (functOf(size, bits) << 7) | opcodeOf(size, bits);
    const candidates = this.#candidates[key] ?? this.#gather(key, size);
    for (let at = 0; at < candidates.length; at++) {
      const pattern = candidates[at] as Pattern;
      if (pattern.matches(low, high) && pattern.spells(bits)) return pattern;
    }
    return undefined;
  }

  #gather(key: number, size: number): Pattern[] {
    const opcode = opcodeOf(size, this.bits);
    const ofOpcode = getOrInsert(this.#byOpcode, (size << 7) | opcode, () =>
      this.#patternsWith(size, opcode),
    );

    const funct = functOf(size, this.bits);
    this.#candidates[key] = ofOpcode.filter(
      ({ form: { layout } }) =>
        (funct & functOf(size, layout.mask)) === functOf(size, layout.match),
    );
    return this.#candidates[key];
  }

  #patternsWith(size: number, opcode: number): Pattern[] {
    const found = this.#isa
      .tablesWith(size, opcode)
      .flatMap((forms) =>
        forms.filter(
          ({ layout, encodeOnly }) =>
            layout.size === size &&
            (opcode & opcodeOf(size, layout.mask)) ===
              opcodeOf(size, layout.match) &&
            !encodeOnly,
        ),
      )
      .map((form, at) => new Pattern(form, this.patterns.length + at));
    this.patterns.push(...found);
    return found.sort((a, b) => a.freeBits - b.freeBits);
  }
}

function halfword(bytes: Uint8Array, offset: number): number {
  return (bytes[offset] as number) | ((bytes[offset + 1] as number) << 8);
}
