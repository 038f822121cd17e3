/**
 * The strongly connected components of the control-flow graph, by Tarjan's algorithm. It has
 * an explicit stack, since a path may be a million blocks long. A component is an outermost
 * loop, or one block outside any loop: A -> B <-> C -> D gives {D}, {B, C}, {A}.
 */
import type { BlockNode } from "@linx/blocks";

export type Loop = ReadonlySet<BlockNode | undefined>;

export interface Component {
  readonly nodes: readonly BlockNode[];
  /** The same nodes, if they form a loop. */
  readonly loop: Loop | undefined;
}

/** In reverse topological order. */
export function componentsOf(graph: readonly BlockNode[]): Component[] {
  const components: Component[] = [];
  // Zero stands for a node that is not visited yet, and `placed` for one in a component.
  const placed = graph.length + 1;
  const preorder = new Uint32Array(graph.length);
  const lowLink = new Uint32Array(graph.length);
  const stack: BlockNode[] = [];
  const path: BlockNode[] = [];
  let count = 0;

  const isNew = (node: BlockNode | undefined): node is BlockNode =>
    node !== undefined && preorder[node.index] === 0;
  const lowLinkOf = (node: BlockNode | undefined): number =>
    (node && lowLink[node.index]) ?? placed;

  const descend = (node: BlockNode): void => {
    count += 1;
    preorder[node.index] = count;
    lowLink[node.index] = count;
    stack.push(node);
    path.push(node);
  };
  const ascend = (node: BlockNode): void => {
    const { index, next, target } = node;
    path.pop();
    lowLink[index] = Math.min(
      lowLinkOf(node),
      lowLinkOf(next),
      lowLinkOf(target),
    );
    if (lowLink[index] !== preorder[index]) return;

    const nodes = stack.splice(stack.lastIndexOf(node));
    for (const member of nodes) lowLink[member.index] = placed;
    const isLoop = nodes.length > 1 || target === node;
    components.push({ nodes, loop: isLoop ? new Set(nodes) : undefined });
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
