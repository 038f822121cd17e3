/** Reading one block. Whether it is legal is for the validator to say. */
import {
  type BlockKind,
  type BranchType,
  blockKinds,
  classOf,
  type Descriptor,
  effectsOf,
  type Header,
  type Instruction,
  type TileFunction,
} from "@linx/isa";
import { bodyStartsOf } from "./body-starts.ts";
import { type Described, describe } from "./describe.ts";
import type { Image } from "./image.ts";
import { endOfRepeats, isPadding } from "./padding.ts";

export interface Block {
  readonly address: number;
  /** Where execution goes on when the block falls through. */
  readonly end: number;
  readonly kind: BlockKind;
  readonly branch: BranchType;
  /** The target of its branch, or the fixup of a FALL block, if that is known. */
  readonly target?: number;
  /** Absent for code with no header, which is read as an STD block that falls through. */
  readonly header?: Instruction;
  /** What the header of a tile block selects. */
  readonly tileFunction?: TileFunction;
  readonly descriptors: readonly Described[];
  /** What stands between the descriptors and the end. A template is its own one instruction. */
  readonly instructions: readonly Instruction[];
  readonly stop?: Instruction;
  /** Whether the block ends because the bits at `end` are no instruction. */
  readonly isCutShort: boolean;
}

export function endOf({ address, form }: Instruction): number {
  return address + form.layout.size;
}

export function startsBlock({ form }: Instruction): boolean {
  return form.role.kind === "header" || form.role.kind === "template";
}

const noHeader: Header = { kind: blockKinds.STD, branch: "FALL" };

/** How many instructions of a block a run reads before it passes over padding and data, of which `.p2align 24` makes millions. */
export const fullLength = 65_536;

export function readBlock(image: Image, address: number): Block {
  return read(image, address, fullLength);
}

/** The same for an analysis. */
export const skimLength = 256;

export function skimBlock(image: Image, address: number): Block {
  return read(image, address, skimLength);
}

function read(image: Image, address: number, readsInFull: number): Block {
  const first = image.instructionAt(address);
  const header = first && startsBlock(first) ? first : undefined;
  const said = (first && headerOf(first)) ?? noHeader;
  if (header?.form.role.kind === "template") return templateBlock(header, said);

  const descriptors: Described[] = [];
  let end = header ? endOf(header) : address;
  let next = image.instructionAt(end);
  while (header && next) {
    const descriptor = describe(image, next);
    if (!descriptor) break;

    descriptors.push(descriptor);
    end = endOf(next);
    next = image.instructionAt(end);
  }

  // A separated block resumes right after its header.
  const hasBody = descriptors.some(({ kind }) => kind === "body");
  const kind = hasBody ? said.kind : (said.kindWithoutBody ?? said.kind);
  const isSeparated = hasBody && kind.model === "lanes";
  const isBeforeBody =
    header !== undefined &&
    end === endOf(header) &&
    endsAtBody(image, said, end);
  if (isBeforeBody) next = undefined;

  const instructions: Instruction[] = [];
  while (
    !isSeparated &&
    next &&
    !startsBlock(next) &&
    next.form.role.kind !== "stop"
  ) {
    instructions.push(next);
    end =
      instructions.length > readsInFull
        ? endOfFiller(image, next)
        : endOf(next);
    next = image.instructionAt(end);
  }

  const stop = next?.form.role.kind === "stop" ? next : undefined;
  const target = image.isResolved(address) ? said.target : undefined;
  const isBeforeSetret = header && instructions[0]?.form.role.kind === "setret";
  return {
    address,
    end: stop ? endOf(stop) : end,
    kind,
    branch: isBeforeSetret
      ? branchBeforeSetret(header, said.branch)
      : said.branch,
    target: image.absences.has(address) ? 0 : target,
    header,
    tileFunction: kind.model === "bodiless" ? said.tileFunction : undefined,
    // Copying drops the spare capacity that `push` leaves.
    descriptors: descriptors.slice(),
    instructions: instructions.slice(),
    stop,
    isCutShort:
      !next &&
      !isSeparated &&
      !isBeforeBody &&
      image.sectionAt(end) !== undefined,
  };
}

/** The end of the no-ops or the data that an instruction is part of, or else its own. */
function endOfFiller(image: Image, instruction: Instruction): number {
  const endOfData = image.endOfData(instruction.address);
  if (endOfData !== undefined)
    return Math.max(endOf(instruction), endOfData + (endOfData % 2));
  // This spares a long body the meanings of its instructions.
  return classOf(instruction.form) !== "lane" && isPadding(instruction)
    ? endOfRepeats(image, instruction)
    : endOf(instruction);
}

/** Whether a block with nothing after its header ends at `address`, because a body starts there. */
export function endsAtBody(
  image: Image,
  { kind, branch }: Pick<Header, "kind" | "branch">,
  address: number,
): boolean {
  return (
    branch === "FALL" &&
    kind.model === "scalar" &&
    bodyStartsOf(image).has(address)
  );
}

/** What an instruction says of the block that it starts, if it starts one. */
export function headerOf(first: Instruction): Header | undefined {
  const { role } = first.form;
  if (role.kind === "header") return role.meaning(first);
  if (role.kind !== "template") return undefined;

  const returns = effectsOf(first).some(({ op }) => op === "setTarget");
  return { kind: blockKinds.template, branch: returns ? "RET" : "FALL" };
}

/** The branch type of a header that a setret follows: CALL, where DIRECT and CALL have the same bits. */
export function branchBeforeSetret(
  { form: { role } }: Instruction,
  said: BranchType,
): BranchType {
  return role.kind === "header" && role.sharedCode ? "CALL" : said;
}

function templateBlock(template: Instruction, { kind, branch }: Header): Block {
  return {
    address: template.address,
    end: endOf(template),
    kind,
    branch,
    header: template,
    descriptors: [],
    instructions: [template],
    isCutShort: false,
  };
}

export function descriptorsOf<Kind extends Descriptor["kind"]>(
  block: Block,
  kind: Kind,
): Described<Kind>[] {
  return block.descriptors.filter(
    (descriptor): descriptor is Described<Kind> => descriptor.kind === kind,
  );
}

/** Where the block's B.TEXT points, if it has one whose target is known. */
export function bodyAddressOf(image: Image, block: Block): number | undefined {
  const [text] = descriptorsOf(block, "body");
  if (!text || !image.isResolved(text.instruction.address)) return undefined;

  // That is how a linker leaves a weak body that nothing defines.
  const namesItself = text.address === text.instruction.address;
  return namesItself && image.isLinked ? undefined : text.address;
}

/** The block's setret and the address that it gives, if that is known. */
export function returnPointOf(
  image: Image,
  block: Block,
): { readonly setret: Instruction; readonly address: number } | undefined {
  const setret = block.instructions.find(
    ({ form }) => form.role.kind === "setret",
  );
  if (!setret || !image.isResolved(setret.address)) return undefined;

  const [effect] = effectsOf(setret);
  const value = effect?.op === "write" ? effect.value : undefined;
  return value?.op === "constant"
    ? { setret, address: Number(value.value) }
    : undefined;
}
