/** System registers, privilege, waiting, barriers, caches and hardware queues. */
import type { Dialect } from "../dialects.ts";
import {
  alsoSpelled,
  type Form,
  family,
  type Instruction,
  type Operand,
  type Row,
  type Written,
} from "../encoding/form.ts";
import { flags, literal, names } from "../encoding/spelling.ts";
import { choice, type Immediate, refused, word } from "../encoding/syntax.ts";
import type { ExpressionLike } from "../meaning/expressions.ts";
import * as op from "../meaning/expressions.ts";
import { fieldOf, immediate } from "../operands/numbers.ts";
import {
  inertSuffix,
  left,
  result,
  right,
  secondResult,
} from "../operands/scalar.ts";
import {
  bankedNumbers,
  systemRegisters,
} from "../registers/system-registers.ts";
import { immediateBits, longImmediatePrefix } from "./formats.ts";

/** What `acrc` asks for: the machine's firmware, a system call, or secure software. */
export const serviceRequests = { SCT_MAC: 0, SCT_SYS: 1, SCT_SEC: 2 } as const;

/** The system calls that do not return, by number: `exit` and `exit_group`. */
export const exitCalls: readonly number[] = [93, 94];

const cacheLineBytes = 64;

/** A number that may be written by name. */
export function namedNumber(
  field: string,
  values: Readonly<Record<string, number>>,
  options?: Partial<Immediate>,
): Written<ExpressionLike> {
  const entries = Object.entries(values);
  const words = Object.fromEntries(entries.map(([name, at]) => [at, name]));
  const spelling = names(`a name such as ${entries[0]?.[0]}`, field, words);
  const { syntax, value } = immediate(field, "unsigned", options);
  return { syntax: choice(word(spelling), syntax), value };
}

/** The level whose table an XB names, and the entry of that table. */
export function crossCallOf(header: Instruction): {
  readonly ring: number;
  readonly index: number;
} {
  return { ring: fieldOf(header, "level"), index: fieldOf(header, "call") };
}

export function changesTranslations({ mnemonic }: Form): boolean {
  return mnemonic.startsWith("tlb.");
}

export function systemForms(dialect: Dialect): Form[] {
  return [
    ...registerForms(),
    ...controlForms(),
    ...maintenanceForms(),
    ...queueForms(),
    ...(dialect.encoding.hasDma ? dmaForms() : []),
  ];
}

/** By full name, the numbers of the system registers from `least` to `most`. */
function registerNumbers(least: number, most: number): Record<string, number> {
  return Object.fromEntries(
    [...systemRegisters.values()]
      .filter(({ number }) => number >= least && number <= most)
      .map(({ fullName, number }) => [fullName, number]),
  );
}

/** Of `ssrget` and `ssrset`, which have 12 bits for it. */
function shortRegister(): Written<ExpressionLike> {
  const help =
    "use `hl.ssrget` or `hl.ssrset`, which reach all system registers";
  const beyond = Object.keys(registerNumbers(0x1000, 0xffff));
  const keywords = literal(beyond.join("|"), "");
  const { syntax, value } = namedNumber("imm", registerNumbers(0, 0xfff), {
    keywords,
    excess: { kind: "refusal", rule: "C7", help },
  });
  return { syntax: choice(syntax, refused(word(keywords), "C7", help)), value };
}

function registerForms(): Form[] {
  const id = namedNumber("imm", registerNumbers(0, 0xffff));
  const shortId = shortRegister();
  const ownId = namedNumber("imm", {
    ...registerNumbers(0, 0xeff),
    ...bankedNumbers,
  });
  const short = { bits: immediateBits, fixed: { opcode: 0b0111011 } };
  const long = { ...short, bits: `${immediateBits} | ${longImmediatePrefix}` };

  // biome-ignore format: tables
  return [
    ...([["", short, shortId], ["hl.", long, id]] as const).flatMap(([prefix, format, register]) => [
      ...family({ ...format, operands: [register, result] }, [
        [`${prefix}ssrget`, { funct: 0b000, SrcL: 0 }, "Read a system register", (n, to) => to(op.intrinsic("readSystemRegister", n))],
      ]),
      ...family({ ...format, operands: [left, register] }, [
        [`${prefix}ssrset`, { funct: 0b001, RegDst: 0 }, "Write a system register", (l, n) => op.perform("writeSystemRegister", n, l)],
      ]),
    ]),
    ...family({ ...short, operands: [left, ownId, result] }, [
      ["ssrswap", { funct: 0b010 }, "Swap with a system register",
        (l, n, to) => [
          to(op.intrinsic("readSystemRegister", op.intrinsic("ownSystemRegister", n))),
          op.perform("writeSystemRegister", op.intrinsic("ownSystemRegister", n), l),
        ]],
    ]),
    ...family({ ...short, mayRefuse: true, operands: [immediate("imm"), result] }, [
      ["lsrget", { funct: 0b011, SrcL: 0 }, "Read a word of BARG", (n, to) =>
        [...op.reservedAbove(2, n, "word"), to(op.intrinsic("readBlockArgument", n))]],
    ]),
    ...family({ ...short, role: "setTarget", operands: [left] }, [
      ["setc.tgt", { funct: 0b100, imm: 0, RegDst: 0 }, "Set the block's target", op.setTarget],
    ]),
  ];
}

const controlBits = "0000 group:4 kind:4 SrcL:5 funct:3 000000101011";
const control = { class: "system", bits: controlBits } as const;

function controlForms(): Form[] {
  const request = namedNumber("kind", serviceRequests);
  const restore = namedNumber("kind", { RRAT_DEFAULT: 0, RRAT_RESTORE: 1 });

  // biome-ignore format: tables
  return [
    ...family({ ...control, fixed: { group: 0 }, operands: [left] }, [
      ["bse",    { funct: 0b000, kind: 0 }, "Send an event",         (l) => op.perform("sendEvent", l)],
      ["bwe",    { funct: 0b000, kind: 1 }, "Wait for an event",     (l) => op.perform("waitForEvent", l)],
      ["bwi",    { funct: 0b000, kind: 2 }, "Wait for an interrupt", (l) => op.perform("waitForInterrupt", l)],
      ["bwt",    { funct: 0b000, kind: 3 }, "Wait for a time",       (l) => op.perform("waitForTime", l)],
      ["assert", { funct: 0b001, kind: 0 }, "Trap if zero",          (l) => op.perform("assert", l)],
    ]),
    ...family({ bits: controlBits, operands: [immediate("group")] }, [
      ["ebreak", { funct: 0b001, kind: 1, SrcL: 0 }, "Breakpoint", (n) => op.perform("breakpoint", n)],
    ]),
    ...family({ ...control, operands: [request] }, [
      ["acrc", { funct: 0b011, group: 0, SrcL: 0 }, "Call a higher privilege level", (n) => op.perform("systemCall", n)],
    ]),
    ...family({ ...control, operands: [restore] }, [
      ["acre", { funct: 0b011, group: 1, SrcL: 0 }, "Return to a lower privilege level", (n) => op.perform("enterPrivilege", n)],
    ]),
    // One core makes its accesses in order, so a barrier has nothing to do.
    ...alsoSpelled({ "fence.d": "dsb", "fence.i": "isb" }, [
      ...family({ ...control, operands: [accessSet("group"), accessSet("kind")] }, [
        ["fence.d", { funct: 0b010, SrcL: 0 }, "Order accesses to memory and devices", () => []],
      ]),
      ...family({ ...control, bits: "00010000000000000010000000101011", operands: [] }, [
        ["fence.i", {}, "Order stores before fetches", () => []],
      ]),
    ]),
  ];
}

/** Some of `iorw`: device input and output, memory reads and writes. */
function accessSet(field: string): Written<ExpressionLike> {
  const sets = Array.from({ length: 15 }, (_, index) => {
    const value = 15 - index;
    const letters = [..."iorw"].filter((_, at) => value & (8 >> at));
    return [letters.join(""), value];
  });
  return namedNumber(field, Object.fromEntries(sets));
}

/** With no caches and no translation, only `dc.zva` leaves a trace. */
function maintenanceForms(): Form[] {
  const inert = (
    name: string,
    funct: number,
    kind: number,
    summary: string,
  ): Row<unknown[]> => [name, { funct, kind }, summary, () => []];

  // biome-ignore format: tables
  return [
    ...family({ ...control, fixed: { group: 0 }, operands: [left] }, [
      inert("bc.iva",   0b100, 0, "Invalidate the block cache at an address"),
      inert("ic.iva",   0b101, 0, "Invalidate the instruction cache at an address"),
      inert("dc.iva",   0b110, 0, "Invalidate the data cache at an address"),
      inert("dc.cva",   0b110, 2, "Clean the data cache at an address"),
      inert("dc.civa",  0b110, 3, "Clean and invalidate the data cache at an address"),
      inert("dc.isw",   0b110, 4, "Invalidate the data cache by set and way"),
      inert("dc.csw",   0b110, 5, "Clean the data cache by set and way"),
      inert("dc.cisw",  0b110, 6, "Clean and invalidate the data cache by set and way"),
      inert("tlb.ia",   0b111, 0, "Invalidate the translations of an address space"),
      inert("tlb.iv",   0b111, 1, "Invalidate the translations of an address"),
      inert("tlb.iav",  0b111, 2, "Invalidate the translation of an address in one space"),
      ["dc.zva", { funct: 0b110, kind: 7 }, "Zero a cache line",
        (at) => op.perform("setMemory", op.and(at, -cacheLineBytes), 0, cacheLineBytes)],
    ]),
    ...family({ ...control, fixed: { group: 0, SrcL: 0 }, operands: [] }, [
      inert("bc.iall",  0b100, 1, "Invalidate the block cache"),
      inert("ic.iall",  0b101, 1, "Invalidate the instruction cache"),
      inert("dc.iall",  0b110, 1, "Invalidate the data cache"),
      inert("tlb.iall", 0b111, 3, "Invalidate all translations"),
    ]),
  ];
}

function queueForms(): Form[] {
  const bits =
    "000 i:1 s:1 r:1 e:1 SrcR:5 SrcL:5 funct:3 RegDst:5 1111101 | RegDst1:5 00000001110";
  const format = { class: "system", bits } as const;
  // The manual spells the event flag `b`, and the catalog `e`.
  const manageFlags = flagsOf({ i: "i", e: "e|b", s: "s", r: "r" });
  const pushFlags = flagsOf({ s: "h", e: "e|b", r: "r" });
  const popFlags = inertSuffix(flags({ e: "e|b", r: "r" }));

  // biome-ignore format: tables
  return [
    ...family({ ...format, operands: [left, right, result, manageFlags], mayRefuse: true }, [
      ["hl.qmt", { funct: 0b000, RegDst1: 0 }, "Set up or query a hardware queue", (queue, capacity, to, flag) => [
        ...(flag("s") && flag("r") ? [op.refuse("illegal-instruction", "`hl.qmt` cannot both suspend and resume a queue")] : []),
        to(op.intrinsic("queueManage", queue, op.and(capacity, 0x3ff), flag("i"), flag("s"), flag("r"))),
      ]],
    ]),
    ...family({ ...format, operands: [left, right, result, pushFlags] }, [
      ["hl.qpush", { funct: 0b001, i: 0, RegDst1: 0 }, "Push onto a hardware queue",
        (queue, r, to, flag) => to(op.intrinsic("queuePush", queue, r, flag("s")))],
    ]),
    ...family({ ...format, operands: [left, result, secondResult, popFlags] }, [
      ["hl.qpop", { funct: 0b010, i: 0, s: 0 }, "Pop from a hardware queue",
        (queue, data, status) => [data(op.intrinsic("queueFront", queue)), status(op.intrinsic("queuePop", queue))]],
    ]),
  ];
}

/** A suffix of letters, whose fields the meaning can ask for. */
function flagsOf(
  letters: Readonly<Record<string, string>>,
): Operand<(field: string) => number> {
  return {
    suffix: flags(letters),
    value: (instruction) => (field) => fieldOf(instruction, field),
  };
}

function dmaForms(): Form[] {
  // biome-ignore format: a table
  return family({ class: "system", bits: "0000000 SrcR:5 SrcL:5 111000000001011", operands: [left, right] }, [
    ["dma", {}, "Copy a cache line", (from, to) => op.perform("copyMemory", to, from, cacheLineBytes)],
  ]);
}
