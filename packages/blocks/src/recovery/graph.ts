/** Where execution may go from each block, and where it may come from out of sight. */
import { isCall } from "@linx/isa";
import type { Block } from "../block.ts";
import { skipPadding } from "../padding.ts";
import { type BlockTable, noRow } from "./table.ts";

/**
 * How a block is entered other than along an edge. A program begins at a `start`,
 * and any code may call a `function`. A `resumption` is a return point or a fixup.
 */
export type Entrance = "start" | "function" | "resumption";

export interface BlockNode {
  readonly block: Block;
  /** Its place among the nodes, which are in order of address. */
  readonly index: number;
  /** The block that it falls through to, if it can. */
  readonly next?: BlockNode;
  /** The block that it branches to or calls, if its header says which. */
  readonly target?: BlockNode;
  /** How many edges lead to it. */
  readonly predecessors: number;
  readonly entrance?: Entrance;
  /** Whether its function has an IND block, which may lead to any block of it. */
  readonly mayBeJumpedTo: boolean;
}

/** It reads its block on demand, so a walk that lets go of the nodes behind it holds few blocks. */
class LazyNode implements BlockNode {
  index = 0;
  next: BlockNode | undefined;
  target: BlockNode | undefined;
  predecessors = 0;
  entrance: Entrance | undefined;
  mayBeJumpedTo = false;
  readonly #table: BlockTable;
  readonly #row: number;
  #block: Block | undefined;

  constructor(table: BlockTable, row: number) {
    this.#table = table;
    this.#row = row;
  }

  get block(): Block {
    this.#block ??= this.#table.block(this.#row);
    return this.#block;
  }
}

/** By rank. A block that is entered in two ways goes by the higher. */
const entrances = [undefined, "resumption", "function", "start"] as const;
const [asResumption, asFunction, asStart] = [1, 2, 3];

const noEdge = -1;

const graphs = new WeakMap<BlockTable, Graph>();

/** Over the rows of a table. Only those that are looked at closely need become nodes. */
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

  /** Made once, and only if a rule has a use for it. */
  static of(table: BlockTable): Graph {
    const graph = graphs.get(table) ?? new Graph(table);
    graphs.set(table, graph);
    return graph;
  }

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

  /** Of some rows, which are in order. An edge to any other row is left out. */
  nodes(rows: readonly number[]): BlockNode[] {
    const nodes = new Map<number, LazyNode>();
    for (const row of rows) {
      const node = new LazyNode(this.table, row);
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
      // Data on the way may be instructions that are written as numbers.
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

  /** The row that execution comes to from an address. */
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
