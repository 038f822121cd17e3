import type { Span } from "@linx/diagnostics";
import {
  expand,
  instructionOf,
  type Match,
  type Mismatch,
  match,
  type Piece,
  shorten,
} from "@linx/encoder";
import {
  type Bits,
  classOf,
  type Form,
  scalarNameOf,
  storeBits,
} from "@linx/isa";
import type { InstructionStatement, RepeatedStatement } from "@linx/parser";
import type { Assembly } from "./assembly.ts";
import { PendingInstruction } from "./pending-instruction.ts";
import { Refusal } from "./problems.ts";
import type { Repeats } from "./repeats.ts";
import type { Term } from "./terms.ts";

interface Part {
  readonly statement: Piece;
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
  admit(statement, assembly);

  const expansion = expand(isa, statement, constant);
  if (!expansion.ok) throw new Refusal(expansion);

  if (expansion.pieces[0] !== statement) {
    // All are matched before any is placed, so `.` is the start of the statement.
    const parts = expansion.pieces.map((each) => matchPart(each, assembly));
    for (const part of parts) place(part, assembly);
    return;
  }

  const part = matchPart(statement, assembly);
  place(part, assembly);

  const { matched, terms, isWarnedOf } = part;
  if (!terms && !isWarnedOf && assembly.symbolUses === symbolUses)
    assembly.repeats?.add(assembly.frame.source, statement, matched);
}

export function repeatInstruction(
  statement: RepeatedStatement,
  assembly: Assembly,
): void {
  const repeats = assembly.repeats as Repeats;
  const form = repeats.formOf(statement.number);
  admit(statement, assembly);
  begin(form, statement, assembly);
  write(form, repeats.bitsOf(statement.number), assembly);
}

function admit(span: Span, assembly: Assembly): void {
  const { section } = assembly;
  assembly.hasInstructions = true;
  assembly.allowances.attach(section);
  if (section.hasBytes) return;

  const message = `\`${section.header.name}\` takes no room in the file, so it cannot hold instructions`;
  throw new Refusal({ code: "section", message, span });
}

function matchPart(written: Piece, assembly: Assembly): Part {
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

  const { pending } = matched;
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

function place({ statement, matched, terms }: Part, assembly: Assembly): void {
  const { isa, section } = assembly;
  const { form } = matched;
  begin(form, statement, assembly);
  if (statement.sides) section.sourceMap.addSides(statement.sides);

  if (!terms) {
    write(form, matched, assembly);
    return;
  }

  const blank = assembly.blanks.of(isa, statement, matched);
  const pending = new PendingInstruction(statement, blank, terms, section);
  assembly.instructions.push(pending);
  assembly.sharedCodes.watch(section, pending);

  if (form.wider) section.addStretch(pending, true);
  else section.reserve(form.layout.size);
}

function begin({ layout, role }: Form, span: Span, assembly: Assembly): void {
  assembly.begin("code", layout.size, span);
  assembly.sharedCodes.follow(assembly.section, role);
}

function write({ layout }: Form, bits: Bits, { section }: Assembly): void {
  const offset = section.reserve(layout.size);
  storeBits(section.buffer, offset, layout.size, bits);
}
