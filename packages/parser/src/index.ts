export * from "./lexer/floats.ts";
export { LineCache } from "./line-cache/line-cache.ts";
export * from "./macro-syntax.ts";
export { type Listener, Parser, parse, parseExpression } from "./parse.ts";
export { quotedSymbolHelp } from "./problems.ts";
export { parseScript } from "./script/parse.ts";
export { ScriptError } from "./script/problems.ts";
export * as script from "./script/tree.ts";
export * from "./statement.ts";
