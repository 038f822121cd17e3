/**
 * GNU directives that are not supported yet. One that opens a body is refused
 * once: its body and, for a macro, its uses are passed over in silence.
 */
import type { Name, Statement } from "@linx/parser";
import type { Problem } from "./problems.ts";

interface Construct {
  readonly opens: RegExp;
  readonly closer: string;
}

const constructs: readonly Construct[] = [
  { opens: /^\.macro$/, closer: ".endm" },
  { opens: /^\.(?:rept|irpc?)$/, closer: ".endr" },
  {
    opens: /^\.if(?:n?def|notdef|n?[bc]|eqs?|nes?|[gl][et])?$/,
    closer: ".endif",
  },
];

const others = new Set(
  `.altmacro .noaltmacro .exitm .purgem .endm .endr .else .elseif .endif
  .include .incbin .loc .org .subsection .uleb128 .sleb128 .octa .eqv .weakref
  .symver .reloc .err .error .warning .print .end .balignw .balignl .p2alignw
  .p2alignl`.split(/\s+/),
);

export class UnsupportedFilter {
  readonly #text: string;
  readonly #report: (problem: Problem) => void;
  readonly #macros = new Set<string>();
  #body: { readonly construct: Construct; depth: number } | undefined;

  /** Whether something was passed over that might have defined a symbol. */
  hasSkipped = false;

  constructor(text: string, report: (problem: Problem) => void) {
    this.#text = text;
    this.#report = report;
  }

  /** Whether the statement is dealt with here, and must not be assembled. */
  absorbs(statement: Statement): boolean {
    if (statement.kind === "instruction" && !this.hasSkipped) return false;

    const head = headOf(statement);
    const name = head?.name.toLowerCase() ?? "";
    if (this.#body) {
      if (this.#body.construct.opens.test(name)) this.#body.depth++;
      if (name === this.#body.construct.closer && --this.#body.depth === 0)
        this.#body = undefined;
      return true;
    }
    return (
      head !== undefined &&
      (this.#macros.has(name) || this.#refuses(head, name))
    );
  }

  #refuses(head: Name, name: string): boolean {
    const construct = constructs.find(({ opens }) => opens.test(name));
    if (!construct && !others.has(name) && !name.startsWith(".cfi_"))
      return false;

    if (construct) this.#body = { construct, depth: 1 };
    if (construct || name === ".include") this.hasSkipped = true;
    if (name === ".macro") this.#macros.add(this.#wordAfter(head));

    const message = `\`${name}\` is not supported yet`;
    this.#report({ code: "unsupported", message, span: head });
    return true;
  }

  /** From the text, as a macro's parameters are not in the grammar. */
  #wordAfter({ end }: Name): string {
    const word = /[ \t]*([\w.$]*)/y;
    word.lastIndex = end;
    return word.exec(this.#text)?.[1]?.toLowerCase() ?? "";
  }
}

function headOf(statement: Statement): Name | undefined {
  if (statement.kind === "instruction") return statement.mnemonic;
  const { kind } = statement;
  return kind === "directive" || kind === "malformed"
    ? statement.name
    : undefined;
}
