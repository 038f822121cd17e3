export { checkArguments, linesOf } from "./arguments.ts";
export { madeAt, rolesOf, secondTypeOf, tileMark } from "./call.ts";
export * from "./descriptors.ts";
export * from "./facts.ts";
export type { PlanResult, TilePlan } from "./plan.ts";
export { areSame, holdAlike, PlanCache } from "./plan-cache.ts";
export { checkScalar } from "./scalars.ts";
