import {
  encode,
  expand,
  type Match,
  type Mismatch,
  match,
  type Piece,
  shorten,
} from "@linx/encoder";
import { instructionSet, scalarNameOf, storeBits } from "@linx/isa";
import type { InstructionStatement } from "@linx/parser";
import type { Assembly } from "./assembly.ts";
import { PendingInstruction } from "./pending-instruction.ts";
import { Refusal } from "./problems.ts";
import type { Term } from "./terms.ts";

interface Part {
  readonly statement: Piece;
  readonly matched: Match;
  readonly terms: readonly Term[];
}

/** Encodes an instruction at once if it can, and leaves it pending if not. */
export function readInstruction(
  statement: InstructionStatement,
  assembly: Assembly,
): void {
  assembly.hasInstructions = true;
  assembly.allowances.attach(assembly.section);
  if (!assembly.section.hasBytes) {
    const message = `\`${assembly.section.header.name}\` takes no room in the file, so it cannot hold instructions`;
    throw new Refusal({ code: "section", message, span: statement });
  }

  const isa = instructionSet(assembly.dialect);
  const expansion = expand(isa, statement, assembly.constant);
  if (!expansion.ok) throw new Refusal(expansion);

  // All are matched before any is placed, so `.` is the start of the statement.
  const parts = expansion.pieces.map((each) => matchPart(each, assembly));
  for (const part of parts) place(part, assembly);
}

function matchPart(written: Piece, assembly: Assembly): Part {
  const { compressor, constant, section } = assembly;
  const isa = instructionSet(assembly.dialect);
  const found = match(isa, written, constant);
  if (!found.ok) throw new Refusal(withMacroNames(found, assembly));

  const asWritten = { statement: written, matched: found };
  const { statement, matched } = compressor?.admits(found, section)
    ? shorten(isa, asWritten, constant)
    : asWritten;

  const scalarName = scalarNameOf({
    form: matched.form,
    fields: matched.fields,
    address: 0,
  });
  if (scalarName) {
    assembly.problems.warn({
      code: "runs-once",
      message:
        "this store names nothing of a lane, so it runs once for the group, whatever the mask",
      span: statement,
      help: `take its value from a vector register, or write \`${scalarName}\` if that is meant`,
    });
  }

  const terms = matched.pending.map(({ expression }) =>
    assembly.bind(expression),
  );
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
  const { form, fields } = matched;
  const { size } = form.layout;
  assembly.begin("code", size, statement);
  if (statement.sides)
    assembly.sourceMap.addSides(section.here(), statement.sides);
  sharedCodes.follow(section, form.role);

  if (terms.length === 0) {
    const offset = section.reserve(size);
    storeBits(section.buffer, offset, size, encode(form, fields));
    return;
  }

  const isa = instructionSet(assembly.dialect);
  const pending = new PendingInstruction(
    isa,
    statement,
    matched,
    terms,
    section.here(),
  );
  assembly.instructions.push(pending);
  sharedCodes.watch(section, pending);

  if (form.wider) section.addStretch(pending, true);
  else section.reserve(size);
}
