/** One version of one source. Its diagnostics are found at once, and the rest when it is first asked for. */

import {
  type Assembled,
  type AssembleOptions,
  assemble,
  decodeFile,
} from "@linx/assembler";
import {
  type Diagnostic,
  expectsPreprocessor,
  hasErrors,
  type Location,
  type SourceFile,
} from "@linx/diagnostics";
import { defaultDialect, type InstructionSet, instructionSet } from "@linx/isa";
import {
  misplacedAllowances,
  type Policy,
  toDiagnostic,
} from "@linx/validator";
import { withoutCascadingErrors } from "./cascading-errors.ts";
import { Code, placeAt } from "./code.ts";
import { Draft } from "./draft.ts";
import { Producers } from "./producers.ts";
import { Words } from "./words.ts";

export type AnalysisOptions = Policy &
  Pick<AssembleOptions, "dialect" | "symbols" | "include">;

export class Analysis {
  readonly file: SourceFile;
  readonly isa: InstructionSet;
  readonly diagnostics: readonly Diagnostic[];
  /** Whether it has looked for another file, found or not. */
  hasIncludes = false;
  /** The other open sources, which may share global symbols with this one. */
  readonly others: () => readonly Analysis[];
  readonly #assembled: Assembled;
  readonly #draft: Draft | undefined;
  readonly #included = new Map<string, string | Uint8Array>();
  #words: Words | undefined;
  #code: Code | undefined;
  #producers: Producers | undefined;

  /** `earlier` is of another version of the source, with the same options. It only saves time. */
  constructor(
    file: SourceFile,
    options: AnalysisOptions = {},
    earlier?: Analysis,
    others: Analysis["others"] = () => [],
  ) {
    this.file = file;
    this.others = others;
    this.#assembled = assemble(file, {
      ...options,
      isDraft: true,
      include: (path, from) => {
        const found = options.include?.(path, from);
        this.hasIncludes = true;
        if (found) this.#included.set(found.name, found.contents);
        return found;
      },
    });

    const { object, diagnostics } = this.#assembled;
    this.#draft =
      object && new Draft(object, earlier ? earlier.#draft : undefined);
    this.isa = instructionSet(
      object?.dialect ?? options.dialect ?? defaultDialect,
    );
    this.diagnostics = [
      ...diagnostics.map((each) => forEditor(each, options)),
      ...this.#check(options),
    ];
  }

  get words(): Words {
    this.#words ??= new Words(
      this.isa,
      this.file,
      Array.from(this.#included, ([name, contents]) =>
        decodeFile({ name, contents }),
      ).filter(({ name, text }) => name !== this.file.name && isText(text)),
      this.#assembled.names(),
    );
    return this.#words;
  }

  /** Absent if the sections could not be laid out. */
  get code(): Code | undefined {
    this.#code ??= this.#draft && new Code(this.#draft, this.#assembled);
    return this.#code;
  }

  get producers(): Producers | undefined {
    this.#producers ??= this.code && new Producers(this.code);
    return this.#producers;
  }

  #check(policy: Policy): Diagnostic[] {
    const { diagnostics, isCutShort } = this.#assembled;
    if (!this.#draft || isCutShort) return [];

    const { image } = this.#draft;
    const placeOf = (address: number): Location =>
      placeAt(image, this.#assembled, address) ?? { file: this.file.name };

    const all = this.#draft.findings(policy);
    const hasBadStatements = hasErrors(diagnostics);
    const sound =
      hasBadStatements && all.length > 0
        ? withoutCascadingErrors(all, this.#draft, this.#assembled)
        : all;
    const misplaced = hasBadStatements ? [] : misplacedAllowances(image);
    return [
      ...misplaced.map((each) => toDiagnostic(each, "error", placeOf)),
      ...sound.map((each) => toDiagnostic(each, each.severity, placeOf)),
    ];
  }
}

/** Filters out the binary files of `.incbin`, which come through the same callback as `.include`. */
function isText(text: string): boolean {
  return !text.includes("\0");
}

function forEditor(diagnostic: Diagnostic, { strict }: Policy): Diagnostic {
  const { code, labels } = diagnostic;
  const file = labels[0]?.location.file ?? "";
  if (code !== "preprocessor" || !expectsPreprocessor(file))
    return strict ? { ...diagnostic, severity: "error" } : diagnostic;
  return {
    ...diagnostic,
    severity: "warning",
    message: "this file is not checked here, as it needs the C preprocessor",
    help: "check it with `linx check`",
  };
}
