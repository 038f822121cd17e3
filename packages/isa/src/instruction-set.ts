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

export interface InstructionSet {
  readonly dialect: Dialect;
  /** Forms that share a mnemonic are tried in this order. */
  readonly forms: readonly Form[];
}

const families: readonly ((dialect: Dialect) => Form[])[] = [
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
  integerLaneForms,
  floatLaneForms,
  reductionForms,
  bitFieldLaneForms,
  conversionForms,
  queueLaneForms,
  shuffleForms,
  memoryLaneForms,
];

const built = new Map<DialectName, InstructionSet>();

export function instructionSet(name: DialectName): InstructionSet {
  const dialect = dialects[name];
  const set = built.get(name) ?? {
    dialect,
    forms: families.flatMap((forms) => forms(dialect)),
  };
  built.set(name, set);
  return set;
}

/** The no-ops that align code: `addi zero, 0, ->zero` and `c.movr zero, ->zero`. */
export const codeFill = { word: 0x00000015, halfword: 0x0006 } as const;
