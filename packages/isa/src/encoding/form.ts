/**
 * A form is one encoding of one instruction. Forms are written in families: a
 * format, which gives the bits and the operands, and a row for each member.
 */
import type {
  BlockKind,
  BranchArgument,
  BranchType,
  InstructionClass,
} from "../blocks/block-kinds.ts";
import type { Effect } from "../meaning/meaning.ts";
import type { DataAttributes } from "../tiles/attributes.ts";
import type { DataType } from "../tiles/data-types.ts";
import type { TileOperation } from "../tiles/operation.ts";
import { type FieldValues, type Layout, layout } from "./layout.ts";
import type { Spelling } from "./spelling.ts";
import { type Syntax, sequence } from "./syntax.ts";

export interface Form {
  readonly mnemonic: string;
  /** Other mnemonics that the assembler takes for it. */
  readonly aliases?: readonly string[];
  /** A last part of the mnemonic that fills fields, such as `.fd` or `.aqrl`. */
  readonly suffix?: Spelling;
  readonly summary: string;
  readonly layout: Layout;
  readonly syntax: Syntax;
  readonly role: Role;
  /** The mnemonic of the next form with a longer reach, and the same operands. */
  readonly wider?: string;
  /** Set where another form has the same bits, and is the one that they decode to. */
  readonly encodeOnly?: boolean;
}

/** A form with its operands filled in, at its place. */
export interface Instruction {
  readonly form: Form;
  readonly fields: FieldValues;
  readonly address: number;
  /** Set where it stands for its whole form. Its meaning then names the operands, as in `SrcL + imm`. */
  readonly isSymbolic?: boolean;
}

/** What a BSTART says of its block. */
export interface Header {
  readonly kind: BlockKind;
  readonly branch: BranchType;
  /** Where it branches to, or the fixup of a FALL block. */
  readonly target?: number;
  /** What the same bits begin when no B.TEXT follows them. */
  readonly kindWithoutBody?: BlockKind;
  /** Their fields then, in the header of that kind. */
  readonly fieldsWithoutBody?: FieldValues;
  readonly tileFunction?: TileFunction;
}

/** What the BSTART of a tile block selects. */
export interface TileFunction {
  readonly selector: number;
  /** Absent where the selector is reserved. */
  readonly operation?: TileOperation;
  readonly type: DataType;
  /** What its dimensions count: elements of that type, or pairs of them. */
  readonly unit: DataType;
}

/** What a descriptor adds to its header. */
export type Descriptor =
  | {
      readonly kind: "dimension";
      readonly dimension: number;
      readonly register: number;
      readonly offset: number;
    }
  | {
      readonly kind: "registers";
      readonly inputs: readonly number[];
      readonly outputs: readonly number[];
    }
  | {
      readonly kind: "tiles";
      readonly inputs: readonly TileInput[];
      readonly outputs: readonly TileOutput[];
      readonly last: boolean;
    }
  | { readonly kind: "body"; readonly address: number }
  | {
      readonly kind: "control";
      readonly flatGroups: boolean;
      readonly trapsAfterCommit: boolean;
      readonly isAtomic: boolean;
      readonly acquires: boolean;
      readonly releases: boolean;
    }
  | {
      readonly kind: "data";
      readonly attributes: DataAttributes;
      /** Set where the code of the layout is reserved. */
      readonly reservedLayout?: number;
    }
  | { readonly kind: "dependency" | "hint" };

export interface TileInput {
  readonly hand: number;
  readonly distance: number;
  readonly reuse: boolean;
}

export interface TileOutput {
  readonly to: "t" | "u" | "m" | "n" | "acc" | "s";
  readonly bytes: number;
  /** Set in an object, where a relocation has yet to give `bytes`. */
  readonly isUnsized?: true;
}

type Meaning<Result> = (instruction: Instruction) => Result;

/** A form's part in a block, with its meaning in that part. */
export type Role =
  | {
      readonly kind: "header";
      readonly meaning: Meaning<Header>;
      /** Set where DIRECT and CALL have one code, which is CALL when a setret follows. */
      readonly sharedCode?: "DIRECT" | "CALL";
    }
  | { readonly kind: "descriptor"; readonly meaning: Meaning<Descriptor> }
  | { readonly kind: "stop" }
  | {
      readonly kind: "template" | "operation" | BranchArgument;
      readonly class: InstructionClass;
      readonly meaning: Meaning<readonly Effect[]>;
      /** Set where, for some operands, the meaning has a `refuse`. */
      readonly mayRefuse?: boolean;
    };

/** An instruction that caches its effects, since every rule asks for them. */
export class DecodedInstruction implements Instruction {
  readonly form: Form;
  readonly fields: FieldValues;
  readonly address: number;
  #effects: readonly Effect[] | undefined;

  constructor(form: Form, fields: FieldValues, address: number) {
    this.form = form;
    this.fields = fields;
    this.address = address;
  }

  effects(): readonly Effect[] {
    this.#effects ??= meaningOf(this);
    return this.#effects;
  }
}

/** The effects of a template or of an instruction of a body. Other roles have none. */
export function effectsOf(instruction: Instruction): readonly Effect[] {
  return instruction instanceof DecodedInstruction
    ? instruction.effects()
    : meaningOf(instruction);
}

function meaningOf(instruction: Instruction): readonly Effect[] {
  const { role } = instruction.form;
  return "class" in role ? role.meaning(instruction) : [];
}

/** Headers, descriptors and BSTOP have no class. */
export function classOf({ role }: Form): InstructionClass | undefined {
  return "class" in role ? role.class : undefined;
}

/** How an operand is written, and what its fields hand to the meaning. */
export interface Operand<Result> {
  readonly syntax?: Syntax;
  readonly suffix?: Spelling;
  readonly value: (instruction: Instruction) => Result;
}

/** An operand that appears in the text. */
export interface Written<Result> extends Operand<Result> {
  readonly syntax: Syntax;
}

export type Operands<Values extends readonly unknown[]> = {
  readonly [Index in keyof Values]: Operand<Values[Index]>;
};

export interface Format<Values extends readonly unknown[]> {
  readonly bits: string;
  /** Fields that the whole family fixes. */
  readonly fixed?: FieldValues;
  readonly operands: Operands<Values>;
  /** `common` unless given. */
  readonly class?: InstructionClass;
  /** `operation` unless given. */
  readonly role?: "template" | BranchArgument;
  /** Must be set if a row may `refuse`: the validator asks no other form for that. */
  readonly mayRefuse?: boolean;
  readonly wider?: (mnemonic: string) => string | undefined;
}

export type Row<Values extends readonly unknown[]> = readonly [
  mnemonic: string,
  fixed: FieldValues,
  summary: string,
  meaning: (...operands: [...Values]) => Effect | readonly Effect[],
];

export function family<Values extends readonly unknown[]>(
  format: Format<Values>,
  rows: NoInfer<readonly Row<Values>[]>,
): Form[] {
  const operands: readonly Operand<unknown>[] = format.operands;
  const written = operands.map(({ syntax }) => syntax);
  const syntax = sequence(...written.filter((item) => item !== undefined));
  const suffix = operands.find((operand) => operand.suffix)?.suffix;
  const valuesOf = (instruction: Instruction): Values =>
    operands.map((operand) => operand.value(instruction)) as unknown as Values;

  return rows.map(([mnemonic, fixed, summary, meaning]) => ({
    mnemonic,
    suffix,
    summary,
    layout: layout(format.bits, format.fixed, fixed),
    syntax,
    wider: format.wider?.(mnemonic),
    role: {
      kind: format.role ?? "operation",
      class: format.class ?? "common",
      mayRefuse: format.mayRefuse,
      meaning(instruction) {
        const effects = meaning(...valuesOf(instruction));
        return "op" in effects ? [effects] : effects;
      },
    },
  }));
}

/** The same forms, with other mnemonics that the assembler takes for them. */
export function alsoSpelled(
  aliases: Readonly<Record<string, string>>,
  forms: readonly Form[],
): Form[] {
  return forms.map((form) => {
    const alias = aliases[form.mnemonic];
    return alias ? { ...form, aliases: [alias] } : form;
  });
}
