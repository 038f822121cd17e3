/**
 * The path of one instruction: expand a pseudo-instruction or one-line header, match each result
 * to a form, and emit it. If all its operands are known it becomes bytes at once, and else a fixup.
 */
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
  resultFileOf,
  runsOnce,
  sideBytes,
  storeBits,
} from "@linx/isa";
import type { CachedStatement, InstructionStatement } from "@linx/parser";
import type { Term } from "./expressions/terms.ts";
import type { Operands } from "./fixups/instructions.ts";
import { Refusal } from "./problems.ts";
import type { Assembly } from "./state/assembly.ts";
import {
  type EncodedLine,
  type FixupLine,
  targetOf,
} from "./state/line-cache.ts";

interface Matched {
  readonly statement: ExpandedInstruction;
  readonly matched: Match;
  /** One for each fixup, if there are any. */
  readonly terms: readonly Term[] | undefined;
  /** Whether it is written `v.*`, and does not work in every lane. */
  readonly isMisnamed: boolean;
}

export function readInstruction(
  written: InstructionStatement,
  assembly: Assembly,
): void {
  const { isa, constant, symbolUses } = assembly;
  const statement = assembly.aliases.substitute(written);
  admitInstruction(statement, assembly);

  const expansion = expand(
    isa,
    statement,
    constant,
    !assembly.section.isInBlock,
  );
  if (!expansion.ok) throw new Refusal(expansion);

  if (expansion.instructions[0] !== statement) {
    // All are matched before any is placed, so `.` is the start of the statement.
    const all = expansion.instructions.map((each) => matchOne(each, assembly));
    for (const found of all) emit(found, assembly);
    return;
  }

  const found = matchOne(statement, assembly);
  const template = emit(found, assembly);

  const { matched, terms, isMisnamed } = found;
  if (statement !== written || matched.names.length > 0) return;
  if (isMisnamed || assembly.symbolUses !== symbolUses) return;

  const { cachedLines, frame } = assembly;
  if (template && terms)
    cachedLines?.addWithFixup(frame.source, statement, template, terms);
  else cachedLines?.addEncoded(frame.source, statement, matched, isa, constant);
}

/** Emits a hit of the line cache. */
export function readCachedInstruction(
  statement: CachedStatement,
  line: EncodedLine | FixupLine,
  assembly: Assembly,
): void {
  admitInstruction(statement, assembly);
  if (line.kind === "encoded") {
    begin(line.form, statement, assembly);
    emitBits(line.form, statement, assembly);
  } else {
    const terms = [targetOf(line, statement, assembly.symbols)];
    begin(line.template.form, statement, assembly);
    emitFixup(line.template, { terms }, assembly);
  }
}

/** The first step for every instruction. It attaches a waiting `.allow`, and refuses a `nobits` section. */
export function admitInstruction(span: Span, assembly: Assembly): void {
  const { section } = assembly;
  assembly.hasInstructions = true;
  assembly.allowances.attach(section);
  if (section.hasBytes) return;

  const message = `\`${section.header.name}\` takes no room in the file, so it cannot hold instructions`;
  throw new Refusal({ code: "section", message, span });
}

function matchOne(written: ExpandedInstruction, assembly: Assembly): Matched {
  const { isa, compressor, constant, section } = assembly;
  const found = match(isa, written, constant);
  if (!found.ok) throw new Refusal(withOwnNames(found, assembly));

  const shortened =
    compressor?.admits(found, section) &&
    found.names.length === 0 &&
    shorten(isa, { statement: written, matched: found }, constant);
  const statement = shortened ? shortened.statement : written;
  const matched = shortened ? shortened.matched : found;

  // Whether a named value varies by lane is known only when it has its queue.
  const isMisnamed =
    matched.names.length === 0 &&
    classOf(matched.form) === "lane" &&
    runsOnce(instructionOf(matched));
  const { fixups } = matched;
  for (const { expression } of fixups)
    assembly.aliases.takeAsSymbol(expression);
  const terms =
    fixups.length > 0
      ? fixups.map(({ expression }) => assembly.bind(expression))
      : undefined;
  return { statement, matched, terms, isMisnamed };
}

/** An unknown instruction may be a misspelt macro, and an unknown register a misspelt alias. */
function withOwnNames(
  mismatch: Mismatch,
  { macros, aliases }: Assembly,
): Mismatch {
  const { code, misspelt } = mismatch;
  if (!misspelt) return mismatch;

  const among = (): string[] => {
    const own =
      code === "instruction"
        ? macros.names()
        : aliases
            .names()
            .map((name) => misspelt.word.replace(/^[^.]*/, () => name));
    return [
      ...own.filter((word) => word !== misspelt.word),
      ...misspelt.among(),
    ];
  };
  return { ...mismatch, misspelt: { ...misspelt, among } };
}

/** Gives the template of an instruction that has fixups. */
function emit(
  { statement, matched, terms, isMisnamed }: Matched,
  assembly: Assembly,
): EncodingTemplate | undefined {
  const { isa, section, templates } = assembly;
  begin(matched.form, statement, assembly);
  if (isMisnamed) assembly.misnamed.push(section.here());
  const { sides, check, isOfPseudo } = statement;
  if (sides) {
    section.noteSource(sides.inputs, sideBytes.inputs);
    section.noteSource(sides.output, sideBytes.output);
  }

  const { form, names: operands } = matched;
  if (operands.length > 0) {
    const resultFile = resultFileOf(instructionOf(matched));
    const place = section.here();
    assembly.namedInstructions.push({ place, form, operands, resultFile });
  }

  if (!terms) {
    emitBits(matched.form, matched, assembly);
    return undefined;
  }

  const template = templates.of(isa, statement, matched);
  emitFixup(template, { terms, check, isOfPseudo }, assembly);
  return template;
}

function emitFixup(
  template: EncodingTemplate,
  operands: Operands,
  { section, instructions, sharedOpcodes }: Assembly,
): void {
  sharedOpcodes.watch(section, instructions.add(section, template, operands));
}

function begin({ layout, role }: Form, span: Span, assembly: Assembly): void {
  assembly.begin("code", layout.size, span);
  const { section } = assembly;
  assembly.sharedOpcodes.follow(section, role);

  if (role.kind === "header") section.isInBlock = true;
  else if (role.kind === "stop" || role.kind === "template")
    section.isInBlock = false;
}

function emitBits({ layout }: Form, bits: Bits, { section }: Assembly): void {
  const offset = section.reserve(layout.size);
  storeBits(section.buffer, offset, layout.size, bits);
}
