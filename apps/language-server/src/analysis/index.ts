/** From places in a source to their meanings. Offsets count UTF-16 code units. Nothing here needs Node, or knows the protocol. */
export { Analysis, type AnalysisOptions } from "./analysis.ts";
export { Code, partsOf, rootOf, type Site } from "./code.ts";
export { type Colour, type ColouredSpan, coloursOf } from "./colours.ts";
export {
  type Completion,
  completionAt,
  documentationOf,
  type Suggestion,
} from "./completion.ts";
export { type Encoder, encoderOf } from "./encoding.ts";
export { type Hint, hintsIn } from "./formals.ts";
export { type Hover, hoverAt } from "./hover.ts";
export { meaningOf } from "./meanings.ts";
export { definitionsAt, referencesAt, renamingAt } from "./navigation.ts";
export { type Heading, outlineOf } from "./outline.ts";
