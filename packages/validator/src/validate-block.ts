/** The checks of one block, which the simulator asks for when it first reaches that block. */
import {
  type Block,
  type Body,
  bodyAddressOf,
  type Finding,
  type Image,
  readBody,
} from "@linx/blocks";
import { checkAlone } from "./blocks/check-block.ts";
import { checkBinding } from "./bodies/binding.ts";
import { checkBody } from "./bodies/check-body.ts";
import { possibleSecondWrites } from "./bodies/outputs.ts";

/** What hardware would object to on reaching one block, wherever it goes from there. */
export function validateBlock(image: Image, block: Block): Finding[] {
  const address =
    block.kind.model === "lanes" ? bodyAddressOf(image, block) : undefined;
  const inBody =
    address === undefined
      ? []
      : validateBody(image, block, readBody(image, address));
  return [...checkAlone(image, block), ...inBody];
}

/** Checks a block's body, or the part of it that a computed jump leads to. */
export function validateBody(
  image: Image,
  block: Block,
  body: Body,
): Finding[] {
  if (block.kind.model !== "lanes") return [];
  return [
    ...checkBody(image, body),
    ...possibleSecondWrites(body),
    ...checkBinding(block, block.kind, body),
  ];
}
