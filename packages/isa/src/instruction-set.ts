/** All the forms of a dialect. */
import { type Dialect, type DialectName, dialects } from "./dialects.ts";
import { arithmeticForms } from "./families/arithmetic.ts";
import { atomicForms } from "./families/atomics.ts";
import { bitFieldForms } from "./families/bit-fields.ts";
import { compareForms } from "./families/compare.ts";
import { compressedForms } from "./families/compressed.ts";
import { constantForms } from "./families/constants.ts";
import { descriptorForms } from "./families/descriptors/forms.ts";
import { floatForms } from "./families/float.ts";
import { headerForms } from "./families/headers.ts";
import { bitFieldLaneForms } from "./families/lanes/bit-fields.ts";
import { conversionForms } from "./families/lanes/conversions.ts";
import { floatLaneForms } from "./families/lanes/float.ts";
import { integerLaneForms } from "./families/lanes/integer.ts";
import { memoryLaneForms } from "./families/lanes/memory.ts";
import { queueLaneForms } from "./families/lanes/queues.ts";
import { reductionForms } from "./families/lanes/reductions.ts";
import { shuffleForms } from "./families/lanes/shuffles.ts";
import { memoryForms } from "./families/memory.ts";
import { multiplyForms } from "./families/multiply.ts";
import { systemForms } from "./families/system.ts";
import { templateForms } from "./families/templates.ts";
import { tileHeaderForms } from "./families/tile-headers.ts";
import type { Form } from "./form.ts";

type Family = (dialect: Dialect) => Form[];

const scalarFamilies: readonly Family[] = [
  headerForms,
  tileHeaderForms,
  templateForms,
  descriptorForms,
  compressedForms,
  arithmeticForms,
  multiplyForms,
  compareForms,
  bitFieldForms,
  constantForms,
  memoryForms,
  atomicForms,
  floatForms,
  systemForms,
];

/** Their forms all have 64 bits, and mnemonics that start `v.` or `l.`. */
const laneFamilies: readonly Family[] = [
  integerLaneForms,
  floatLaneForms,
  reductionForms,
  bitFieldLaneForms,
  conversionForms,
  queueLaneForms,
  shuffleForms,
  memoryLaneForms,
];

/**
 * To build the forms is much of a short job's time. So those of lanes, which are
 * nearly half, wait until a question might have one as its answer.
 */
export class InstructionSet {
  readonly dialect: Dialect;
  /** The start of `forms`: all but the lane instructions. */
  readonly scalarForms: readonly Form[];
  #forms: readonly Form[] | undefined;

  constructor(dialect: Dialect) {
    this.dialect = dialect;
    this.scalarForms = scalarFamilies.flatMap((forms) => forms(dialect));
  }

  /** Forms that share a mnemonic are tried in this order. */
  get forms(): readonly Form[] {
    this.#forms ??= this.scalarForms.concat(
      ...laneFamilies.map((forms) => forms(this.dialect)),
    );
    return this.#forms;
  }

  /** Enough of the forms to hold all that have so many bytes. */
  formsForSize(size: number): readonly Form[] {
    return size === 8 ? this.forms : this.scalarForms;
  }

  /** Enough of the forms to hold all that a mnemonic in lower case may name. */
  formsForMnemonic(mnemonic: string): readonly Form[] {
    return /^[vl]\./.test(mnemonic) ? this.forms : this.scalarForms;
  }
}

const built = new Map<DialectName, InstructionSet>();

export function instructionSet(name: DialectName): InstructionSet {
  const set = built.get(name) ?? new InstructionSet(dialects[name]);
  built.set(name, set);
  return set;
}

/** The no-ops that align code: `addi zero, 0, ->zero` and `c.movr zero, ->zero`. */
export const codeFill = { word: 0x00000015, halfword: 0x0006 } as const;
