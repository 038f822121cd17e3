export { disassemble, type Part, parts, type Subject } from "./disassemble.ts";
export { LineTable } from "./line-table.ts";
