export * from "./bindings.ts";
export {
  type Block,
  bodyAddressOf,
  descriptorsOf,
  endOf,
  fullLength,
  readBlock,
  returnPointOf,
  skimBlock,
  startsBlock,
} from "./block.ts";
export * from "./body.ts";
export type { CodeSection } from "./code-section.ts";
export type { Described } from "./describe.ts";
export type { Finding, Mark, Party } from "./finding.ts";
export { type Formal, formalsOf } from "./formals.ts";
export { Image } from "./image.ts";
export { isPadding, skipPadding } from "./padding.ts";
export { type BlockNode, Graph } from "./recovery/graph.ts";
export { type Recovery, recover } from "./recovery/recover.ts";
export { BlockTable, type Head, noRow } from "./recovery/table.ts";
export { asRead, textOf } from "./text.ts";
