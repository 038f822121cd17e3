/**
 * The blocks of an image, a row for each, in order of address. A row has what
 * the graph needs. A program may have a million, so rows are numbers in
 * typed arrays, and a `Block` is read only when it is asked for.
 */
import { getOrInsert, withCapacity } from "@linx/diagnostics";
import { Decoder } from "@linx/encoder";
import type { BlockKind, Form } from "@linx/isa";
import { type Block, returnPointOf, skimBlock } from "../block.ts";
import type { Image } from "../image.ts";
import { AddressIndex } from "./address-index.ts";

/** What a block's first instruction says of it. Predecoded blocks that begin alike share one. */
export type Head = Pick<Block, "kind" | "branch">;

/** In place of a row, where there is none. */
export const noRow = -1;

// The cells of a row, beside its address. A target or a return point that is not known is NaN.
const endCell = 0;
const targetCell = 1;
const returnPointCell = 2;
const formsEndCell = 3;
const rowWidth = 4;

/** How many blocks are cached. One takes about 1 KB, and any further one is decoded again on each use. */
const mostKept = 2000;

export class BlockTable {
  readonly image: Image;
  length = 0;
  #addresses = new Float64Array(64);
  /** Made at the first search, when all rows have been added. */
  #index: AddressIndex | undefined;
  #cells = new Float64Array(64 * rowWidth);
  readonly #heads: Head[] = [];
  readonly #blocks = new Map<number, Block>();
  /** One head for each kind, shared by the blocks that are not cached. */
  readonly #plainHeads = new Map<BlockKind, Head>();
  /** For each instruction of each predecoded block, from its header on, the number of its form. */
  #forms = new Uint16Array(256);
  #formCount = 0;

  constructor(image: Image) {
    this.image = image;
  }

  address(row: number): number {
    return this.#addresses[row] as number;
  }

  end(row: number): number {
    return this.#cells[row * rowWidth + endCell] as number;
  }

  target(row: number): number | undefined {
    return unlessNaN(this.#cells[row * rowWidth + targetCell] as number);
  }

  returnPoint(row: number): number | undefined {
    return unlessNaN(this.#cells[row * rowWidth + returnPointCell] as number);
  }

  head(row: number): Head {
    return this.#heads[row] as Head;
  }

  /** Two calls may give different objects, so compare blocks by address. */
  block(row: number): Block {
    const known = this.#blocks.get(row);
    if (known) return known;

    const block = skimBlock(this.image, this.address(row));
    if (this.#blocks.size < mostKept) this.#blocks.set(row, block);
    return block;
  }

  /** The last row that starts at or before an address. */
  rowBefore(address: number): number {
    this.#index ??= new AddressIndex(this.#addresses.subarray(0, this.length));
    return this.#index.lastAtOrBefore(address);
  }

  /** The row that starts at an address. */
  rowAt(address: number): number {
    const row = this.rowBefore(address);
    return row !== noRow && this.address(row) === address ? row : noRow;
  }

  rowsWhere(test: (row: number) => boolean): number[] {
    const rows: number[] = [];
    for (let row = 0; row < this.length; row++) if (test(row)) rows.push(row);
    return rows;
  }

  /** Whether the block is a template, or a scalar block that has a header and no descriptor and decodes in full. */
  isPredecoded(row: number): boolean {
    return this.firstInstruction(row + 1) > this.firstInstruction(row);
  }

  /** A row's instructions are those from here to the next row's. Only a predecoded block has any. */
  firstInstruction(row: number): number {
    return row > 0
      ? (this.#cells[(row - 1) * rowWidth + formsEndCell] as number)
      : 0;
  }

  /** A small number that stands for the form of an instruction. */
  formNumber(instruction: number): number {
    return this.#forms[instruction] as number;
  }

  form(instruction: number): Form {
    const { patterns } = Decoder.of(this.image.isa);
    return (patterns[this.formNumber(instruction)] as { form: Form }).form;
  }

  add(block: Block): void {
    const { address, end, target, kind, branch } = block;
    const returnPoint = returnPointOf(this.image, block)?.address;
    const isKept = this.#blocks.size < mostKept || !isPlainTileBlock(block);
    if (isKept) this.#blocks.set(this.length, block);

    const head = isKept
      ? block
      : getOrInsert(this.#plainHeads, kind, () => ({ kind, branch }));
    this.addRow(head, address, end, target, returnPoint);
  }

  /** Adds to the block that is being pre-decoded. */
  addInstruction(formNumber: number): void {
    if (this.#formCount === this.#forms.length)
      this.#forms = withCapacity(this.#forms, this.#formCount + 1);
    this.#forms[this.#formCount++] = formNumber;
  }

  /** Forgets the instructions of a block that turns out to need `skimBlock`. */
  dropInstructions(): void {
    this.#formCount = this.firstInstruction(this.length);
  }

  addRow(
    head: Head,
    address: number,
    end: number,
    target: number | undefined,
    returnPoint: number | undefined,
  ): void {
    const at = this.length * rowWidth;
    if (at === this.#cells.length) {
      this.#addresses = withCapacity(this.#addresses, this.length + 1);
      this.#cells = withCapacity(this.#cells, at + rowWidth);
    }

    const cells = this.#cells;
    this.#addresses[this.length] = address;
    cells[at + endCell] = end;
    cells[at + targetCell] = target ?? Number.NaN;
    cells[at + returnPointCell] = returnPoint ?? Number.NaN;
    cells[at + formsEndCell] = this.#formCount;
    this.#heads.push(head);
    this.length += 1;
  }

  /** A table of these rows and of more blocks, which are given in order of address. */
  mergedWith(blocks: readonly Block[]): BlockTable {
    if (blocks.length === 0) return this;

    const merged = new BlockTable(this.image);
    merged.#forms = this.#forms;
    let row = 0;
    const copyUpTo = (address: number): void => {
      for (; row < this.length && this.address(row) < address; row++)
        merged.#copy(this, row);
    };

    for (const block of blocks) {
      copyUpTo(block.address);
      merged.add(block);
    }
    copyUpTo(Number.POSITIVE_INFINITY);
    return merged;
  }

  #copy(from: BlockTable, row: number): void {
    const block = from.#blocks.get(row);
    if (block) this.#blocks.set(this.length, block);
    this.#formCount = from.firstInstruction(row + 1);
    this.addRow(
      from.head(row),
      from.address(row),
      from.end(row),
      from.target(row),
      from.returnPoint(row),
    );
  }
}

/** Such a block need not be cached: its head is only its kind, and `skimBlock` can decode it again. */
function isPlainTileBlock({ header, kind, branch }: Block): boolean {
  return header !== undefined && kind.model === "bodiless" && branch === "FALL";
}

function unlessNaN(cell: number): number | undefined {
  return Number.isNaN(cell) ? undefined : cell;
}
