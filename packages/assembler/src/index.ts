export { type Assembled, type AssembleOptions, assemble } from "./assemble.ts";
