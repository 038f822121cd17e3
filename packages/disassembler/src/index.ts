export { disassemble, type Part, parts, type Subject } from "./disassemble.ts";
export { itemsOf } from "./items.ts";
export { LineTable } from "./line-table.ts";
export { type ListingRow, listingOf } from "./listing.ts";
