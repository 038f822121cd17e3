/**
 * Lays out a region as a graph of the IR, with a note for each block of what is to be built in it.
 *
 * WebAssembly needs a reducible graph. So if A goes to both B and C, and those to each other, one
 * edge of that loop leaves the region. Its target gets a region of its own if it is hot.
 */
import { isIndirect } from "@linx/isa";
import {
  analyseControlFlow,
  type Edge,
  Block as GraphBlock,
} from "../ir/graph.ts";
import { isCut, type Node, type Successor } from "./regions/region.ts";
import type { Block, Statement } from "./statements.ts";

/** Up to this many likely targets are tried one after another. */
const shortSearch = 3;

export type Role =
  | { readonly kind: "entry" }
  /** The instructions of a guest's block. */
  | { readonly kind: "steps"; readonly node: Node }
  /** Only a choice among the targets of a computed jump. */
  | { readonly kind: "search"; readonly node: Node }
  /** An edge into a merge or a loop, on which registers are put where that expects them. */
  | { readonly kind: "settle" }
  /** Control leaves the region, for the block's argument if there is no target. A call comes back. */
  | {
      readonly kind: "jump" | "call" | "return";
      readonly node: Node;
      readonly target?: number;
    }
  /** After a call whose return point is outside the region. */
  | { readonly kind: "goOn"; readonly target: number };

/** A comparison of a block's argument with a constant. */
export type Test = readonly [operator: "eq" | "ne" | "ltU", value: number];

export class Layout {
  readonly roles = new Map<Block, Role>();
  /** The conditions of edges. */
  readonly tests = new Map<Edge<Statement>, Test>();
  /** In reverse postorder. */
  readonly blocks: Block[];

  readonly #ofNode = new Map<Node, Block>();
  /** For each edge to a node, what makes a block that leaves for the same address. */
  readonly #detours = new Map<Edge<Statement>, () => Block>();

  /** The first node is the entry. */
  constructor(nodes: readonly Node[]) {
    for (const node of nodes)
      this.#ofNode.set(node, this.#newBlock({ kind: "steps", node }));
    for (const [node, block] of this.#ofNode) this.#branch(node, block);
    const entry = this.#newBlock({ kind: "entry" });
    entry.addEdge(this.#ofNode.get(nodes[0] as Node) as Block);

    const { blocks, irreducible } = analyseControlFlow(entry);
    for (const edge of irreducible)
      edge.to = (this.#detours.get(edge) as () => Block)();
    for (const edge of blocks.flatMap(({ edges }) => edges)) {
      const { to } = edge;
      if (!to.isMerge && to.latches.length === 0) continue;
      edge.to = this.#newBlock({ kind: "settle" });
      edge.to.addEdge(to);
    }
    this.blocks = analyseControlFlow(entry).blocks;
  }

  #branch(node: Node, from: Block): void {
    const { block, successors } = node;
    const { branch, end, target = end } = block;
    const [first, second] = successors;

    if (isCut(node)) return;
    if (isIndirect(branch)) {
      const inOrder = successors.toSorted((a, b) => a.address - b.address);
      this.#search(node, from, inOrder, this.#transfer(node, undefined));
    } else if (first && second) {
      this.tests.set(this.#go(node, from, first), ["ne", 0]);
      this.#go(node, from, second);
    } else if (first) {
      this.#go(node, from, first);
    } else {
      from.addEdge(this.#transfer(node, branch === "FALL" ? end : target));
    }
  }

  /** A binary search for the block's target among the predicted ones, which are in order of address. */
  #search(
    node: Node,
    from: Block,
    successors: readonly Successor[],
    otherwise: Block,
  ): void {
    if (successors.length <= shortSearch) {
      for (const each of successors)
        this.tests.set(this.#go(node, from, each), ["eq", each.address]);
      from.addEdge(otherwise);
      return;
    }

    const half = successors.length >> 1;
    const edgeTo = (part: readonly Successor[]): Edge<Statement> => {
      const block = this.#newBlock({ kind: "search", node });
      this.#search(node, block, part, otherwise);
      return from.addEdge(block);
    };
    const { address } = successors[half] as Successor;
    this.tests.set(edgeTo(successors.slice(0, half)), ["ltU", address]);
    edgeTo(successors.slice(half));
  }

  /** A call, a return or a computed jump. */
  #transfer(node: Node, target: number | undefined): Block {
    const { block, afterCall } = node;
    if (!afterCall) {
      const kind = block.branch === "RET" ? "return" : "jump";
      return this.#newBlock({ kind, node, target });
    }

    const call = this.#newBlock({ kind: "call", node, target });
    this.#link(call, afterCall, { kind: "goOn", target: afterCall.address });
    return call;
  }

  #go(node: Node, from: Block, successor: Successor): Edge<Statement> {
    const target = successor.address;
    return this.#link(from, successor, { kind: "jump", node, target });
  }

  #link(from: Block, { to }: Successor, leaving: Role): Edge<Statement> {
    const detour = (): Block => this.#newBlock(leaving);
    const edge = from.addEdge(to ? (this.#ofNode.get(to) as Block) : detour());
    this.#detours.set(edge, detour);
    return edge;
  }

  #newBlock(role: Role): Block {
    const block = new GraphBlock<Statement>();
    this.roles.set(block, role);
    return block;
  }
}
