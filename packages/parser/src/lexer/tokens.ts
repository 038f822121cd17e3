import { createToken, Lexer, type TokenType } from "chevrotain";
import { exactly, type Pattern, startingWith, word } from "./patterns.ts";

/** `label` is what a message calls the token when it is missing. */
function token(
  name: string,
  label: string,
  pattern: RegExp | Pattern,
  ...categories: TokenType[]
): TokenType {
  const matching = pattern instanceof RegExp ? { pattern } : pattern;
  return createToken({ name, label, categories, ...matching });
}

function mark(text: string, ...categories: TokenType[]): TokenType {
  return token(text, `\`${text}\``, exactly(text), ...categories);
}

function skipped(name: string, pattern: Pattern): TokenType {
  return createToken({ name, ...pattern, group: Lexer.SKIPPED });
}

const digits = "0123456789";
const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";

export const Identifier = token("Identifier", "a name", Lexer.NA);
export const Infix = token("Infix", "an operator", Lexer.NA);
export const Prefix = token("Prefix", "an operator", Lexer.NA);
export const Sigil = token("Sigil", "`@` or `%`", Lexer.NA);
export const Size = token("Size", "a size", Lexer.NA);

/** Takes in the blank lines and the indentation after it, which spares the lexer their steps. */
export const End = token(
  "End",
  "the end of the statement",
  word("\r\n;", "\r\n \t"),
);

/** After the name of a queue, `#` and a digit do not start a comment. */
export const PlainName = token(
  "PlainName",
  "a name",
  word(`${letters}$`, `${letters}${digits}.$`, /(?:v?[tumn]|d)#\d[\w.]*/iy),
  Identifier,
  Size,
);
export const DotName = token(
  "DotName",
  "a name",
  word(".", `${letters}${digits}.$`),
  Identifier,
);

/** Takes in all that clings to a digit, so that `12ab` is one bad number. */
export const Numeral = token(
  "Numeral",
  "a number",
  word(digits, `${letters}${digits}.`),
  Size,
);
export const Character = token(
  "Character",
  "a character",
  startingWith("'", /'(?:\\(?:[0-7]{1,3}|x[\da-fA-F]+|.)|[^\\\r\n])'?/),
);
export const Quoted = token(
  "Quoted",
  "a string",
  startingWith('"', /"[^"\\\r\n]*(?:\\.[^"\\\r\n]*)*"/),
);

/** `%f32(1e-5)` is one token, since its digits are no expression. */
export const FloatBits = token(
  "FloatBits",
  "a number",
  startingWith("%", /%(?:f16|bf16|f32|f64)[ \t]*\([^()#;\r\n]*\)/i),
);

/** The parenthesis tells `%tpcrel_lo(x)` from a remainder. */
export const Modifier = token(
  "Modifier",
  "a modifier",
  startingWith("%", /%[a-zA-Z_]\w*(?=[ \t]*\()/),
);

export const Arrow = mark("->");
export const At = mark("@", Sigil);
export const Bang = mark("!", Infix, Prefix);
export const Colon = mark(":");
export const Comma = mark(",");
export const Equals = mark("=");
export const Greater = mark(">", Infix);
export const LeftBracket = mark("[");
export const LeftParenthesis = mark("(");
export const Less = mark("<", Infix);
export const Percent = mark("%", Infix, Sigil);
export const RightBracket = mark("]");
export const RightParenthesis = mark(")");
export const ShiftLeft = mark("<<", Infix);
export const Tilde = mark("~", Prefix);

// No rule accepts these. They make every text a sequence of tokens, so that
// only the grammar has to report errors.
export const OpenComment = token(
  "OpenComment",
  "a comment",
  startingWith("/", /\/\*[\s\S]*/),
);
export const OpenString = token(
  "OpenString",
  "a string",
  startingWith('"', /"[^\r\n]*/),
);
export const Stray = token(
  "Stray",
  "a character",
  /[\ud800-\udbff][\udc00-\udfff]|[\0-\uffff]/,
);

/** The first that matches wins. */
export const vocabulary: TokenType[] = [
  skipped("Space", exactly(" ")),
  skipped("Tab", exactly("\t")),
  skipped("OtherSpace", startingWith("\f\v\ufeff", /[\f\v\ufeff]/)),
  skipped("LineComment", startingWith("#/", /(?:#|\/\/)[^\r\n]*/)),
  skipped("BlockComment", startingWith("/", /\/\*[\s\S]*?\*\//)),
  OpenComment,
  End,
  PlainName,
  DotName,
  Numeral,
  Character,
  Quoted,
  OpenString,
  Arrow,
  ShiftLeft,
  ...[">>", "<=", ">=", "==", "!=", "&&", "||"].map((text) =>
    mark(text, Infix),
  ),
  ...["*", "/", "|", "&", "^"].map((text) => mark(text, Infix)),
  ...["+", "-"].map((text) => mark(text, Infix, Prefix)),
  FloatBits,
  Modifier,
  Percent,
  At,
  Bang,
  Colon,
  Comma,
  Equals,
  Greater,
  LeftBracket,
  LeftParenthesis,
  Less,
  RightBracket,
  RightParenthesis,
  Tilde,
  Stray,
  Identifier,
  Infix,
  Prefix,
  Sigil,
  Size,
];
