/**
 * The strongly connected components of the graph, by Tarjan's algorithm with a
 * stack of its own, since a path may be a million blocks long. A component is
 * an outermost loop, or one block that is in no loop.
 */
import type { BlockNode } from "@linx/blocks";

export interface Component {
  readonly nodes: readonly BlockNode[];
  readonly isLoop: boolean;
}

/** Each component comes after all that it leads to. */
export function componentsOf(graph: readonly BlockNode[]): Component[] {
  const components: Component[] = [];
  // Zero stands for a node that is not found yet, and `placed` for one in a component.
  const placed = graph.length + 1;
  const found = new Uint32Array(graph.length);
  const lowest = new Uint32Array(graph.length);
  const unplaced: BlockNode[] = [];
  const path: BlockNode[] = [];
  let count = 0;

  const isNew = (node: BlockNode | undefined): node is BlockNode =>
    node !== undefined && found[node.index] === 0;
  const lowestOf = (node: BlockNode | undefined): number =>
    (node && lowest[node.index]) ?? placed;

  const descend = (node: BlockNode): void => {
    count += 1;
    found[node.index] = count;
    lowest[node.index] = count;
    unplaced.push(node);
    path.push(node);
  };
  const ascend = (node: BlockNode): void => {
    const { index, next, target } = node;
    path.pop();
    lowest[index] = Math.min(lowestOf(node), lowestOf(next), lowestOf(target));
    if (lowest[index] !== found[index]) return;

    const nodes = unplaced.splice(unplaced.lastIndexOf(node));
    for (const member of nodes) lowest[member.index] = placed;
    components.push({ nodes, isLoop: nodes.length > 1 || target === node });
  };

  for (const root of graph) {
    if (isNew(root)) descend(root);
    for (let node = path.at(-1); node; node = path.at(-1)) {
      const { next, target } = node;
      if (isNew(next)) descend(next);
      else if (isNew(target)) descend(target);
      else ascend(node);
    }
  }
  return components;
}
