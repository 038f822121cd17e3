export { encodeHeaders, headerRoom, pageSize } from "./headers.ts";
export { isElf } from "./identify.ts";
export * from "./model.ts";
export { readElf } from "./read.ts";
export { alignUp } from "./record.ts";
export { writeElf } from "./write.ts";
