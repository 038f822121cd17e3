/**
 * The control-flow graph of the IR, with its dominators and loops.
 *
 * It is in SSA form, with block parameters in place of phi nodes. A block runs its statements in
 * order, and then takes the first of its edges whose condition holds.
 */
import type { Value, Variable } from "./values.ts";

/** What must happen at a certain point, such as a load. Each translator has its own sorts. */
export interface Statement {
  readonly inputs: readonly Value[];
  readonly outputs: readonly Variable[];
  /** Whether it may be dropped if nothing uses its outputs. */
  readonly isRemovable?: boolean;
}

export interface Edge<S extends Statement> {
  to: Block<S>;
  /** It holds unless it is zero. The last edge of a block has none. */
  condition?: Value;
  /** One for each parameter of `to`. */
  arguments: Value[];
}

export class Block<S extends Statement> {
  parameters: Variable[] = [];
  statements: S[] = [];
  /** With none, the function returns. */
  readonly edges: Edge<S>[] = [];

  /** This and the rest are set by `analyseControlFlow`. An edge to a number that is not higher is a back edge. */
  number = -1;
  dominator: Block<S> | undefined;
  /** The blocks whose immediate dominator this is, in order. */
  dominated: Block<S>[] = [];
  /** The sources of the forward edges to here. */
  predecessors: Block<S>[] = [];
  /** The sources of the back edges. If there are any, this is the header of a loop. */
  latches: Block<S>[] = [];

  addEdge(to: Block<S>, condition?: Value): Edge<S> {
    const edge = { to, condition, arguments: [] };
    this.edges.push(edge);
    return edge;
  }

  get isMerge(): boolean {
    return this.predecessors.length > 1;
  }
}

export interface ControlFlow<S extends Statement> {
  /** Those that can be reached, in reverse postorder. */
  readonly blocks: Block<S>[];
  /**
   * The back edges into a loop that has another entry. WebAssembly cannot express those, so a
   * translator gives up, or points them elsewhere and analyses again.
   */
  readonly irreducible: Edge<S>[];
}

export function analyseControlFlow<S extends Statement>(
  entry: Block<S>,
): ControlFlow<S> {
  const blocks = postorder(entry).reverse();
  blocks.forEach((block, number) => {
    block.number = number;
    block.dominator = undefined;
    block.dominated = [];
    block.predecessors = [];
    block.latches = [];
  });

  // Without its back edges the graph has no cycle, so one pass in order is enough.
  const irreducible: Edge<S>[] = [];
  for (const block of blocks) {
    block.dominator?.dominated.push(block);
    for (const edge of block.edges) {
      const { to } = edge;
      if (to.number > block.number) {
        to.predecessors.push(block);
        to.dominator = commonDominator(block, to.dominator ?? block);
      } else if (dominates(to, block)) to.latches.push(block);
      else irreducible.push(edge);
    }
  }
  return { blocks, irreducible };
}

function postorder<S extends Statement>(entry: Block<S>): Block<S>[] {
  const order: Block<S>[] = [];
  const seen = new Set([entry]);
  const path = [entry];
  for (let block = path.at(-1); block; block = path.at(-1)) {
    const next = block.edges.find(({ to }) => !seen.has(to))?.to;
    if (next) {
      seen.add(next);
      path.push(next);
    } else {
      order.push(block);
      path.pop();
    }
  }
  return order;
}

function commonDominator<S extends Statement>(
  first: Block<S>,
  second: Block<S>,
): Block<S> {
  let [a, b] = [first, second];
  while (a !== b) {
    if (a.number > b.number) a = a.dominator as Block<S>;
    else b = b.dominator as Block<S>;
  }
  return a;
}

export function dominates<S extends Statement>(
  a: Block<S>,
  b: Block<S>,
): boolean {
  return commonDominator(a, b) === a;
}

/** The natural loop of a header. */
export function loopOf<S extends Statement>(header: Block<S>): Block<S>[] {
  const loop = new Set([header, ...header.latches]);
  for (const block of loop) {
    if (block === header) continue;
    for (const before of [...block.predecessors, ...block.latches])
      loop.add(before);
  }
  return [...loop];
}
