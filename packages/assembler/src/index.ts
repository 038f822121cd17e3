export { type Assembled, assemble } from "./assemble.ts";
export { directiveSummary } from "./directives/summaries.ts";
export { directiveNames } from "./directives/table.ts";
export type { NameUse } from "./names/name-table.ts";
export { decodeFile } from "./sources/files.ts";
export type { AssembleOptions } from "./state/options.ts";
