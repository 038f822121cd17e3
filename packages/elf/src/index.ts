export type { Member } from "./archive/format.ts";
export { type Archive, isArchive, readArchive } from "./archive/read.ts";
export { writeArchive } from "./archive/write.ts";
export type { DebugSection } from "./dwarf/debug-section.ts";
export { type LineRange, readLines } from "./dwarf/read-lines.ts";
export {
  type LineFile,
  type LineMark,
  type LineProgram,
  type LineRow,
  writeLines,
} from "./dwarf/write-lines.ts";
export { writeUnit } from "./dwarf/write-unit.ts";
export { writeBinary, writeVerilog } from "./flat.ts";
export { encodeHeaders, headerRoom, pageSize } from "./headers.ts";
export { isElf } from "./identify.ts";
export * from "./model.ts";
export { NamePool } from "./name-pool.ts";
export { retiredCodeOf } from "./notes/format-1.ts";
export { readElf } from "./read.ts";
export { alignUp, viewOf } from "./record.ts";
export { RelocationTable } from "./relocation-table.ts";
export { writeElf } from "./write.ts";
