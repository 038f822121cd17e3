/** The instructions that begin and end blocks with a body. */
import {
  type BlockKind,
  type BranchType,
  blockKinds,
  branchTypes,
  type LaneKind,
  type ScalarKind,
} from "../blocks/block-kinds.ts";
import type { Dialect } from "../dialects.ts";
import type { Form, Header, Instruction, Written } from "../encoding/form.ts";
import { type FieldValues, layout } from "../encoding/layout.ts";
import type { RelocationRole } from "../encoding/relocation-roles.ts";
import { literal, names } from "../encoding/spelling.ts";
import {
  choice,
  implied,
  number,
  optional,
  refused,
  type Syntax,
  sequence,
  word,
} from "../encoding/syntax.ts";
import { asNumber, fieldOf, label } from "../operands/numbers.ts";
import { dataTypes } from "../tiles/data-types.ts";
import { onlyFalls, tileFunctionOf } from "./tile-headers.ts";

const withOffset: readonly BranchType[] = ["FALL", "DIRECT", "COND", "CALL"];
const withoutOffset: readonly BranchType[] = ["FALL", "IND", "ICALL", "RET"];
const scalarKinds = [blockKinds.STD, blockKinds.SYS, blockKinds.FP] as const;

const compressedBits = "00 BrType:3 BlockType:5 000000";
const typedBits = "offset[16:0] BrType:3 BlockType:5 0000001";

const codeOf = (branch: BranchType): number => branchTypes.indexOf(branch) + 1;

/** A static link has no PLT, so `f@plt` is `f`. */
function blockLabel(direct: RelocationRole, plt = direct): Written<number> {
  return asNumber(label(direct, { "@plt": plt }));
}

/** How one length of header reaches its target. */
interface Reach {
  readonly prefix: string;
  readonly prefixBits: string;
  readonly target: Written<number>;
  readonly widerPrefix?: string;
}

const standard: Reach = {
  prefix: "",
  prefixBits: "",
  target: blockLabel("header17", "header17Plt"),
  widerPrefix: "HL.",
};
const halfLong: Reach = {
  prefix: "HL.",
  prefixBits: " | offset[28:17] 1110",
  target: blockLabel("header29"),
};
const long: Reach = {
  prefix: "L.",
  prefixBits: " | offset[41:17] 0001111",
  target: blockLabel("header42"),
};

export function headerForms(dialect: Dialect): Form[] {
  const hasLong = dialect.encoding.hasLongForms;

  // biome-ignore format: a table
  return [
    ...sharedCodeForms("C.BSTART", "offset:12 opcode:4", [0b0010, 0b0100], blockLabel("header12"), "BSTART.STD"),
    ...sharedCodeForms("BSTART", "offset:25 opcode:7", [0b0010001, 0b0100001], blockLabel("header25"), "HL.BSTART.STD"),
    ...scalarKinds.flatMap((kind) => [
      headerByField("C.", kind, compressedBits, withoutOffset),
      ...typedHeaders(kind, standard, branchTypes),
      ...typedHeaders(kind, halfLong, withOffset),
      ...(hasLong ? [headerByField(long.prefix, kind, typedBits + long.prefixBits, withOffset)] : []),
    ]),
    ...laneHeaderForms(dialect),
    stop("C.BSTOP", "0".repeat(16)),
    stop("BSTOP", `${"0".repeat(31)}1`),
    ...(hasLong ? [stop("L.BSTOP", `${"0".repeat(31)}1 | ${"0".repeat(28)}1111`)] : []),
  ];
}

function stop(mnemonic: string, bits: string): Form {
  return {
    mnemonic,
    summary: "End the block",
    layout: layout(bits),
    syntax: sequence(),
    role: { kind: "stop" },
  };
}

/** The branch type and what follows it. A FALL with nothing after it need not be written. */
function branchSyntax(branch: BranchType, after: Syntax): Syntax {
  const written = sequence(word(literal(branch)), after);
  return branch === "FALL" ? choice(written, implied({ offset: 0 })) : written;
}

/** What may follow the branch type. Only FALL takes a label that is not its target. */
function targetSyntax(branch: BranchType, target: Written<number>): Syntax {
  if (branch === "FALL") return optional(target.syntax, { offset: 0 });
  const noFixup = optional(
    refused(
      number(undefined, "signed", { relative: true }),
      "A18",
      "remove this label, or move what may fault into a FALL block",
    ),
  );
  return withOffset.includes(branch)
    ? sequence(target.syntax, noFixup)
    : noFixup;
}

function headerOf(
  kind: BlockKind,
  branch: BranchType,
  target: Written<number>,
  instruction: Instruction,
): Header {
  const hasTarget =
    branch === "FALL"
      ? fieldOf(instruction, "offset") !== 0
      : withOffset.includes(branch);
  return {
    kind,
    branch,
    target: hasTarget ? target.value(instruction) : undefined,
  };
}

/** STD need not be written, and LinxV5 calls SYS by another name. */
const otherKindNames: Readonly<Record<string, string[]>> = {
  STD: [""],
  SYS: [".AUX"],
};

function named(
  prefix: string,
  kind: ScalarKind,
): Pick<Form, "mnemonic" | "aliases"> {
  return {
    mnemonic: `${prefix}BSTART.${kind.name}`,
    aliases: otherKindNames[kind.name]?.map((name) => `${prefix}BSTART${name}`),
  };
}

function typedHeaders(
  kind: ScalarKind,
  { prefix, prefixBits, target, widerPrefix }: Reach,
  branches: readonly BranchType[],
): Form[] {
  const isSystem = kind === blockKinds.SYS;

  return (isSystem ? (["FALL"] as const) : branches).map((branch) => {
    const syntax = branchSyntax(branch, targetSyntax(branch, target));
    return {
      ...named(prefix, kind),
      summary: `Begin a block of kind ${kind.name} and branch type ${branch}`,
      layout: layout(typedBits + prefixBits, {
        BlockType: kind.type,
        BrType: codeOf(branch),
      }),
      syntax: isSystem ? choice(syntax, onlyFalls("A4.1")) : syntax,
      wider: widerPrefix && named(widerPrefix, kind).mnemonic,
      role: {
        kind: "header",
        meaning: (instruction) => headerOf(kind, branch, target, instruction),
      },
    };
  });
}

/** One form for several branch types, which its BrType field tells apart. */
function headerByField(
  prefix: string,
  kind: ScalarKind,
  bits: string,
  branches: readonly BranchType[],
): Form {
  // With no offset field, a FALL block cannot name a fixup.
  const hasOffset = layout(bits).fields.has("offset");
  const after = (branch: BranchType): Syntax =>
    branch === "FALL" && !hasOffset
      ? sequence()
      : targetSyntax(branch, long.target);
  const written = (branch: BranchType): Syntax =>
    branchSyntax(branch, after(branch));
  const isSystem = kind === blockKinds.SYS;
  const fixed: FieldValues = isSystem ? { BrType: codeOf("FALL") } : {};
  const options = isSystem
    ? [written("FALL"), onlyFalls("A4.1")]
    : branches.map((branch) =>
        sequence(implied({ BrType: codeOf(branch) }), written(branch)),
      );

  return {
    ...named(prefix, kind),
    summary: `Begin a block of kind ${kind.name}`,
    layout: layout(bits, { BlockType: kind.type, ...fixed }),
    syntax: choice(...options),
    role: {
      kind: "header",
      meaning: (instruction) => {
        const branch =
          branchTypes[fieldOf(instruction, "BrType") - 1] ?? "FALL";
        return headerOf(kind, branch, long.target, instruction);
      },
    },
  };
}

/** The STD headers that spend their type bits on a longer offset. */
function sharedCodeForms(
  mnemonic: string,
  bits: string,
  [jump, conditional]: readonly [number, number],
  target: Written<number>,
  wider: string,
): Form[] {
  return (["DIRECT", "CALL", "COND"] as const).map((branch) => ({
    mnemonic,
    // BSTART.STD has forms of its own for these, and C.BSTART.STD has not.
    aliases: mnemonic === "C.BSTART" ? ["C.BSTART.STD"] : [],
    summary: `Begin a block of kind STD and branch type ${branch}`,
    layout: layout(bits, { opcode: branch === "COND" ? conditional : jump }),
    syntax: branchSyntax(branch, targetSyntax(branch, target)),
    wider,
    encodeOnly: branch === "CALL",
    role: {
      kind: "header",
      sharedCode: branch === "COND" ? undefined : branch,
      meaning: (instruction) =>
        headerOf(blockKinds.STD, branch, target, instruction),
    },
  }));
}

/** By Mode, which may also be written as a number. */
export const queueModes = ["VS8", "VS16"];
const vs16 = 1;

/** How many vector queues the header of a separated block asks for. */
export function vectorQueuesOf({ fields }: Instruction): number {
  return (fields.Mode ?? vs16) === vs16 ? 4 : 2;
}

function laneHeaderForms(dialect: Dialect): Form[] {
  const overlapsTepl = dialect.encoding.teplSelector === "wideFunction";
  const modes = queueModes.map((mode, code) => `${mode}|${code}`);
  const queues = choice(
    word(names("VS8 or VS16", "Mode", modes)),
    implied({ Mode: vs16 }),
  );

  // biome-ignore format: a table
  const table: [LaneKind, code: number, shortCode: number, oldName?: string][] = [
    [blockKinds.MPAR, 0b000, 0b00, "BSTART.MTC"],
    [blockKinds.MSEQ, 0b001, 0b01],
    [blockKinds.VPAR, 0b100, 0b10, "BSTART.PAR"],
    [blockKinds.VSEQ, 0b101, 0b11],
  ];

  return table.flatMap(([kind, code, shortCode, oldName]): Form[] => {
    const summary = `Begin a block of kind ${kind.name}`;
    const noBranch = onlyFalls(kind.rules.fallsThrough);
    const falls = choice(optional(word(literal("FALL"))), noBranch);
    const header: Header = { kind, branch: "FALL" };
    // With a wide Function field, a VS16 header has the bits of an FP64 TEPL operation.
    const { TEPL } = blockKinds;
    const fields = { Function: code, DataType: dataTypes.FP64.code };
    const orTepl: Header = {
      ...header,
      kindWithoutBody: TEPL,
      fieldsWithoutBody: fields,
      tileFunction: tileFunctionOf(dialect, TEPL, fields),
    };

    return [
      {
        mnemonic: `BSTART.${kind.name}`,
        aliases: !overlapsTepl && oldName ? [oldName] : [],
        summary,
        layout: layout("00000 Mode:2 0000000 code:3 001000110000001", { code }),
        syntax: sequence(falls, queues, optional(noBranch)),
        role: {
          kind: "header",
          meaning: (instruction) =>
            overlapsTepl && fieldOf(instruction, "Mode") === vs16
              ? orTepl
              : header,
        },
      },
      {
        mnemonic: `C.BSTART.${kind.name}`,
        summary,
        layout: layout("code:2 00100011000000", { code: shortCode }),
        syntax: falls,
        role: { kind: "header", meaning: () => header },
      },
    ];
  });
}
