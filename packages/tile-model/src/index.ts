export { rolesOf, secondTypeOf, tileMark } from "./call.ts";
export * from "./descriptors.ts";
export * from "./facts.ts";
export { checkOutputTiles } from "./output-tiles.ts";
export { checkTileBlock, type Planning, type TilePlan } from "./plan.ts";
export { Plans } from "./plans.ts";
export { Precedents, precedentsOf, type Yield } from "./precedents.ts";
export { hasUnknowns } from "./unknowns.ts";
