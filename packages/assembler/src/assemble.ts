import type { Diagnostic, SourceFile, SourceLocation } from "@linx/diagnostics";
import type { ObjectFile, Section } from "@linx/elf";
import { Evaluator } from "./expressions/evaluator.ts";
import { RelocationList } from "./fixups/relocations.ts";
import { allocateNames } from "./names/allocate.ts";
import type { NameTable, NameUse } from "./names/name-table.ts";
import { inheritAttributes } from "./passes/attributes.ts";
import { diagnose } from "./passes/diagnose.ts";
import { addLineTable, addNameTable } from "./passes/line-table.ts";
import { allocateLocalCommons } from "./passes/local-commons.ts";
import { buildObject } from "./passes/object.ts";
import { pairLowParts } from "./passes/pairs.ts";
import { read } from "./passes/read.ts";
import { relax } from "./passes/relaxation.ts";
import type { SourceMap } from "./sections/source-map.ts";
import { Assembly } from "./state/assembly.ts";
import type { AssembleOptions } from "./state/options.ts";

export interface Assembled {
  /** Absent if there are errors, unless a draft was asked for. */
  readonly object?: ObjectFile;
  /** Whether a draft lacks text that could not be reached, as after an unclosed `.macro`. */
  readonly isCutShort?: boolean;
  /** The statement that made this byte of one of the object's sections. */
  locate(section: Section, offset: number): SourceLocation | undefined;
  /** The operands that are named values or aliases, and what each became. */
  names(): NameUse[];
  /** If it was asked for, and there are no errors. */
  readonly listing?: string;
  readonly diagnostics: Diagnostic[];
}

/** Assembles a source. Whether its blocks are legal is for the validator to say. */
export function assemble(
  source: SourceFile,
  options: AssembleOptions = {},
): Assembled {
  const assembly = new Assembly(source, options);

  // The later passes run in spite of errors, to find theirs too. But if text was skipped,
  // it may have defined the symbols that they would report as missing.
  const isWhole = read(assembly);
  if (!isWhole && !options.isDraft) return failure(assembly);
  const earlyDiagnostics = isWhole ? undefined : diagnose(assembly);

  allocateLocalCommons(assembly);
  if (
    !relax(assembly) ||
    !checkSizes(assembly) ||
    !checkInstructionOffsets(assembly)
  )
    return failure(assembly);
  addLineTable(assembly);

  const evaluator = new Evaluator("laid out");
  if (options.compress) checkCountedTargets(assembly, evaluator);
  const relocations = applyFixups(assembly, evaluator);
  const names = allocateNames(assembly, relocations);
  addNameTable(assembly, names, evaluator, relocations);
  // Pairing traces registers, which names lack after an error.
  if (assembly.problems.isEmpty || assembly.namedInstructions.length === 0)
    pairLowParts(assembly, relocations);
  inheritAttributes(assembly, evaluator);
  const object = buildObject(assembly, relocations, evaluator);
  if (!assembly.problems.isEmpty && !options.isDraft) return failure(assembly);

  const sourceMaps = assembly.sections.all().map((each) => each.sourceMap());
  return {
    object,
    ...queries(object, sourceMaps, names),
    listing: assembly.listing?.print((span) => names.resolve(span)),
    diagnostics: earlyDiagnostics ?? diagnose(assembly),
    isCutShort: !isWhole,
  };
}

/** Layout may have taken the sections past a limit. */
function checkSizes({ sections, problems }: Assembly): boolean {
  const problem = sections.excess();
  problems.add(problem);
  return !problem;
}

/** Reports only the first in each section, since mending it moves all that follow. */
function checkInstructionOffsets({ sections, problems }: Assembly): boolean {
  const misplaced = sections
    .all()
    .flatMap(
      (section) =>
        section
          .runs()
          .find(
            ({ content, start }) => content !== "data" && start % 2 !== 0,
          ) ?? [],
    );
  for (const { span } of misplaced) {
    problems.add({
      code: "section",
      message: "this instruction is at an odd offset",
      span,
      help: "put `.p2align 1` before it, and before its label",
    });
  }
  return misplaced.length === 0;
}

function checkCountedTargets(
  { instructions, problems }: Assembly,
  evaluator: Evaluator,
): void {
  for (let row = 0; row < instructions.length; row++) {
    const span = instructions.countedTarget(row, evaluator);
    if (!span) continue;
    problems.add({
      code: "expression",
      message: "this target counts bytes of code, which `--compress` changes",
      span,
      help: "put a label at the target",
    });
  }
}

function applyFixups(assembly: Assembly, evaluator: Evaluator): RelocationList {
  const { instructions, problems } = assembly;
  const relocations = new RelocationList(assembly.isa.dialect.relocations);

  for (const fixup of assembly.fixups)
    problems.add(fixup(evaluator, relocations));
  for (let row = 0; row < instructions.length; row++)
    problems.add(instructions.apply(row, evaluator, relocations));
  for (const fixup of assembly.rawRelocations)
    problems.add(fixup(evaluator, relocations));
  return relocations;
}

function failure(assembly: Assembly): Assembled {
  return {
    locate: () => undefined,
    names: () => [],
    diagnostics: diagnose(assembly),
  };
}

/** A function of its own, so that the closures do not keep the assembly. */
function queries(
  object: ObjectFile,
  sourceMaps: readonly SourceMap[],
  names: NameTable,
): Pick<Assembled, "locate" | "names"> {
  const bySection = new Map(
    object.sections.map((section, index) => [section, sourceMaps[index]]),
  );
  return {
    locate(section, offset) {
      const span = bySection.get(section)?.at(offset);
      return span && names.locate(span);
    },
    names: () => names.uses(),
  };
}
