import type { Diagnostic, SourceFile, Span } from "@linx/diagnostics";
import type { ObjectFile, Section } from "@linx/elf";
import { type DialectName, defaultDialect } from "@linx/isa";
import { Assembly } from "./assembly.ts";
import { finishDatum } from "./data.ts";
import { Evaluator } from "./evaluator.ts";
import { allocateLocalCommons } from "./local-commons.ts";
import { buildObject } from "./object.ts";
import { Output } from "./output.ts";
import { nowhere } from "./problems.ts";
import { read } from "./read.ts";
import { relax } from "./relaxation.ts";
import { offsetOf } from "./section-builder.ts";
import { excess } from "./section-table.ts";
import type { SpanFinder } from "./source-map.ts";

export interface AssembleOptions {
  /** For a source with no `.dialect` line. */
  readonly dialect?: DialectName;
  /** Assigned before the first line, as by `--defsym`. */
  readonly symbols?: ReadonlyMap<string, bigint>;
}

export interface Assembled {
  /** Absent if there are errors. */
  readonly object?: ObjectFile;
  /** The statement that made this byte of one of the object's code sections. */
  spanAt(section: Section, offset: number): Span | undefined;
  readonly diagnostics: Diagnostic[];
}

/** Assembles a source. Whether its blocks are legal is for the validator to say. */
export function assemble(
  source: SourceFile,
  options: AssembleOptions = {},
): Assembled {
  const assembly = new Assembly(
    options.dialect ?? defaultDialect,
    options.symbols ?? new Map(),
  );

  // The later passes run in spite of errors, to find theirs too. But text that
  // was skipped may have defined what they would report as missing.
  const isWhole = read(source.text, assembly);
  if (!isWhole) return failure(assembly, source);

  allocateLocalCommons(assembly);
  relax(assembly);
  if (!checkSizes(assembly)) return failure(assembly, source);
  checkInstructionOffsets(assembly);

  const evaluator = new Evaluator("laid out");
  const output = fillIn(assembly, evaluator);
  const object = buildObject(assembly, output, evaluator);
  if (!assembly.problems.isEmpty) return failure(assembly, source);

  return success(
    object,
    assembly.sections.all().map((each) => assembly.sourceMap.finder(each)),
    assembly.problems.toDiagnostics(source),
  );
}

/** Growth and the padding that it shifts may have passed the limit. */
function checkSizes({ sections, problems }: Assembly): boolean {
  const found = sections
    .all()
    .map((each) => excess(each, each.size, each.declaration ?? nowhere));
  for (const problem of found) problems.add(problem);
  return found.every((problem) => !problem);
}

/** Instructions have even lengths, so the first after data tells for the rest. */
function checkInstructionOffsets({ sections, problems }: Assembly): void {
  for (const { content, place, span } of sections
    .all()
    .flatMap(({ runs }) => runs)) {
    if (content === "data" || offsetOf(place) % 2 === 0) continue;
    const message = "this instruction is at an odd offset";
    problems.add({
      code: "section",
      message,
      span,
      help: "put `.p2align 1` before it",
    });
  }
}

/** Writes all that had to wait for the layout. */
function fillIn(
  { paddings, data, instructions, problems }: Assembly,
  evaluator: Evaluator,
): Output {
  const output = new Output();
  for (const padding of paddings)
    padding.write(output.bytesOf(padding.place.section));
  for (const datum of data) problems.add(finishDatum(datum, evaluator, output));
  for (const instruction of instructions)
    problems.add(instruction.finish(evaluator, output));
  return output;
}

function failure({ problems }: Assembly, source: SourceFile): Assembled {
  return {
    spanAt: () => undefined,
    diagnostics: problems.toDiagnostics(source),
  };
}

function success(
  object: ObjectFile,
  finders: readonly SpanFinder[],
  diagnostics: Diagnostic[],
): Assembled {
  const bySection = new Map(
    object.sections.map((section, index) => [section, finders[index]]),
  );
  return {
    object,
    spanAt: (section, offset) => bySection.get(section)?.(offset),
    diagnostics,
  };
}
