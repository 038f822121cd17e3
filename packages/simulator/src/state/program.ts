/** The decode cache: the program's blocks, read and validated when they are first reached. */
import {
  type Bindings,
  type Block,
  type Body,
  bindingsOf,
  bodyAddressOf,
  type Finding,
  fullLength,
  type Image,
  readBlock,
  readBody,
  skipPadding,
  storedBitsOf,
} from "@linx/blocks";
import { getOrInsert } from "@linx/diagnostics";
import { type Effect, type Instruction, tileHands } from "@linx/isa";
import { PlanCache, type TileContents } from "@linx/tile-model";
import {
  type Policy,
  severityOf,
  validateBlock,
  validateBody,
} from "@linx/validator";

export interface Step {
  readonly address: number;
  readonly effects: readonly Effect[];
}

interface JumpTarget {
  readonly body: Body;
  readonly illegal?: Finding;
}

/** An output tile, as its header describes it. */
interface NewTile extends TileContents {
  /** Negative for ACC and for the scratch. */
  readonly hand: number;
  readonly isScratch: boolean;
}

export interface LoadedBlock extends Block {
  readonly steps: readonly Step[];
  /** What it adds to the count of instructions, not counting a separated body. */
  readonly length: number;
  /** The broken rule, if running the block traps. */
  readonly illegal?: Finding;
  /** Whether some path through its body breaks a rule. A group traps only if it takes that path. */
  readonly hasIllegalPath: boolean;
  readonly bindings: Bindings;
  readonly body?: Body;
  /** By formal. */
  readonly newTiles: readonly (NewTile | undefined)[];
  /** Of a tile block. */
  readonly plans?: PlanCache;
  /** Whether `tile-size` is allowed, so that its outputs need not fit beside the live tiles. */
  readonly isUnlimited: boolean;
  /** BPCN before any instruction sets it, and `end` as a value of the pc. */
  readonly defaultNext: bigint;
  readonly fallThrough: bigint;
}

/** An instruction takes about 700 bytes, and Node's heap is 4 GB. */
const mostKept = 3_000_000;

export class Program {
  readonly #image: Image;
  readonly #policy: Policy;
  readonly #blocks = new Map<number, LoadedBlock>();
  readonly #jumpTargets = new Map<string, JumpTarget>();
  readonly #capacity: number;
  #instructionsKept = 0;

  /** The cache is flushed when it holds more than `capacity` instructions. */
  constructor(image: Image, policy: Policy, capacity = mostKept) {
    this.#image = image;
    this.#policy = policy;
    this.#capacity = capacity;
  }

  /**
   * The block at `address` or after the padding there, and undefined outside the code. After a
   * flush it is a new object.
   */
  blockAt(address: number | undefined): LoadedBlock | undefined {
    if (address === undefined) return undefined;
    const known = this.#blocks.get(address);
    if (known) return known;

    const start = skipPadding(this.#image, address);
    if (start % 2 !== 0 || !this.#image.sectionAt(start)) return undefined;

    const block = this.#blocks.get(start) ?? this.#read(start);
    this.#blocks.set(address, block).set(start, block);
    return block;
  }

  #read(address: number): LoadedBlock {
    if (this.#instructionsKept > this.#capacity) {
      this.#blocks.clear();
      this.#instructionsKept = 0;
    }
    const block = this.#load(readBlock(this.#image, address));
    this.#instructionsKept += block.length;
    return block;
  }

  #load(block: Block): LoadedBlock {
    const image = this.#image;
    const parts = [block.header, ...block.instructions, block.stop].filter(
      Boolean,
    );
    const findings = validateBlock(image, block);
    const bindings = bindingsOf(block);
    const bodyAddress = bodyAddressOf(image, block);
    const body =
      bodyAddress === undefined
        ? undefined
        : readBody(image, bodyAddress, bindings.flatGroups);

    const { branch, target, end } = block;
    const next = branch === "FALL" ? end : (target ?? end);

    // Object.assign, since V8 would give each result of a spread a hidden class of its own.
    const loaded: Omit<LoadedBlock, keyof Block> = {
      bindings,
      body,
      defaultNext: BigInt(bindings.localReturn ?? next),
      fallThrough: BigInt(end),
      newTiles: bindings.outputTiles.map(
        (output, at) =>
          output && {
            hand: (tileHands as readonly string[]).indexOf(output.to),
            isScratch: output.to === "s",
            size: output.bytes,
            storedBits: body && storedBitsOf(body, at),
          },
      ),
      plans: block.tileFunction && new PlanCache(image, block),
      isUnlimited:
        bindings.outputTiles.length > 0 &&
        this.isAllowed({
          code: "tile-size",
          message: "",
          marks: [[block.address]],
        }),
      hasIllegalPath: findings.some(({ isOnPath }) => isOnPath),
      steps: block.instructions.map((at) => ({
        address: at.address,
        effects: image.effectsOf(at),
      })),
      length: new Set(parts).size + block.descriptors.length,
      illegal: this.firstError(findings) ?? unreadData(image, block),
    };
    return Object.assign(block, loaded);
  }

  /** Reads and checks the code at the target of a computed jump in the body of `block`. */
  jumpTarget(block: LoadedBlock, address: number): JumpTarget {
    return getOrInsert(this.#jumpTargets, `${block.address} ${address}`, () => {
      const body = readBody(this.#image, address, block.bindings.flatGroups);
      const illegal = this.firstError(validateBody(this.#image, block, body));
      return { body, illegal };
    });
  }

  /** Whether `--allow` or `.allow` names its rule. */
  isAllowed(finding: Finding): boolean {
    return !severityOf(finding, this.#image, this.#policy);
  }

  /** The first finding that traps. An undecodable instruction does even if it is allowed, as it has no meaning. */
  firstError(findings: readonly Finding[]): Finding | undefined {
    return findings.find(
      (finding) =>
        finding.code === "illegal-instruction" ||
        (!finding.isOnPath &&
          severityOf(finding, this.#image, this.#policy) === "error"),
    );
  }
}

/** Data that `readBlock` has passed over would run as instructions. */
function unreadData(image: Image, block: Block): Finding | undefined {
  const data = block.instructions
    .slice(fullLength)
    .find(({ address }) => image.endOfData(address) !== undefined);
  return (
    data && {
      code: "illegal-instruction",
      message: `data can run only within the first ${fullLength} instructions of a block`,
      marks: [[data.address]],
      help: "end the block with BSTOP before the data",
    }
  );
}

/** The kind of a block as reports name it. A template goes by its mnemonic. */
export function kindNameOf({ kind, header }: Block): string {
  return kind.model === "template" && header ? header.form.mnemonic : kind.name;
}

/** Whether an XB has called the block. It then has the address of the XB, and keeps its own header. */
export function isCrossCalled({ header, address }: Block): boolean {
  return header !== undefined && header.address !== address;
}

/** The instructions before the steps: the header and the descriptors. A template is itself a step. */
export function openingOf(program: Program, block: LoadedBlock): Instruction[] {
  return withCaller(program, block).flatMap(({ kind, header, descriptors }) => [
    ...(header && kind.model !== "template" ? [header] : []),
    ...descriptors.map(({ instruction }) => instruction),
  ]);
}

/** The BSTOPs after the steps: the block's own, and that of the XB that called it. */
export function closingOf(program: Program, block: LoadedBlock): Instruction[] {
  return withCaller(program, block)
    .flatMap(({ stop }) => stop ?? [])
    .reverse();
}

function withCaller(program: Program, block: LoadedBlock): LoadedBlock[] {
  const caller = isCrossCalled(block) && program.blockAt(block.address);
  return caller ? [caller, block] : [block];
}
