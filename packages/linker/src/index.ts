export type { LibraryMember, LinkInput, Placement } from "./input/input.ts";
export { type LinkOptions, type LinkResult, link } from "./link.ts";
export { linkRelocatable } from "./link-relocatable.ts";
