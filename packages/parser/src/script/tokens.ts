/**
 * `*` multiplies in an expression and matches anything in a pattern, and only
 * the grammar knows which is meant. So the lexer cuts both alike, and the
 * grammar glues touching tokens together again where it wants a pattern.
 */
import { createToken, Lexer, type TokenType } from "chevrotain";
import { arities, properties } from "./tree.ts";

/** What a message calls each class of tokens. */
const classes = {
  Word: "a name",
  Glue: "a name or a pattern",
  Infix: "an operator",
  Prefix: "an operator",
  Assign: "`=`",
} as const;

type Class = keyof typeof classes;

/** The words of GNU ld's language that we do not take, known so as to be refused by name. */
const unsupported = `
  AFTER ALIGN_WITH_INPUT ASCIZ AS_NEEDED BEFORE BLOCK CREATE_OBJECT_SYMBOLS
  DSECT FILL FORCE_COMMON_ALLOCATION FORCE_GROUP_ALLOCATION GROUP INCLUDE
  INHIBIT_COMMON_ALLOCATION INPUT INPUT_SECTION_FLAGS INSERT LD_FEATURE NEXT
  NOCROSSREFS NOCROSSREFS_TO OUTPUT OVERLAY READONLY REGION_ALIAS REVERSE
  STARTUP SUBALIGN TARGET TYPE VERSION`;

/** The words that each keyword token stands for. */
const keywords = {
  Assert: "ASSERT",
  At: "AT",
  Constraint: "ONLY_IF_RO ONLY_IF_RW",
  Datum: "BYTE SHORT LONG QUAD SQUAD",
  Directive: "ENTRY EXTERN OUTPUT_ARCH OUTPUT_FORMAT SEARCH_DIR",
  Exclude: "EXCLUDE_FILE",
  Function: Object.keys(arities).join(" "),
  Headers: "SIZEOF_HEADERS",
  Keep: "KEEP",
  Memory: "MEMORY",
  Phdrs: "PHDRS",
  Property: properties.join(" "),
  Provide: "PROVIDE PROVIDE_HIDDEN HIDDEN",
  Sections: "SECTIONS",
  SectionType: "NOLOAD INFO COPY",
  SegmentStart: "SEGMENT_START",
  Sort: "SORT SORT_BY_NAME SORT_BY_ALIGNMENT SORT_BY_INIT_PRIORITY SORT_NONE",
  Unsupported: unsupported,
} as const;

/** The first that matches wins. With `Stray`, every text is a sequence of tokens. A number is a `Name` too. */
// biome-ignore format: a table
const patterns = {
  Name:        [/[\w.$\u00c0-\u1fff\u3040-\ud7ff]+/, "Word", "Glue"],
  Quoted:      [/"[^"\r\n]*"/,                       "Word"],
  OpenComment: [/\/\*[\s\S]*/],
  Compound:    [/(?:[-+*/&|]|<<|>>)=/,               "Assign"],
  Operator:    [/<<|>>|[<>=!]=|&&|\|\||[<%&|]/,      "Infix"],
  Product:     [/[*/]/,                              "Infix", "Glue"],
  Sign:        [/[-+]/,                              "Infix", "Prefix", "Glue"],
  Not:         [/[~!]/,                              "Prefix", "Glue"],
  Bracket:     [/[[\]^]/,                            "Glue"],
  "?":         ["?",                                 "Glue"],
  ">":         [">",                                 "Infix"],
  "=":         ["=",                                 "Assign"],
  "(":         ["("],
  ")":         [")"],
  "{":         ["{"],
  "}":         ["}"],
  ":":         [":"],
  ";":         [";"],
  ",":         [","],
  Stray:       [/[\ud800-\udbff][\udc00-\udfff]|[\0-\uffff]/],
} as const satisfies Record<string, [RegExp | string, ...Class[]]>;

export type TokenName = Class | keyof typeof keywords | keyof typeof patterns;

/** In the order in which the lexer must try them. */
export type Tokens = Readonly<Record<TokenName | "Space", TokenType>>;

/** Called on first use, so that a link with no script does not pay. */
export function makeTokens(): Tokens {
  const tokens = {} as Record<string, TokenType> & Tokens;
  const add = (config: Parameters<typeof createToken>[0]): void => {
    tokens[config.name] = createToken({
      label: `\`${config.name}\``,
      ...config,
    });
  };

  for (const [name, label] of Object.entries(classes))
    add({ name, label, pattern: Lexer.NA });

  const space = /[ \t\r\n\f\v\ufeff]+|\/\*[\s\S]*?\*\//;
  add({ name: "Space", pattern: space, group: Lexer.SKIPPED });

  for (const [name, words] of Object.entries(keywords)) {
    const choices = words.trim().split(/\s+/).join("|");
    add({ name, pattern: new RegExp(`(?:${choices})(?![\\w.$])`) });
  }

  for (const [name, [pattern, ...within]] of Object.entries(patterns))
    add({ name, pattern, categories: within.map((each) => tokens[each]) });
  return tokens;
}
