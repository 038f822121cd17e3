/** Branch targets and return points start a block, and the target of B.TEXT lies outside every block. */
import {
  type Block,
  bodyAddressOf,
  descriptorsOf,
  type Finding,
  type Image,
  type Mark,
  noRow,
  type Recovery,
  returnPointOf,
} from "@linx/blocks";

function markAt(image: Image, address: number): Mark[] {
  return image.sectionAt(address) ? [[address, "it lands here"]] : [];
}

/** A linker gives address 0 to a weak function that nothing defines. Code tests for that before it calls. */
function isNullCall(image: Image, { address, branch, target }: Block): boolean {
  const callsZero = image.isLinked && branch === "CALL" && target === 0;
  return callsZero || image.absences.has(address);
}

export function checkTargets(
  image: Image,
  { branchTargets }: Recovery,
  block: Block,
): Finding[] {
  const check = (what: string, from: number, to?: number): Finding | [] => {
    if (to === undefined || branchTargets.has(to)) return [];
    const isInCode = image.sectionAt(to) !== undefined;
    return {
      code: "bad-target",
      message: `this block's ${what} is ${isInCode ? "not the start of a block" : "outside the code"}`,
      marks: [[from], ...markAt(image, to)],
      help: isInCode
        ? "put a header, such as BSTART.STD, after the label; a separated body is reached only by B.TEXT"
        : "name a label in a code section, such as .text",
    };
  };

  const what = block.branch === "FALL" ? "fixup" : "target";
  const back = returnPointOf(image, block);
  return [
    isNullCall(image, block) ? [] : check(what, block.address, block.target),
    back ? check("return point", back.setret.address, back.address) : [],
  ].flat();
}

export function checkBodyTarget(
  image: Image,
  { table }: Recovery,
  block: Block,
): Finding | undefined {
  const address = bodyAddressOf(image, block);
  const [text] = descriptorsOf(block, "body");
  if (address === undefined || !text) return undefined;

  const around = table.rowBefore(address);
  const isInBlock = around !== noRow && address < table.end(around);
  if (!isInBlock && image.sectionAt(address) && address % 2 === 0)
    return undefined;

  const help =
    table.rowAt(address) !== noRow
      ? "a separated body has no header of its own"
      : "end the block before the body with BSTOP";
  return {
    code: "bad-body",
    message: `B.TEXT lands ${isInBlock ? "in a block" : "outside the code"}, not on a body`,
    marks: [[text.instruction.address], ...markAt(image, address)],
    help: isInBlock
      ? help
      : "name a label in a code section, such as .text.body",
  };
}
