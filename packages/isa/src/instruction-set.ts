/** All the forms of a dialect. */

import { type Dialect, type DialectName, dialects } from "./dialects.ts";
import type { Form } from "./encoding/form.ts";
import { arithmeticForms } from "./families/arithmetic.ts";
import { atomicForms } from "./families/atomics.ts";
import { bitFieldForms } from "./families/bit-fields.ts";
import { compareForms } from "./families/compare.ts";
import { compressedForms } from "./families/compressed.ts";
import { constantForms } from "./families/constants.ts";
import { attributeForms } from "./families/descriptors/attributes.ts";
import { bindingForms } from "./families/descriptors/bindings.ts";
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
import { memoize } from "./memoize.ts";

type Families = (dialect: Dialect) => Form[];

/**
 * A lazy decode table. Building forms is much of a short job's time, and a job needs few of
 * them. So each table says which mnemonics and opcodes it may hold, and is built only when a
 * look-up leads to it: a program with no `v.*` never builds the lane forms. A test checks what each says.
 */
interface LazyTable {
  readonly families: readonly Families[];
  /** Matches its mnemonics and aliases, in lower case. */
  readonly names: RegExp;
  readonly has: (size: number, opcode: number) => boolean;
}

/** For the forms that nearly every program uses. */
function always(...families: Families[]): LazyTable {
  return { families, names: /^/, has: () => true };
}

function only(names: RegExp, opcodes: number[], forms: Families): LazyTable {
  return {
    families: [forms],
    names,
    has: (size, opcode) => size > 2 && opcodes.includes(opcode),
  };
}

function lanes(...families: Families[]): LazyTable {
  return { families, names: /^[vl]\./, has: (size) => size === 8 };
}

// biome-ignore format: a table
const tables: readonly LazyTable[] = [
  always(headerForms, tileHeaderForms, templateForms, bindingForms, attributeForms, compressedForms, arithmeticForms),
  only(/^(hl\.)?(m[aiu]|div|rem)/,          [0x47, 0x4d, 0x57],       multiplyForms),
  always(compareForms),
  only(/^(hl\.)?(b[cfix]|c[clt]|rev)/,      [0x4d, 0x5d, 0x67],       bitFieldForms),
  always(constantForms),
  only(/^(h?l\.)?([ls][bhwd]|prf)/,         [0x09, 0x19, 0x29, 0x39, 0x49, 0x59, 0x69], memoryForms),
  only(/^(h?l\.)?([ls][wdrc]\.|swap|cas)/,  [0x0b],                   atomicForms),
  only(/^(f|max|min|[su]cvtf)/,              [0x4b, 0x5b, 0x6b, 0x7b], floatForms),
  always(systemForms),
  lanes(
    integerLaneForms, floatLaneForms, reductionForms, bitFieldLaneForms,
    conversionForms, queueLaneForms, shuffleForms, memoryLaneForms,
  ),
];

export class InstructionSet {
  readonly dialect: Dialect;
  readonly #formsOf = memoize(({ families }: LazyTable): readonly Form[] =>
    families.flatMap((build) => build(this.dialect)),
  );
  #forms: readonly Form[] | undefined;

  constructor(dialect: Dialect) {
    this.dialect = dialect;
  }

  /** All of them. Those that share a mnemonic are tried in this order. */
  get forms(): readonly Form[] {
    this.#forms ??= tables.flatMap(this.#formsOf);
    return this.#forms;
  }

  /** Lists of forms, which hold all that have this size and this opcode in their main word. */
  tablesWith(size: number, opcode: number): (readonly Form[])[] {
    return tables.filter(({ has }) => has(size, opcode)).map(this.#formsOf);
  }

  /** Lists of forms, in order, which hold all that a mnemonic in lower case may name. */
  tablesNaming(mnemonic: string): (readonly Form[])[] {
    return tables
      .filter(({ names }) => names.test(mnemonic))
      .map(this.#formsOf);
  }
}

const setOf = memoize((dialect: Dialect) => new InstructionSet(dialect));

export function instructionSet(name: DialectName): InstructionSet {
  return setOf(dialects[name]);
}

/** The no-ops that align code: `addi zero, 0, ->zero` and `c.movr zero, ->zero`. */
export const codeFill = { word: 0x00000015, halfword: 0x0006 } as const;
