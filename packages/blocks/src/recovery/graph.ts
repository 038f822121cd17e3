/**
 * The control-flow graph of a program's blocks. A block has at most two edges: to the block
 * that it falls through to, and to its target. Where control may also come from elsewhere,
 * as by a call or a return, the block is marked as an entrance.
 */
import { isCall, memoize } from "@linx/isa";
import type { Block } from "../block.ts";
import { skipPadding } from "../padding.ts";
import { type BlockTable, noRow } from "./table.ts";

/**
 * How a block is entered other than along an edge. A program begins at a `start`,
 * and any code may call a `function`. A `resumption` is a return point or a fixup.
 */
export type Entrance = "start" | "function" | "resumption";

export class BlockNode {
  /** Its place among the nodes, which are in order of address. */
  index = 0;
  /** The block that it falls through to, if it can. */
  next: BlockNode | undefined;
  /** The block that it branches to or calls, if its header says which. */
  target: BlockNode | undefined;
  /** How many edges lead to it. */
  predecessors = 0;
  entrance: Entrance | undefined;
  /** Whether its function has an IND block, which may lead to any block of it. */
  mayBeJumpedTo = false;
  readonly #table: BlockTable;
  readonly #row: number;
  #block: Block | undefined;

  constructor(table: BlockTable, row: number) {
    this.#table = table;
    this.#row = row;
  }

  /** Decoded on first use, so that a traversal need not hold all the blocks at once. */
  get block(): Block {
    this.#block ??= this.#table.block(this.#row);
    return this.#block;
  }
}

/** By rank. A block that is entered in two ways has the higher rank. */
const entrances = [undefined, "resumption", "function", "start"] as const;
const [asResumption, asFunction, asStart] = [1, 2, 3];

const noEdge = -1;

/** Holds the edges in typed arrays, by the rows of a table. `nodes` makes objects for some rows only. */
export class Graph {
  readonly table: BlockTable;
  readonly #next: Int32Array;
  readonly #target: Int32Array;
  /** The edges to a row are a linked list. Those from row r are 2r, by falling, and 2r + 1. */
  readonly #lastEdge: Int32Array;
  readonly #earlierEdge: Int32Array;
  readonly #entrances: Uint8Array;
  readonly #mayBeJumpedTo: Uint8Array;

  private constructor(table: BlockTable) {
    const { image, length } = table;
    this.table = table;
    this.#next = new Int32Array(length).fill(noRow);
    this.#target = new Int32Array(length).fill(noRow);
    this.#lastEdge = new Int32Array(length).fill(noEdge);
    this.#earlierEdge = new Int32Array(2 * length);
    this.#entrances = new Uint8Array(length);
    this.#mayBeJumpedTo = new Uint8Array(length);

    const jumps: number[] = [];
    for (let row = 0; row < length; row++) {
      if (table.head(row).branch === "IND") jumps.push(row);
      this.#connect(row);
    }
    for (const address of image.globals)
      this.#enter(this.#rowFrom(address), asFunction);
    for (const address of image.starts)
      this.#enter(this.#rowFrom(address), asStart);
    for (const row of jumps) this.#markFunctionOf(row);
  }

  static readonly of = memoize((table: BlockTable) => new Graph(table));

  next(row: number): number {
    return this.#next[row] as number;
  }

  target(row: number): number {
    return this.#target[row] as number;
  }

  /** The row at the other end of each edge that leads here. */
  sources(row: number): number[] {
    const rows: number[] = [];
    let edge = this.#lastEdge[row] as number;
    for (; edge !== noEdge; edge = this.#earlierEdge[edge] as number)
      rows.push(edge >> 1);
    return rows;
  }

  entrance(row: number): Entrance | undefined {
    return entrances[this.#entrances[row] as number];
  }

  /** Where the program begins. */
  starts(): number[] {
    const rows = this.table.image.starts.map((at) => this.#rowFrom(at));
    return [...new Set(rows)]
      .filter((row) => row !== noRow)
      .sort((a, b) => a - b);
  }

  /** The subgraph of some rows, given in order. An edge to any other row is left out. */
  nodes(rows: readonly number[]): BlockNode[] {
    const nodes = new Map<number, BlockNode>();
    for (const row of rows) {
      const node = new BlockNode(this.table, row);
      node.index = nodes.size;
      node.predecessors = this.sources(row).length;
      node.entrance = this.entrance(row);
      node.mayBeJumpedTo = this.#mayBeJumpedTo[row] === 1;
      nodes.set(row, node);
    }
    nodes.forEach((node, row) => {
      node.next = nodes.get(this.next(row));
      node.target = nodes.get(this.target(row));
    });
    return [...nodes.values()];
  }

  #connect(row: number): void {
    const { table } = this;
    const { branch } = table.head(row);
    const following = row + 1;

    if (branch === "FALL" || branch === "COND") {
      const end = table.end(row);
      const next = this.#rowFrom(end);
      this.#next[row] = this.#link(2 * row, next);
      // It falls into data, which may be instructions written as numbers, and so may reach the next block.
      if (
        next === noRow &&
        following < table.length &&
        table.image.sectionAt(end)
      )
        this.#enter(following, asResumption);
    }

    const target = this.#rowFrom(table.target(row));
    if (branch === "FALL") this.#enter(target, asResumption);
    else this.#target[row] = this.#link(2 * row + 1, target);

    if (branch === "CALL") this.#enter(target, asFunction);
    if (isCall(branch))
      this.#enter(this.#rowFrom(table.returnPoint(row)), asResumption);
  }

  /** The row of the block at an address, or after the padding there. */
  #rowFrom(address: number | undefined): number {
    if (address === undefined) return noRow;

    const { table } = this;
    const row = table.rowAt(address);
    return row === noRow ? table.rowAt(skipPadding(table.image, address)) : row;
  }

  #link(edge: number, to: number): number {
    if (to === noRow) return noRow;

    this.#earlierEdge[edge] = this.#lastEdge[to] as number;
    this.#lastEdge[to] = edge;
    return to;
  }

  #enter(row: number, rank: number): void {
    if (row !== noRow && rank > (this.#entrances[row] as number))
      this.#entrances[row] = rank;
  }

  /** A function is taken to reach up to the next one. */
  #markFunctionOf(jump: number): void {
    if (this.#mayBeJumpedTo[jump]) return;

    const startsFunction = (row: number): boolean =>
      (this.#entrances[row] as number) >= asFunction;
    let first = jump;
    while (first > 0 && !startsFunction(first)) first -= 1;
    let end = jump + 1;
    while (end < this.table.length && !startsFunction(end)) end += 1;
    this.#mayBeJumpedTo.fill(1, first, end);
  }
}
