/** Instances of a form in which every operand has a value that no other has. */
import {
  type FieldValues,
  type Form,
  type Immediate,
  type Instruction,
  immediateValue,
  type Spelling,
  type Syntax,
} from "@linx/isa";
import {
  type Entries,
  entriesOf,
  isRefused,
  nameOfNumber,
  nameOfWord,
} from "./notation.ts";

export interface Probes {
  /** They differ in their numbers and their addresses alone. */
  readonly instructions: readonly [Instruction, ...Instruction[]];
  /** By the name of a register, the operand that was given it. */
  readonly registers: ReadonlyMap<string, string>;
  /** By operand, its value in each instruction. */
  readonly numbers: ReadonlyMap<string, readonly bigint[]>;
  /** The operands that have a type or a width, with the one that was taken: `SrcL.fd`. */
  readonly typed: readonly string[];
}

/** No meaning names one of these of its own accord. */
const ggprs = ["s1", "s2", "s3", "s4", "s5", "s6", "s7", "s8"];
const vectors = ["vt#1", "vt#2", "vt#3", "vt#4", "vt"];
const formals = ["ri0", "ri1", "ri2", "ri3", "t"];

/** For the n-th number of a form: two small values, one past the middle, one near the top. */
const fieldValues: readonly ((n: number, count: number) => number)[] = [
  (n) => 3 + 4 * n,
  (n) => 6 + 7 * n,
  (n, count) => count / 2 + 1 + 2 * n,
  (n, count) => count - 2 - 3 * n,
];

/** Which of a register's types, or of its widths, the operands take. The first is the widest. */
export interface Typing {
  readonly sources: number;
  readonly destination: number;
}

export function probesOf(
  form: Form,
  suffix: FieldValues,
  typing: Typing,
): Probes {
  const parts = partsOf(form.syntax);
  const { fields, registers, typed } = assignWords(form, parts, typing);
  const immediates = parts.flatMap(immediatesOf);

  const instructions = fieldValues.map((valueFor, index): Instruction => {
    const numbers = immediates.map(({ field = "" }, n) => {
      const count = 2 ** (form.layout.fields.get(field)?.width ?? 0);
      return [field, Math.abs(valueFor(n, count)) % count || 1];
    });
    return {
      form,
      fields: { ...fields, ...suffix, ...Object.fromEntries(numbers) },
      address: 0x10000 + 0x3456 * index ** 2,
    };
  }) as [Instruction, ...Instruction[]];

  const numbers = new Map(
    immediates.map((immediate) => [
      nameOfNumber(immediate),
      instructions.map((at) =>
        BigInt(
          immediateValue(immediate, at) + (immediate.relative ? at.address : 0),
        ),
      ),
    ]),
  );
  return { instructions, registers, numbers, typed };
}

/** The leaves of one way to write the operands: that with the most terms, or else the first. */
function partsOf(syntax: Syntax): Syntax[] {
  if (!("items" in syntax)) return [syntax];
  if (syntax.kind !== "choice") return syntax.items.flatMap(partsOf);

  const countOf = (parts: Syntax[]): number =>
    parts.flatMap(immediatesOf).length + parts.filter(isLaneTerm).length;
  const ways = syntax.items.filter((item) => !isRefused(item)).map(partsOf);
  return ways.sort((a, b) => countOf(b) - countOf(a))[0] ?? [];
}

/** The `lc0` of an address, which may be left out. */
function isLaneTerm(part: Syntax): boolean {
  return part.kind === "word" && part.spelling.read("lc0") !== undefined;
}

function immediatesOf(part: Syntax): Immediate[] {
  const number = part.kind === "word" ? part.shift : part;
  return number?.kind === "immediate" && number.field ? [number] : [];
}

function spellingsOf(part: Syntax): Spelling[] {
  if (part.kind === "range") return [part.first, part.last];
  return "spelling" in part ? [part.spelling] : [];
}

function assignWords(
  form: Form,
  parts: readonly Syntax[],
  typing: Typing,
): Pick<Probes, "registers" | "typed"> & { readonly fields: FieldValues } {
  // The `l.*` name of a lane instruction is for its use on scalars.
  const pool = [...ggprs, ...(form.encodeOnly ? formals : vectors)];
  const fields = {};
  const registers = new Map<string, string>();
  const typed: string[] = [];

  for (const part of parts) {
    if (part.kind === "implied") Object.assign(fields, part.values);

    for (const spelling of spellingsOf(part)) {
      const entries = entriesOf(spelling);
      const free = pool.filter((register) => !registers.has(register));
      const words = plainWordsOf(entries, free);
      const at = part.kind === "arrow" ? typing.destination : typing.sources;
      const entry = words[at] ?? words[0];
      Object.assign(fields, (entry ?? entries[0])?.[1]);
      if (!entry) continue;

      const [text] = entry;
      const name = nameOfWord(form, spelling);
      registers.set(stemOf(text), name);
      if (text.includes(".")) typed.push(text.replace(stemOf(text), name));
    }
  }
  return { fields, registers, typed };
}

/** The words for the first of these registers that a spelling has: one for each type, with no modifier. */
function plainWordsOf(entries: Entries, registers: readonly string[]): Entries {
  const named = pooledOf(entries).filter(([text]) =>
    registers.includes(stemOf(text)),
  );
  const fewest = Math.min(...named.map(([text]) => dotsIn(text)));
  const plain = named.filter(([text]) => dotsIn(text) === fewest);
  return plain.filter(([text]) => stemOf(text) === stemOf(plain[0]?.[0] ?? ""));
}

const pools = new Set([...ggprs, ...vectors, ...formals]);
const knownPooled = new WeakMap<Entries, Entries>();

/** Of the thousands of words of a typed source, those that a probe may take. */
function pooledOf(entries: Entries): Entries {
  const pooled =
    knownPooled.get(entries) ??
    entries.filter(([text]) => pools.has(stemOf(text)));
  knownPooled.set(entries, pooled);
  return pooled;
}

const stemOf = (word: string): string => word.split(".", 1)[0] ?? "";
const dotsIn = (word: string): number => word.split(".").length;
