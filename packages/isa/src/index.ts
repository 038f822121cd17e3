export * from "./layout.ts";
export * from "./relocations.ts";
export type DialectName = "manual" | "llvm";
