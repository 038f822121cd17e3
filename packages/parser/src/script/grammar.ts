/** The grammar of a script's commands. Where one token does not decide, a gate looks further. */
import type { SourceFile } from "@linx/diagnostics";
import { EOF, type IToken } from "chevrotain";
import { choice } from "../grammar/expression-grammar.ts";
import { quote } from "../problems.ts";
import { ScriptError, unexpected, unsupported } from "./problems.ts";
import { SectionGrammar } from "./section-grammar.ts";
import type { Tokens } from "./tokens.ts";
import type {
  Command,
  Directive,
  Expression,
  Memory,
  ProgramHeaders,
  Region,
  ScriptWord,
  Sections,
  Segment,
} from "./tree.ts";

export class ScriptGrammar extends SectionGrammar {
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
    return this.list<Command>([
      { ALT: () => this.SUBRULE(this.directive) },
      { ALT: () => this.SUBRULE(this.assertion) },
      { ALT: () => this.SUBRULE(this.programHeaders) },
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

  private readonly directive = this.RULE("directive", (): Directive => {
    const name = this.take("Directive").image as Directive["name"];
    const words: ScriptWord[] = [];
    this.take("(");
    this.AT_LEAST_ONE({
      DEF: () => {
        words.push(this.SUBRULE(this.fileName));
        this.OPTION(() => this.take(","));
      },
      ERR_MSG: "a name",
    });
    this.take(")");
    return { kind: "directive", name, words };
  });

  private readonly programHeaders = this.RULE("phdrs", (): ProgramHeaders => {
    const segments: Segment[] = [];
    this.take("Phdrs");
    this.take("{");
    this.MANY(() => segments.push(this.SUBRULE(this.segment)));
    this.take("}");
    return { kind: "segments", segments };
  });

  private readonly segment = this.RULE("segment", (): Segment => {
    const name = this.wordOf(this.take("Word"));
    const { text: type, place } = this.SUBRULE(this.glued);
    let hasHeaders = false;
    let flags: Expression | undefined;
    this.MANY(() =>
      this.OR({
        DEF: [
          {
            GATE: () => this.LA(1).image === "FLAGS",
            ALT: () => {
              this.CONSUME1(this.tokens.Name);
              flags = this.SUBRULE(this.argument);
            },
          },
          {
            GATE: () => this.LA(1).image === "FILEHDR",
            ALT: () => {
              this.CONSUME2(this.tokens.Name);
              hasHeaders = true;
            },
          },
          { ALT: () => this.take("Phdrs") },
        ],
        ERR_MSG: "`FLAGS`, `FILEHDR`, `PHDRS` or `;`",
        IGNORE_AMBIGUITIES: true,
      }),
    );
    this.ACTION(() => {
      if (!segmentTypes.test(type))
        throw unsupported(`the segment type ${quote(type)}`, place);
      if (this.sees(1, "At"))
        throw unsupported("`AT` on a segment", this.placeOf(this.LA(1)));
    });
    this.take(";");
    return { name, type, hasHeaders, flags };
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
    const commands = this.list<Command>([
      { ALT: () => this.SUBRULE(this.directive) },
      { ALT: () => this.SUBRULE(this.assertion) },
      {
        GATE: () => this.seesAssignment(),
        ALT: () => this.SUBRULE(this.assignment),
      },
      { ALT: () => this.SUBRULE(this.output) },
    ]);
    this.take("}");
    return { kind: "sections", commands };
  });
}

const segmentTypes =
  /^PT_(?:LOAD|NOTE|NULL|PHDR|TLS|DYNAMIC|GNU_(?:STACK|RELRO|EH_FRAME))$/;

function readAttributes({ text, place }: ScriptWord): string {
  if (/^[rwxail!]+$/i.test(text)) return text.toLowerCase();

  const message = `the attributes of a region are letters of \`rwxail\` and \`!\`, not ${quote(text)}`;
  throw new ScriptError("script", message, place);
}
