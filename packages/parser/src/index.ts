export { parse } from "./parse.ts";
export * from "./statement.ts";
