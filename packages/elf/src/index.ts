export type { Member } from "./archive/format.ts";
export { type Archive, isArchive, readArchive } from "./archive/read.ts";
export { writeArchive } from "./archive/write.ts";
export type { DebugSection } from "./dwarf/debug-section.ts";
export * from "./dwarf/names.ts";
export {
  type LineCall,
  type LineRange,
  readLines,
} from "./dwarf/read-lines.ts";
export * from "./dwarf/write-lines.ts";
export {
  firstSpecificType,
  sectionTypes,
  segmentFlags,
} from "./format/elf64.ts";
export { NamePool } from "./format/name-pool.ts";
export { alignUp, viewOf } from "./format/record.ts";
export { RelocationTable } from "./format/relocation-table.ts";
export { copyOverZeros } from "./format/zeros.ts";
export * from "./model.ts";
export { retiredCodeOf } from "./notes/format-1.ts";
export { isElf } from "./read/identify.ts";
export { readElf } from "./read/read.ts";
export { writeBinary, writeVerilog } from "./write/flat.ts";
export { encodeHeaders, headerRoom, pageSize } from "./write/headers.ts";
export { writeElf } from "./write/write.ts";
