import type { SourceFile, Span } from "@linx/diagnostics";
import { EncodingTemplates } from "@linx/encoder";
import {
  type DialectName,
  defaultDialect,
  type InstructionSet,
  instructionSet,
} from "@linx/isa";
import type { Expression } from "@linx/parser";
import type { PendingNumber } from "../directives/leb128.ts";
import { Locations } from "../directives/locations.ts";
import type { RawRelocation } from "../directives/raw.ts";
import { wrap } from "../expressions/arithmetic.ts";
import {
  constantOf,
  Evaluator,
  type Result,
} from "../expressions/evaluator.ts";
import { SymbolTable } from "../expressions/symbol-table.ts";
import { bind, isLiteral, type Term } from "../expressions/terms.ts";
import type { Datum } from "../fixups/data.ts";
import { PendingTable } from "../fixups/instruction-table.ts";
import { SharedCodeWatch } from "../fixups/shared-codes.ts";
import { Frame, InputStack } from "../macros/input-stack.ts";
import { MacroTable } from "../macros/macro-table.ts";
import { ProblemList, Refusal } from "../problems.ts";
import type { Gap } from "../sections/padding.ts";
import type { Run, SectionBuilder } from "../sections/section-builder.ts";
import { SectionTable } from "../sections/section-table.ts";
import { IncludeCache } from "../sources/include-cache.ts";
import { SourceTable } from "../sources/source-table.ts";
import { AllowanceList } from "./allowances.ts";
import { Compressor } from "./compressor.ts";
import { Repeats } from "./line-cache.ts";
import { Listing } from "./listing.ts";
import type { AssembleOptions } from "./options.ts";

/** What reading a source builds up, for the passes that follow. */
export class Assembly {
  readonly problems = new ProblemList();
  readonly allowances = new AllowanceList(this.problems);
  readonly sections = new SectionTable();
  readonly symbols: SymbolTable;
  readonly options: AssembleOptions;
  readonly listing: Listing | undefined;
  readonly compressor: Compressor | undefined;
  /** Absent with `--compress`, where the block around a line decides its form. */
  readonly repeats: Repeats | undefined;
  readonly blanks = new EncodingTemplates();

  readonly sources: SourceTable;
  readonly includes: IncludeCache;
  readonly macros: MacroTable;
  readonly inputs = new InputStack();
  /** The text that the present statement is in. */
  frame: Frame;
  /** False once text has been skipped that may have defined something. */
  isWhole = true;

  /** Those that wait for a value or for their size. The rest are bytes already. */
  readonly instructions = new PendingTable();
  readonly data: Datum[] = [];
  readonly numbers: PendingNumber[] = [];
  readonly relocations: RawRelocation[] = [];
  readonly paddings: Gap[] = [];
  readonly sharedCodes = new SharedCodeWatch(this.instructions);

  /** From `.file`. */
  readonly fileNames: string[] = [];
  readonly locations = new Locations();
  dialect: DialectName;
  hasInstructions = false;
  /** Counts the answers of `constant` that depend on where it was asked. */
  symbolUses = 0;
  #isa: InstructionSet | undefined;

  constructor(source: SourceFile, options: AssembleOptions) {
    this.options = options;
    this.dialect = options.dialect ?? defaultDialect;
    this.symbols = new SymbolTable(options.symbols ?? new Map());
    this.listing = options.listing ? new Listing() : undefined;
    this.compressor = options.compress ? new Compressor() : undefined;
    this.repeats = options.compress
      ? undefined
      : new Repeats(source.text.length);

    this.sources = new SourceTable(source, options.include);
    this.includes = new IncludeCache(options.include);
    this.macros = new MacroTable(this.sources);
    this.frame = new Frame(this.sources.main);
  }

  get isa(): InstructionSet {
    if (this.#isa?.dialect.name !== this.dialect)
      this.#isa = instructionSet(this.dialect);
    return this.#isa;
  }

  get section(): SectionBuilder {
    return this.sections.current;
  }

  /** Makes way in the current section for the `size` bytes of a statement. Padding has no content. */
  begin(content: Run["content"] | undefined, size: number, span: Span): void {
    const { section } = this;
    const problem = this.sections.claim(section, size, span);
    if (problem) throw new Refusal(problem);

    if (content !== "code") this.sharedCodes.interrupt(section);
    if (content === "data") this.allowances.abandon();
    if (content === "data") this.compressor?.interrupt(section);
    if (content) section.expect(content, span);
    if (section.header.flags.execute) section.sourceMap.add(span);
  }

  bind(expression: Expression): Term {
    return bind(expression, this.symbols, this.section);
  }

  /** As far as the statements so far allow. */
  evaluate(term: Term): Result {
    return new Evaluator("reading").evaluate(term);
  }

  /** The value of an expression, if it is a number that is known by now. */
  readonly constant = (expression: Expression): bigint | undefined => {
    if (expression.kind === "number") return wrap(expression.value);
    if (expression.kind === "modified") return undefined;

    const term = this.bind(expression);
    if (!isLiteral(term)) this.symbolUses++;
    return constantOf(this.evaluate(term));
  };
}
