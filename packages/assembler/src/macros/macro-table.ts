import { getOrInsert, type Span } from "@linx/diagnostics";
import type { Name, VerbatimStatement } from "@linx/parser";
import type { Expansion, Origin } from "../sources/source.ts";
import type { SourceTable } from "../sources/source-table.ts";
import { Body } from "./body.ts";
import { CallGraph } from "./call-graph.ts";
import { bindArguments, refusal, type Signature } from "./macro.ts";
import { plainSyntax } from "./syntax.ts";

interface Macro extends Signature {
  readonly span: Span;
  /** The syntax at the call decides how the body is read. */
  readonly bodies: Map<boolean, Body>;
  readonly message: string;
}

/** The macros that are defined at present. Like mnemonics, their names ignore case. */
export class MacroTable {
  readonly #sources: SourceTable;
  readonly #macros = new Map<string, Macro>();
  readonly #graph = new CallGraph();
  /** The value of `\@`. */
  calls = 0;
  syntax = plainSyntax;
  #locals = 0;

  constructor(sources: SourceTable) {
    this.#sources = sources;
  }

  has(name: string): boolean {
    return this.#macros.size > 0 && this.#macros.has(name.toLowerCase());
  }

  names(): string[] {
    return Array.from(this.#macros.values(), ({ name }) => name.text);
  }

  define(signature: Signature, span: Span): void {
    const { name } = signature;
    const earlier = this.#macros.get(name.text.toLowerCase())?.name;
    if (earlier) {
      throw refusal(`the macro \`${name.text}\` is already defined`, name, {
        earlier,
        help: `\`.purgem ${name.text}\` removes it`,
      });
    }

    this.#graph.add(name.text.toLowerCase(), this.#sources.textOf(span));
    this.#macros.set(name.text.toLowerCase(), {
      ...signature,
      span,
      bodies: new Map(),
      message: `in this call of \`${name.text}\``,
    });
  }

  purge(name: Name): void {
    this.#find(name);
    this.#graph.remove(name.name.toLowerCase());
    this.#macros.delete(name.name.toLowerCase());
  }

  expand(call: VerbatimStatement): Expansion {
    const macro = this.#find(call.name);
    const certain = this.#graph.expansionsOf(call.name.name.toLowerCase());
    this.#sources.checkLimits(certain, 0, call);

    const body = getOrInsert(
      macro.bodies,
      this.syntax.isAlternate,
      (isAlternate) => {
        const names = [...macro.parameters.map((each) => each.name), "@"];
        return new Body(this.#sources, macro.span, names, isAlternate);
      },
    );
    const values = [
      ...bindArguments(macro, call, this.syntax),
      `${this.calls++}`,
    ];
    const span = { start: call.start, end: call.end };
    return this.instantiate(body, values, { span, message: macro.message });
  }

  /** Gives each `LOCAL` name of the body a label that no other expansion has. */
  instantiate(body: Body, values: string[], origin: Origin): Expansion {
    for (let left = body.localCount; left > 0; left--)
      values.push(`.LL${(++this.#locals).toString(16).padStart(4, "0")}`);
    return body.expand(values, origin);
  }

  #find(name: Name): Macro {
    const macro = this.#macros.get(name.name.toLowerCase());
    if (macro) return macro;

    throw refusal(`there is no macro \`${name.name}\``, name, {
      misspelt: { word: name.name, among: () => this.names() },
    });
  }
}
