import type { SourceFile, Span } from "@linx/diagnostics";
import { EncodingTemplates } from "@linx/encoder";
import {
  type DialectName,
  defaultDialect,
  type InstructionSet,
  instructionSet,
} from "@linx/isa";
import type { Expression } from "@linx/parser";
import { wrap } from "../expressions/arithmetic.ts";
import {
  constantOf,
  Evaluator,
  isProblem,
  type Result,
  undefinedIn,
} from "../expressions/evaluator.ts";
import { type SourceSymbol, SymbolTable } from "../expressions/symbols.ts";
import { bind, isLiteral, type Term } from "../expressions/terms.ts";
import { GapList } from "../fixups/gaps.ts";
import { InstructionFixups } from "../fixups/instructions.ts";
import type { Leb128Fragment } from "../fixups/leb128.ts";
import type { Fixup } from "../fixups/relocations.ts";
import { SharedOpcodeCheck } from "../fixups/shared-opcodes.ts";
import { Frame, InputStack } from "../macros/input-stack.ts";
import { MacroTable } from "../macros/macro-table.ts";
import { ProblemList, Refusal } from "../problems.ts";
import type { Run, SectionBuilder, SectionPlace } from "../sections/builder.ts";
import { SectionTable } from "../sections/table.ts";
import { IncludeCache } from "../sources/include-cache.ts";
import { SourceTable } from "../sources/source-table.ts";
import { AliasTable } from "./aliases.ts";
import { AllowanceList } from "./allowances.ts";
import { Compressor } from "./compressor.ts";
import { CachedLines } from "./line-cache.ts";
import { Listing } from "./listing.ts";
import { Locations } from "./locations.ts";
import type { NamedInstruction } from "./named-instructions.ts";
import type { AssembleOptions } from "./options.ts";

/** What reading a source builds up, for the passes that follow. */
export class Assembly {
  readonly problems = new ProblemList();
  readonly allowances = new AllowanceList(this.problems);
  /** The `v.*` instructions that break `runs-once`. */
  readonly misnamed: SectionPlace[] = [];
  readonly sections = new SectionTable();
  readonly symbols: SymbolTable;
  readonly aliases: AliasTable;
  readonly options: AssembleOptions;
  readonly listing: Listing | undefined;
  readonly compressor: Compressor | undefined;
  /** Absent with `--compress`, where the block around a line decides its form. */
  readonly cachedLines: CachedLines | undefined;
  readonly templates = new EncodingTemplates();

  readonly sources: SourceTable;
  readonly includes: IncludeCache;
  readonly macros: MacroTable;
  readonly inputs = new InputStack();
  /** The text that the present statement is in. */
  frame: Frame;
  /** False once text has been skipped that may have defined something. */
  isWhole = true;

  /** The fixups and fragments. Everything else is bytes already. */
  readonly instructions = new InstructionFixups();
  readonly fixups: Fixup[] = [];
  readonly lebFragments: Leb128Fragment[] = [];
  readonly gaps = new GapList();
  /** From `.reloc`. They follow an instruction's own relocation at the same offset. */
  readonly rawRelocations: Fixup[] = [];
  readonly namedInstructions: NamedInstruction[] = [];

  readonly sharedOpcodes = new SharedOpcodeCheck(this.instructions);

  /** The symbols that are assigned an address, with its expression. */
  readonly equated = new Map<SourceSymbol, Term>();

  /** From `.file`. */
  readonly fileNames: string[] = [];
  readonly locations = new Locations();
  dialect: DialectName;
  hasInstructions = false;
  /** How often `constant` has read a symbol. A line that does so cannot be cached. */
  symbolUses = 0;
  #isa: InstructionSet | undefined;

  constructor(source: SourceFile, options: AssembleOptions) {
    this.options = options;
    this.dialect = options.dialect ?? defaultDialect;
    this.symbols = new SymbolTable(options.symbols ?? new Map());
    this.aliases = new AliasTable(this.sections, this.symbols);
    this.listing = options.listing ? new Listing() : undefined;
    this.compressor = options.compress ? new Compressor() : undefined;
    this.cachedLines = options.compress
      ? undefined
      : new CachedLines(source.text.length);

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

  /** Call it before a statement adds `size` bytes to the current section. Padding has no `content`. */
  begin(content: Run["content"] | undefined, size: number, span: Span): void {
    const { section } = this;
    const problem = this.sections.charge(section, size, span);
    if (problem) throw new Refusal(problem);

    if (content !== "code") this.sharedOpcodes.interrupt(section);
    if (content === "data") this.allowances.abandon();
    if (content === "data") this.compressor?.interrupt(section);
    if (content) section.expect(content, span);
    section.noteSource(span);
  }

  bind(expression: Expression): Term {
    return bind(expression, this.symbols, this.section);
  }

  /** Evaluates a term with the definitions that have been read so far. */
  evaluate(term: Term): Result {
    return new Evaluator("reading").evaluate(term);
  }

  /** The value of a term that cannot wait for later lines. `what` names it in the refusal. */
  require(term: Term, what: string): bigint {
    const result = this.evaluate(term);
    const value = constantOf(result);
    if (value !== undefined) return value;
    if (isProblem(result) && isLiteral(term)) throw new Refusal(result);

    const asLaidOut = new Evaluator("laid out").evaluate(term);
    const undefinedSymbol = undefinedIn(asLaidOut);
    let cause = isProblem(asLaidOut) ? asLaidOut.message : "this is an address";
    if (undefinedSymbol) cause = `\`${undefinedSymbol}\` is not defined yet`;
    if (constantOf(asLaidOut) !== undefined)
      cause =
        "this distance spans an instruction that may grow, or a size that depends on later lines";

    const message = `${what} must be a constant that is known by this line: ${cause}`;
    throw new Refusal({
      code: "expression",
      message,
      span: term,
      undefinedSymbol,
    });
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
