export * from "./diagnostic.ts";
export { renderText } from "./render.ts";
export * from "./source-file.ts";
