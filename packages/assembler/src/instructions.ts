import type { Span } from "@linx/diagnostics";
import {
  type EncodingTemplate,
  type ExpandedInstruction,
  expand,
  instructionOf,
  type Match,
  type Mismatch,
  match,
  shorten,
} from "@linx/encoder";
import {
  type Bits,
  classOf,
  type Form,
  scalarNameOf,
  storeBits,
} from "@linx/isa";
import type { CachedStatement, InstructionStatement } from "@linx/parser";
import type { Term } from "./expressions/terms.ts";
import type { Demands } from "./fixups/resolver.ts";
import { Refusal } from "./problems.ts";
import type { Assembly } from "./state/assembly.ts";
import { type PendingLine, targetOf } from "./state/line-cache.ts";

interface Part {
  readonly statement: ExpandedInstruction;
  readonly matched: Match;
  /** One for each pending operand, if there are any. */
  readonly terms: readonly Term[] | undefined;
  readonly isWarnedOf: boolean;
}

/** Encodes an instruction at once if it can, and leaves it pending if not. */
export function readInstruction(
  statement: InstructionStatement,
  assembly: Assembly,
): void {
  const { isa, constant, symbolUses } = assembly;
  admitInstruction(statement, assembly);

  const expansion = expand(isa, statement, constant);
  if (!expansion.ok) throw new Refusal(expansion);

  if (expansion.instructions[0] !== statement) {
    // All are matched before any is placed, so `.` is the start of the statement.
    const parts = expansion.instructions.map((each) =>
      matchPart(each, assembly),
    );
    for (const part of parts) place(part, assembly);
    return;
  }

  const part = matchPart(statement, assembly);
  const blank = place(part, assembly);

  const { repeats } = assembly;
  const { matched, terms, isWarnedOf } = part;
  const isRepeatable = !isWarnedOf && assembly.symbolUses === symbolUses;
  if (!isRepeatable) return;

  if (blank && terms) repeats?.addPending(statement, blank, terms, assembly);
  else repeats?.addEncoded(statement, matched, assembly);
}

export function repeatEncoded(
  statement: CachedStatement,
  form: Form,
  assembly: Assembly,
): void {
  admitInstruction(statement, assembly);
  begin(form, statement, assembly);
  write(form, statement, assembly);
}

export function repeatPending(
  statement: CachedStatement,
  line: PendingLine,
  assembly: Assembly,
): void {
  admitInstruction(statement, assembly);
  const term = targetOf(line, statement, assembly.symbols);
  begin(line.blank.form, statement, assembly);
  defer(undefined, line.blank, [term], assembly);
}

/** Comes before anything else is done for an instruction. */
export function admitInstruction(span: Span, assembly: Assembly): void {
  const { section } = assembly;
  assembly.hasInstructions = true;
  assembly.allowances.attach(section);
  if (section.hasBytes) return;

  const message = `\`${section.header.name}\` takes no room in the file, so it cannot hold instructions`;
  throw new Refusal({ code: "section", message, span });
}

function matchPart(written: ExpandedInstruction, assembly: Assembly): Part {
  const { isa, compressor, constant, section } = assembly;
  const found = match(isa, written, constant);
  if (!found.ok) throw new Refusal(withMacroNames(found, assembly));

  const shortened =
    compressor?.admits(found, section) &&
    shorten(isa, { statement: written, matched: found }, constant);
  const statement = shortened ? shortened.statement : written;
  const matched = shortened ? shortened.matched : found;

  const scalarName =
    classOf(matched.form) === "lane" && scalarNameOf(instructionOf(matched));
  if (scalarName) {
    assembly.problems.warn({
      code: "runs-once",
      message:
        "this store names nothing of a lane, so it runs once for the group, whatever the mask",
      span: statement,
      help: `take its value from a vector register, or write \`${scalarName}\` if that is meant`,
    });
  }

  const { fixups: pending } = matched;
  const terms =
    pending.length > 0
      ? pending.map(({ expression }) => assembly.bind(expression))
      : undefined;
  return { statement, matched, terms, isWarnedOf: Boolean(scalarName) };
}

/** An unknown instruction may be a misspelt macro. */
function withMacroNames(mismatch: Mismatch, { macros }: Assembly): Mismatch {
  const { code, misspelt } = mismatch;
  if (code !== "instruction" || !misspelt) return mismatch;

  const among = (): string[] => [...macros.names(), ...misspelt.among()];
  return { ...mismatch, misspelt: { ...misspelt, among } };
}

/** Gives the blank of an instruction that has to wait. */
function place(
  { statement, matched, terms }: Part,
  assembly: Assembly,
): EncodingTemplate | undefined {
  const { isa, section, blanks } = assembly;
  begin(matched.form, statement, assembly);
  if (statement.sides) section.sourceMap.addSides(statement.sides);

  if (!terms) {
    write(matched.form, matched, assembly);
    return undefined;
  }

  const blank = blanks.of(isa, statement, matched);
  const { check, isOfPseudo } = statement;
  const demands = check || isOfPseudo ? { check, isOfPseudo } : undefined;
  defer(demands, blank, terms, assembly);
  return blank;
}

function defer(
  demands: Demands | undefined,
  blank: EncodingTemplate,
  terms: readonly Term[],
  { section, instructions, sharedCodes }: Assembly,
): void {
  sharedCodes.watch(section, instructions.add(section, blank, terms, demands));
}

function begin({ layout, role }: Form, span: Span, assembly: Assembly): void {
  assembly.begin("code", layout.size, span);
  assembly.sharedCodes.follow(assembly.section, role);
}

function write({ layout }: Form, bits: Bits, { section }: Assembly): void {
  const offset = section.reserve(layout.size);
  storeBits(section.buffer, offset, layout.size, bits);
}
