/** The tile operations of all dialects. A dialect has those to which it gives a selector. */
import { elementOperations } from "./element-operations.ts";
import { movements } from "./movements.ts";
import type { TileOperation } from "./operation.ts";
import { products } from "./products.ts";

export * from "./attributes.ts";
export * from "./data-types.ts";
export { elementSteps } from "./element-operations.ts";
export {
  convert as convertElement,
  element,
  elementsOf,
  scalar,
} from "./elements.ts";
export * from "./layouts.ts";
export * from "./limits.ts";
export { tileCopy } from "./movements.ts";
export * from "./operands.ts";
export * from "./operation.ts";
export * from "./products.ts";

export const tileOperations: ReadonlyMap<string, TileOperation> = new Map(
  [...movements, ...products, ...elementOperations].map((operation) => [
    operation.name,
    operation,
  ]),
);
