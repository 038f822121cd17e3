/**
 * The rules that depend on earlier blocks: the lifetimes of tiles and ACC, and whatever
 * follows from constants in registers. docs/internals/flow.md says what is assumed.
 *
 * This is a forward, path-sensitive dataflow analysis by abstract interpretation:
 *
 *     slice.ts        picks the part of the control-flow graph that matters
 *     scc.ts          splits it into strongly connected components
 *     solver.ts       runs a worklist over each, in topological order
 *     state.ts        is the lattice, and *-transfer.ts are the transfer functions
 *     path.ts         estimates whether a path is feasible
 *     tally.ts        decides from that which findings are reported
 */
import {
  type Block,
  type BlockTable,
  type Finding,
  Graph,
  type Image,
} from "@linx/blocks";
import { scalarTransfer } from "./scalar-transfer.ts";
import { componentsOf } from "./scc.ts";
import { backwardSlice, slicingCriteria } from "./slice.ts";
import { solve } from "./solver.ts";
import { type Transfer, unknownState } from "./state.ts";
import { separatedTransfer, tileTransfer } from "./tile-transfer.ts";

/** `illegal` holds the addresses of blocks that are wrong by themselves. Nothing is known after one. */
export function checkFlow(
  table: BlockTable,
  illegal: ReadonlySet<number>,
  isAllowed: (finding: Finding) => boolean,
): Finding[] {
  const { image } = table;
  const criteria = slicingCriteria(table);
  if (image.starts.length === 0 && criteria.length === 0) return [];

  const graph = Graph.of(table);
  const components = componentsOf(graph.nodes(backwardSlice(graph, criteria)));
  return solve(components, (block) =>
    illegal.has(block.address)
      ? forget(block)
      : transferOf(image, block, isAllowed),
  );
}

function transferOf(
  image: Image,
  block: Block,
  isAllowed: (finding: Finding) => boolean,
): Transfer {
  switch (block.kind.model) {
    case "scalar":
    case "template":
      return scalarTransfer(image, block);
    case "lanes":
      return separatedTransfer(image, block, isAllowed);
    case "bodiless": {
      const operation = block.tileFunction?.operation;
      return operation && !["save", "restore"].includes(operation.work.kind)
        ? tileTransfer(image, block, operation, isAllowed)
        : forget(block);
    }
  }
}

function forget({ address }: Block): Transfer {
  return () => ({ state: unknownState(address), findings: [] });
}
