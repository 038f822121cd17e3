import {
  blankOf,
  expand,
  instructionOf,
  type Match,
  type Mismatch,
  match,
  type Piece,
  shorten,
} from "@linx/encoder";
import { classOf, scalarNameOf, storeBits } from "@linx/isa";
import type { InstructionStatement } from "@linx/parser";
import type { Assembly } from "./assembly.ts";
import { PendingInstruction } from "./pending-instruction.ts";
import { Refusal } from "./problems.ts";
import type { Term } from "./terms.ts";

interface Part {
  readonly statement: Piece;
  readonly matched: Match;
  /** One for each pending operand, if there are any. */
  readonly terms: readonly Term[] | undefined;
}

/** Encodes an instruction at once if it can, and leaves it pending if not. */
export function readInstruction(
  statement: InstructionStatement,
  assembly: Assembly,
): void {
  const { section } = assembly;
  assembly.hasInstructions = true;
  assembly.allowances.attach(section);
  if (!section.hasBytes) {
    const message = `\`${section.header.name}\` takes no room in the file, so it cannot hold instructions`;
    throw new Refusal({ code: "section", message, span: statement });
  }

  const expansion = expand(assembly.isa, statement, assembly.constant);
  if (!expansion.ok) throw new Refusal(expansion);

  // All are matched before any is placed, so `.` is the start of the statement.
  const parts = expansion.pieces.map((each) => matchPart(each, assembly));
  for (const part of parts) place(part, assembly);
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
  return { statement, matched, terms };
}

/** An unknown instruction may be a misspelt macro. */
function withMacroNames(mismatch: Mismatch, { macros }: Assembly): Mismatch {
  const { code, misspelt } = mismatch;
  if (code !== "instruction" || !misspelt) return mismatch;

  const among = (): string[] => [...macros.names(), ...misspelt.among()];
  return { ...mismatch, misspelt: { ...misspelt, among } };
}

function place({ statement, matched, terms }: Part, assembly: Assembly): void {
  const { section, sharedCodes } = assembly;
  const { form } = matched;
  const { size } = form.layout;
  assembly.begin("code", size, statement);
  if (statement.sides) section.sourceMap.addSides(statement.sides);
  sharedCodes.follow(section, form.role);

  if (!terms) {
    const offset = section.reserve(size);
    storeBits(section.buffer, offset, size, matched);
    return;
  }

  const blank = blankOf(assembly.isa, statement, matched);
  const pending = new PendingInstruction(statement, blank, terms, section);
  assembly.instructions.push(pending);
  sharedCodes.watch(section, pending);

  if (form.wider) section.addStretch(pending, true);
  else section.reserve(size);
}
