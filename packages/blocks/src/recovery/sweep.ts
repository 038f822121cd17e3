/**
 * A linear sweep: decodes each section from its start, block after block. It yields the blocks,
 * and between them runs of code with no header, such as bodies. After bits that are no
 * instruction it resynchronizes at the next header, BSTOP or symbol.
 */
import { instructionSize } from "@linx/isa";
import { type Block, bodyAddressOf, skimBlock, startsBlock } from "../block.ts";
import { endsGroup } from "../body.ts";
import type { CodeSection } from "../code-section.ts";
import type { Image } from "../image.ts";
import { endOfRepeats, isPadding } from "../padding.ts";
import { BranchTargets } from "./branch-targets.ts";
import { Predecoder } from "./predecode.ts";
import { BlockTable } from "./table.ts";

/** Code with no header. */
export interface Run {
  readonly block: Block;
  /** How many blocks with a header come before it. */
  readonly headersBefore: number;
}

export class Sweep {
  /** The blocks that have a header. */
  readonly table: BlockTable;
  /** The addresses that their B.TEXT descriptors name. */
  readonly bodyAddresses: number[] = [];
  readonly runs: Run[] = [];
  readonly branchTargets = new BranchTargets();
  readonly #image: Image;
  readonly #predecoder: Predecoder;
  /** The start of the last block or run in this section. */
  #lastStart = 0;
  /** The address of the last bits that did not decode. After them, decoding may start in the middle of instructions. */
  #lostAt: number | undefined;

  constructor(image: Image) {
    this.#image = image;
    this.table = new BlockTable(image);
    this.#predecoder = new Predecoder(this.table, this.branchTargets);
    for (const code of image.sections) this.#sweep(code);
  }

  #sweep(code: CodeSection): void {
    this.#lastStart = 0;
    this.#lostAt = undefined;

    let address = code.address;
    while (address < code.end) {
      address = this.#step(code, address);
      if (this.#lostAt !== undefined)
        address = this.#resynchronize(this.#lostAt, address);
    }
    this.branchTargets.add(code.end);
  }

  /** Takes what is at an address, and gives the address of what follows. */
  #step(code: CodeSection, address: number): number {
    const endOfData = this.#image.endOfData(address);
    if (endOfData !== undefined) {
      // The data may be a header written as a number, so a branch may land on it.
      this.branchTargets.add(address);
      return endOfData + (endOfData % 2);
    }

    const end =
      address & 1 ? undefined : this.#predecoder.predecode(code, address);
    if (end === undefined) return this.#read(code, address);

    this.#lastStart = address;
    return end;
  }

  #read(code: CodeSection, address: number): number {
    const image = this.#image;
    const { table, branchTargets } = this;
    const first = image.instructionAt(address);
    if (first && isPadding(first)) {
      const end = endOfRepeats(image, first);
      branchTargets.addPadding({ address, end, size: first.form.layout.size });
      return end;
    }

    const block = skimBlock(image, address);
    this.#lastStart = address;
    if (block.header) table.add(block);
    else this.runs.push({ block, headersBefore: table.length });
    const body = bodyAddressOf(image, block);
    if (body !== undefined) this.bodyAddresses.push(body);
    if (block.stop) branchTargets.add(block.stop.address);
    if (!block.isCutShort) return block.end;

    this.#lostAt = block.end;
    // They may be a mistyped header, so a branch to them is not reported as a second error.
    branchTargets.add(block.end);
    return nextBlockStart(image, code, block.end);
  }

  /** Gives the address to go on at: that of the last symbol in (lostAt, address], if a block starts there. */
  #resynchronize(lostAt: number, address: number): number {
    const image = this.#image;
    const named = image.symbolBefore(address)?.address ?? lostAt;
    const first = named > lostAt ? image.instructionAt(named) : undefined;
    if (!first || !startsBlock(first)) return address;

    this.#lostAt = undefined;
    return named > this.#lastStart ? named : address;
  }
}

/** After bits that are no instruction, everything up to the next BSTOP or header is suspect. */
function nextBlockStart(image: Image, code: CodeSection, from: number): number {
  let address = from;
  while (address < code.end) {
    const instruction = image.instructionAt(address);
    if (instruction && endsGroup(instruction)) break;
    address += instructionSize(code.bytes[address - code.address] ?? 0);
  }
  return address;
}
