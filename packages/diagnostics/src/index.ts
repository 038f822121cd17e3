export * from "./diagnostic.ts";
export * from "./line-markers.ts";
export type * from "./machine-state.ts";
export * from "./number-text.ts";
export * from "./preprocessor-lines.ts";
export { renderText } from "./render.ts";
export { type CodeTexts, toSarif } from "./sarif.ts";
export * from "./sorted.ts";
export * from "./source-file.ts";
