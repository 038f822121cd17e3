/** The grammar of an output section, and of the statements that may stand in one. */
import type { IOrAlt } from "chevrotain";
import { choice } from "../grammar/expression-grammar.ts";
import { quote } from "../problems.ts";
import { ExpressionGrammar, readNumber } from "./expression-grammar.ts";
import { ScriptError, unexpected, unsupported } from "./problems.ts";
import type {
  Assertion,
  Assignment,
  BinaryOperator,
  Datum,
  Expression,
  Order,
  Output,
  Pattern,
  ScriptWord,
  Selection,
} from "./tree.ts";

const datumSizes: Readonly<Record<string, number>> = {
  BYTE: 1,
  SHORT: 2,
  LONG: 4,
};

const orders: Readonly<Record<string, Order>> = {
  SORT: "name",
  SORT_BY_NAME: "name",
  SORT_BY_ALIGNMENT: "alignment",
  SORT_BY_INIT_PRIORITY: "priority",
};

/** They read like the names of files, and add nothing to an ELF file. */
const placeholders = ["CONSTRUCTORS", "LINKER_VERSION"];

/** Enough for two sorts and an `EXCLUDE_FILE`. */
const maxNesting = 3;

export abstract class SectionGrammar extends ExpressionGrammar {
  /** Any number of items, with semicolons anywhere between them. */
  protected list<Item>(alternatives: IOrAlt<Item | undefined>[]): Item[] {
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

  protected seesAssignment(): boolean {
    return this.sees(1, "Provide") || this.sees(2, "Assign");
  }

  protected readonly assignment = this.RULE("assignment", (): Assignment => {
    return this.OR(
      choice(
        "an assignment",
        () => {
          const assignment = this.SUBRULE(this.equation);
          this.take(";");
          return assignment;
        },
        () => {
          const { image } = this.take("Provide");
          this.take("(");
          const assignment = this.SUBRULE1(this.equation);
          this.take(")");
          return {
            ...assignment,
            isProvided: image.startsWith("PROVIDE"),
            isHidden: image.endsWith("HIDDEN"),
          };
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
    return {
      kind: "assignment",
      target,
      value,
      isProvided: false,
      isHidden: false,
    };
  });

  protected readonly assertion = this.RULE("assertion", (): Assertion => {
    this.take("Assert");
    this.take("(");
    const condition = this.SUBRULE(this.expression);
    this.take(",");
    const message = this.wordOf(this.take("Word"));
    this.take(")");
    return { kind: "assertion", condition, message };
  });

  /** `.data 0x1000 (NOLOAD) : AT(0x100) ALIGN(8) { ... } > RAM AT> ROM :data =0` */
  protected readonly output = this.RULE("output", (): Output => {
    const name = this.SUBRULE(this.glued);
    const address = this.OPTION({
      GATE: () => !(this.sees(1, "(") && this.sees(2, "SectionType")),
      DEF: () => this.SUBRULE(this.expression),
    });
    const type = this.OPTION1(() => {
      this.take("(");
      const { image } = this.take("SectionType");
      this.take(")");
      return image as Output["type"];
    });
    this.take(":");
    const loadAddress = this.OPTION2(() => {
      this.take("At");
      return this.SUBRULE(this.argument);
    });
    const alignment = this.OPTION3({
      GATE: () => this.LA(1).image === "ALIGN",
      DEF: () => {
        this.take("Function");
        return this.SUBRULE1(this.argument);
      },
    });
    const constraint = this.OPTION4(
      () => this.take("Constraint").image as Output["constraint"],
    );

    const contents = this.SUBRULE(this.contents);
    const homes = this.SUBRULE(this.homes);
    this.OPTION5(() => this.SUBRULE(this.fill));
    this.OPTION6(() => this.take(","));
    this.ACTION(() => {
      if (!loadAddress || !homes.loadRegion) return;
      const message = `${quote(name.text)} has both a load address and a load region`;
      throw new ScriptError("script", message, homes.loadRegion.place);
    });
    return {
      kind: "output",
      name,
      address,
      type,
      loadAddress,
      alignment,
      constraint,
      contents,
      ...homes,
    };
  });

  private readonly contents = this.RULE("contents", (): Output["contents"] => {
    this.take("{");
    const items = this.list<Output["contents"][number]>([
      {
        GATE: () => this.seesAssignment(),
        ALT: () => this.SUBRULE(this.assignment),
      },
      { ALT: () => this.SUBRULE(this.assertion) },
      { ALT: () => this.SUBRULE(this.datum) },
      { ALT: () => this.SUBRULE(this.selection) },
      { ALT: () => this.SUBRULE(this.kept) },
    ]);
    this.take("}");
    return this.ACTION(() =>
      items.filter(
        (item) => !("file" in item && placeholders.includes(item.file.text)),
      ),
    );
  });

  /** `> RAM AT> ROM :data` */
  private readonly homes = this.RULE("homes", () => {
    const region = this.OPTION(() => this.SUBRULE(this.regionName));
    const loadRegion = this.OPTION1(() => {
      this.take("At");
      return this.SUBRULE1(this.regionName);
    });
    const segments: ScriptWord[] = [];
    this.MANY(() => {
      this.take(":");
      segments.push(this.wordOf(this.take("Word")));
    });
    return { region, loadRegion, segments };
  });

  private readonly regionName = this.RULE("regionName", (): ScriptWord => {
    this.take(">");
    return this.wordOf(this.take("Word"));
  });

  /** Gaps hold zeros, which end a block. */
  private readonly fill = this.RULE("fill", (): void => {
    const sign = this.take("=");
    const { text, place } = this.wordOf(this.take("Word"));
    this.ACTION(() => {
      if (readNumber(text, place) !== 0n)
        throw unsupported("a `=fill` other than 0", this.placeOf(sign));
    });
  });

  private readonly datum = this.RULE("datum", (): Datum => {
    const size = datumSizes[this.take("Datum").image] ?? 8;
    return { kind: "datum", size, value: this.SUBRULE(this.argument) };
  });

  private readonly kept = this.RULE("kept", (): Selection => {
    this.take("Keep");
    this.take("(");
    const selection = this.SUBRULE(this.selection);
    this.take(")");
    return { ...selection, isKept: true };
  });

  /** A file with no list gives all its sections. */
  private readonly selection = this.RULE("selection", (): Selection => {
    const files = this.SUBRULE(this.pattern, { ARGS: [0] });
    const listed = this.OPTION(() => {
      const patterns: Pattern[] = [];
      this.take("(");
      this.MANY(() => {
        patterns.push(this.SUBRULE1(this.pattern, { ARGS: [0] }));
        this.OPTION1(() => this.take(","));
      });
      this.take(")");
      return patterns;
    });

    return this.ACTION(() => {
      const { glob: text, place, orders, excluded } = files;
      if (orders.some((order) => order !== "name"))
        throw new ScriptError("script", "files are sorted only by name", place);

      const patterns = listed ?? [
        { glob: "*", place, orders: [], excluded: [] },
      ];
      return {
        kind: "selection",
        file: { text, place },
        sortsFiles: orders.length > 0,
        excluded,
        patterns,
        isKept: false,
      };
    });
  });

  /** Of files or of sections: `SORT(EXCLUDE_FILE(a.o b.o) .text.*)` */
  private readonly pattern = this.RULE("pattern", (depth: number): Pattern => {
    this.ACTION(() => {
      if (depth <= maxNesting) return;
      const token = this.LA(0);
      throw unexpected(token, "a pattern", this.placeOf(token), this.tokens);
    });
    const ARGS: [number] = [depth + 1];
    return this.OR(
      choice<Pattern>(
        "a pattern",
        () => {
          const { text: glob, place } = this.SUBRULE(this.fileName);
          return { glob, place, orders: [], excluded: [] };
        },
        () => {
          const order = orders[this.take("Sort").image] ?? [];
          this.take("(");
          const inner = this.SUBRULE(this.pattern, { ARGS });
          this.take(")");
          return { ...inner, orders: [order, inner.orders].flat() };
        },
        () => {
          const files = this.SUBRULE(this.exclusion);
          const inner = this.SUBRULE1(this.pattern, { ARGS });
          return { ...inner, excluded: [files, inner.excluded].flat() };
        },
      ),
    );
  });

  private readonly exclusion = this.RULE("exclusion", (): string[] => {
    const files: string[] = [];
    this.take("Exclude");
    this.take("(");
    this.MANY(() => files.push(this.SUBRULE(this.fileName).text));
    this.take(")");
    return files;
  });

  /** `a.o`, `libc.a:a.o` or `libc.a:` */
  protected readonly fileName = this.RULE("fileName", (): ScriptWord => {
    let { text, place } = this.SUBRULE(this.glued);
    const GATE = (): boolean => this.touchesNext();
    this.OPTION({
      GATE,
      DEF: () => {
        text += this.take(":").image;
        text +=
          this.OPTION1({ GATE, DEF: () => this.SUBRULE1(this.glued).text }) ??
          "";
      },
    });
    return { text, place };
  });
}
