export * from "./diagnostic.ts";
export * from "./source-file.ts";
