import type { Span } from "@linx/diagnostics";
import type { Name, VerbatimStatement } from "@linx/parser";
import type { Expansion } from "../sources/source.ts";
import type { SourceTable } from "../sources/source-table.ts";
import { Body } from "./body.ts";
import { bindArguments, refusal, type Signature } from "./macro.ts";

interface Macro extends Signature {
  readonly body: Body;
  readonly message: string;
}

/** The macros that are defined at present. Like mnemonics, their names ignore case. */
export class MacroTable {
  readonly #sources: SourceTable;
  readonly #macros = new Map<string, Macro>();
  /** The value of `\@`. */
  calls = 0;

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
    const { name, parameters } = signature;
    const earlier = this.#macros.get(name.text.toLowerCase())?.name;
    if (earlier) {
      throw refusal(`the macro \`${name.text}\` is already defined`, name, {
        earlier,
        help: `\`.purgem ${name.text}\` removes it`,
      });
    }

    const names = [...parameters.map((each) => each.name), "@"];
    this.#macros.set(name.text.toLowerCase(), {
      ...signature,
      body: new Body(this.#sources, span, names),
      message: `in this call of \`${name.text}\``,
    });
  }

  purge(name: Name): void {
    this.#find(name);
    this.#macros.delete(name.name.toLowerCase());
  }

  expand(call: VerbatimStatement): Expansion {
    const macro = this.#find(call.name);
    const values = [...bindArguments(macro, call), `${this.calls++}`];
    const span = { start: call.start, end: call.end };
    return macro.body.expand(values, { span, message: macro.message });
  }

  #find(name: Name): Macro {
    const macro = this.#macros.get(name.name.toLowerCase());
    if (macro) return macro;

    throw refusal(`there is no macro \`${name.name}\``, name, {
      misspelt: { word: name.name, among: () => this.names() },
    });
  }
}
