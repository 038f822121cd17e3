export { parse } from "./parse.ts";
export type * from "./statement.ts";
