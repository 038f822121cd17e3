/** The grammar of a script's commands. Where one token does not decide, a gate looks further. */
import type { SourceFile } from "@linx/diagnostics";
import { EOF, type IOrAlt, type IToken } from "chevrotain";
import { choice } from "../grammar/expression-grammar.ts";
import { quote } from "../problems.ts";
import { ExpressionGrammar } from "./expression-grammar.ts";
import { ScriptError, unexpected, unsupported } from "./problems.ts";
import type { Tokens } from "./tokens.ts";
import type {
  Assignment,
  BinaryOperator,
  Command,
  Entry,
  Expression,
  Memory,
  Output,
  Pattern,
  Region,
  ScriptWord,
  Sections,
  Selection,
} from "./tree.ts";

export class ScriptGrammar extends ExpressionGrammar {
  constructor(tokens: Tokens, validate: boolean) {
    super(tokens, validate);
    this.performSelfAnalysis();
  }

  /** Throws a `ScriptError` at the first thing that it cannot read. */
  read(source: SourceFile, input: IToken[]): Command[] {
    this.source = source;
    this.input = input;
    const commands = this.script();

    const [error] = this.errors;
    if (!error) return commands;

    const { token, message, name } = error;
    const expected =
      name === "NotAllInputParsedException" ? "a command" : message;
    const culprit = token.tokenType === EOF ? input.at(-1) : token;
    throw unexpected(
      token,
      expected,
      this.placeOf(culprit ?? token),
      this.tokens,
    );
  }

  private readonly script = this.RULE("script", (): Command[] => {
    return this.#list<Command>([
      { ALT: () => this.SUBRULE(this.entry) },
      { ALT: () => this.SUBRULE(this.memory) },
      { ALT: () => this.SUBRULE(this.sections) },
      // The script in the ISA's manual has its /DISCARD/ out here.
      { GATE: () => this.#seesDiscard(), ALT: () => this.SUBRULE(this.output) },
      { ALT: () => this.SUBRULE(this.assignment) },
    ]);
  });

  #seesDiscard(): boolean {
    return this.LA(1).image === "/" && this.LA(2).image === "DISCARD";
  }

  /** Any number of items, with semicolons anywhere between them. */
  #list<Item>(alternatives: IOrAlt<Item>[]): Item[] {
    const items: Item[] = [];
    this.MANY(() => {
      const item = this.OR<Item | undefined>({
        DEF: [{ ALT: () => void this.take(";") }, ...alternatives],
        ERR_MSG: "a command",
        IGNORE_AMBIGUITIES: true,
      });
      if (item) items.push(item);
    });
    return items;
  }

  private readonly entry = this.RULE("entry", (): Entry => {
    this.take("Entry");
    this.take("(");
    const symbol = this.wordOf(this.take("Word"));
    this.take(")");
    return { kind: "entry", symbol };
  });

  private readonly memory = this.RULE("memory", (): Memory => {
    this.take("Memory");
    this.take("{");
    const regions: Region[] = [];
    this.MANY(() => {
      regions.push(this.SUBRULE(this.region));
      this.OPTION(() => this.take(","));
    });
    this.take("}");
    return { kind: "memory", regions };
  });

  /** `RAM (rwx) : ORIGIN = 0x80000000, LENGTH = 256K` */
  private readonly region = this.RULE("region", (): Region => {
    const name = this.wordOf(this.take("Word"));
    let attributes = "";
    this.OPTION(() => {
      this.take("(");
      this.MANY(() => {
        const letters = this.SUBRULE(this.glued);
        attributes += this.ACTION(() => readAttributes(letters));
      });
      this.take(")");
    });
    this.take(":");

    const origin = this.SUBRULE(this.bound, { ARGS: [["ORIGIN", "org", "o"]] });
    this.OPTION1(() => this.take(","));
    const length = this.SUBRULE1(this.bound, {
      ARGS: [["LENGTH", "len", "l"]],
    });
    return { name, attributes, origin, length };
  });

  private readonly bound = this.RULE("bound", (names: string[]): Expression => {
    const token = this.OR(
      choice(
        "`ORIGIN` and then `LENGTH`",
        () => this.take("Property"),
        () => this.take("Name"),
      ),
    );
    this.ACTION(() => {
      if (names.includes(token.image)) return;
      throw unexpected(
        token,
        `\`${names[0]}\``,
        this.placeOf(token),
        this.tokens,
      );
    });
    this.take("=");
    return this.SUBRULE(this.expression);
  });

  private readonly sections = this.RULE("sections", (): Sections => {
    this.take("Sections");
    this.take("{");
    const commands = this.#list<Sections["commands"][number]>([
      { ALT: () => this.SUBRULE(this.entry) },
      {
        GATE: () => this.#seesAssignment(),
        ALT: () => this.SUBRULE(this.assignment),
      },
      { ALT: () => this.SUBRULE(this.output) },
    ]);
    this.take("}");
    return { kind: "sections", commands };
  });

  #seesAssignment(): boolean {
    return this.sees(1, "Provide") || this.sees(2, "Assign");
  }

  private readonly assignment = this.RULE("assignment", (): Assignment => {
    return this.OR(
      choice(
        "an assignment",
        () => {
          const assignment = this.SUBRULE(this.equation);
          this.take(";");
          return assignment;
        },
        () => {
          this.take("Provide");
          this.take("(");
          const assignment = this.SUBRULE1(this.equation);
          this.take(")");
          return { ...assignment, isProvided: true };
        },
      ),
    );
  });

  private readonly equation = this.RULE("equation", (): Assignment => {
    const target = this.wordOf(this.take("Word"));
    const { text: name, place } = target;
    this.ACTION(() => {
      if (this.sees(1, "(", "{")) throw unsupported(quote(name), place);
    });

    const sign = this.take("Assign");
    const right = this.SUBRULE(this.expression);
    const operator = sign.image.slice(0, -1) as BinaryOperator | "";
    const left: Expression = { kind: "symbol", name, place };
    const value: Expression = operator
      ? {
          kind: "binary",
          operator,
          operands: [left, right],
          place: this.placeOf(sign),
        }
      : right;
    return { kind: "assignment", target, value, isProvided: false };
  });

  /** `.bss 0x1000 (NOLOAD) : ALIGN(8) { ... } > RAM` */
  private readonly output = this.RULE("output", (): Output => {
    const name = this.SUBRULE(this.glued);
    const address = this.OPTION({
      GATE: () => !(this.sees(1, "(") && this.sees(2, "NoLoad")),
      DEF: () => this.SUBRULE(this.expression),
    });
    const isNoLoad = this.OPTION1(() => {
      this.take("(");
      this.take("NoLoad");
      return this.take(")");
    });
    this.take(":");
    const alignment = this.OPTION2(() => {
      this.take("Align");
      return this.SUBRULE(this.group);
    });

    this.take("{");
    const contents = this.#list<Assignment | Selection>([
      {
        GATE: () => this.#seesAssignment(),
        ALT: () => this.SUBRULE(this.assignment),
      },
      { ALT: () => this.SUBRULE(this.selection) },
      { ALT: () => this.SUBRULE(this.kept) },
    ]);
    this.take("}");

    const region = this.OPTION3(() => {
      this.take(">");
      return this.wordOf(this.take("Word"));
    });
    this.ACTION(() => this.#refuseSuffix());
    this.OPTION4(() => this.take(","));
    return {
      kind: "output",
      name,
      address,
      isNoLoad: isNoLoad !== undefined,
      alignment,
      contents,
      region,
    };
  });

  #refuseSuffix(): void {
    const place = this.placeOf(this.LA(1));
    if (this.sees(1, ":")) throw unsupported("a `:segment` of `PHDRS`", place);
    if (this.sees(1, "=")) throw unsupported("a `=fill` pattern", place);
  }

  private readonly kept = this.RULE("kept", (): Selection => {
    this.take("Keep");
    this.take("(");
    const selection = this.SUBRULE(this.selection);
    this.take(")");
    return { ...selection, isKept: true };
  });

  /** A file with no list gives all its sections. */
  private readonly selection = this.RULE("selection", (): Selection => {
    const file = this.SUBRULE(this.glued);
    this.ACTION(() => {
      if (this.sees(1, ":") && this.touchesNext())
        throw unsupported("an `archive:member` pattern", file.place);
    });

    const listed = this.OPTION(() => {
      const patterns: Pattern[] = [];
      this.take("(");
      this.MANY(() => {
        patterns.push(this.SUBRULE(this.pattern));
        this.OPTION1(() => this.take(","));
      });
      this.take(")");
      return patterns;
    });
    const patterns = listed ?? [{ glob: "*" }];
    return { kind: "selection", file, patterns, isKept: false };
  });

  private readonly pattern = this.RULE("pattern", (): Pattern => {
    return this.OR(
      choice<Pattern>(
        "a pattern",
        () => ({ glob: this.SUBRULE(this.glued).text }),
        () => {
          const { image } = this.take("Sort");
          this.take("(");
          const glob = this.SUBRULE1(this.glued).text;
          this.take(")");
          return {
            glob,
            order: image.endsWith("PRIORITY") ? "priority" : "name",
          };
        },
      ),
    );
  });
}

function readAttributes({ text, place }: ScriptWord): string {
  if (/^[rwxail!]+$/i.test(text)) return text.toLowerCase();

  const message = `the attributes of a region are letters of \`rwxail\` and \`!\`, not ${quote(text)}`;
  throw new ScriptError("script", message, place);
}
