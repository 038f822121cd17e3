export * from "./diagnostic.ts";
export type * from "./machine-state.ts";
export * from "./preprocessor-lines.ts";
export { renderText } from "./render.ts";
export { type CodeTexts, toSarif } from "./sarif.ts";
export * from "./source-file.ts";
