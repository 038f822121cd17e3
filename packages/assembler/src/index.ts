export { type Assembled, assemble } from "./assemble.ts";
export { directiveNames } from "./directives/table.ts";
export type { AssembleOptions } from "./options.ts";
export { decodeFile } from "./sources/files.ts";
