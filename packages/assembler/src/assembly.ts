import type { Span } from "@linx/diagnostics";
import type { DialectName } from "@linx/isa";
import type { Expression } from "@linx/parser";
import type { Datum } from "./data.ts";
import { constantOf, Evaluator, type Result } from "./evaluator.ts";
import type { Padding } from "./padding.ts";
import type { PendingInstruction } from "./pending-instruction.ts";
import { ProblemList, Refusal } from "./problems.ts";
import type { Run, SectionBuilder } from "./section-builder.ts";
import { SectionTable } from "./section-table.ts";
import { SharedCodeWatch } from "./shared-codes.ts";
import { SourceMap } from "./source-map.ts";
import { SymbolTable } from "./symbol-table.ts";
import { bind, type Term } from "./terms.ts";

/** What reading a source builds up, for the passes that follow. */
export class Assembly {
  readonly problems = new ProblemList();
  readonly sections = new SectionTable();
  readonly sharedCodes = new SharedCodeWatch();
  readonly sourceMap = new SourceMap();
  readonly symbols: SymbolTable;

  /** Those that wait for a value or for their size. The rest are bytes already. */
  readonly instructions: PendingInstruction[] = [];
  readonly data: Datum[] = [];
  readonly paddings: Padding[] = [];

  /** From `.file`. */
  readonly fileNames: string[] = [];
  dialect: DialectName;
  hasInstructions = false;

  constructor(dialect: DialectName, symbols: ReadonlyMap<string, bigint>) {
    this.dialect = dialect;
    this.symbols = new SymbolTable(symbols);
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
    if (content) section.expect(content, span);
    if (section.header.flags.execute) this.sourceMap.add(section.here(), span);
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
    return constantOf(this.evaluate(this.bind(expression)));
  };
}
