/** The control-flow graph of a source, with each header joined to its body. */

import {
  type Block,
  type BlockNode,
  type Body,
  bodyAddressOf,
  returnPointOf,
} from "@linx/blocks";
import { markedText } from "@linx/diagnostics";
import { type Code, partsOf, type Site } from "@linx/language-server/analysis";
import type {
  Excerpt,
  Graph,
  GraphEdge,
  GraphNode,
} from "../protocol/source-views.ts";
import type { Document } from "./document.ts";
import { excerptOf } from "./excerpt.ts";
import { linesOf } from "./lines.ts";

const blocksShown = 200;

export function graphAround(document: Document, line: number): Excerpt<Graph> {
  const { code } = document;
  if (!code) return { content: { blocks: [], bodies: [], edges: [] } };

  const written = code.graph
    .flatMap((node) => {
      const site = code.siteAt(node.block.address);
      return site ? { node, site, line: site.line, place: site.place } : [];
    })
    .sort((a, b) => a.line - b.line);
  const { content: shown, lines } = excerptOf(written, line, blocksShown);

  const labels = document.labels();
  const labelled = (node: GraphNode): GraphNode => ({
    ...node,
    label: labels.get(node.firstLine),
  });
  const edges = shown.flatMap(({ node }) => edgesFrom(code, node));
  const blocks = shown.map(({ node, site }) =>
    blockNode(code, node.block, site),
  );
  const bodies = [...new Set(edges.map(({ to }) => to))].flatMap((id) => {
    const body = code.bodies.find(({ address }) => bodyId(address) === id);
    return body ? bodyNode(code, body) : [];
  });

  const ids = new Set([...blocks, ...bodies].map(({ id }) => id));
  const content = {
    blocks: blocks.map(labelled),
    bodies: bodies.map(labelled),
    edges: edges.filter(({ to }) => ids.has(to)),
  };
  return { content, lines };
}

/** A block's id is its address, which is even. A body's is odd, as a wrong program may put both at one address. */
function bodyId(address: number): number {
  return address + 1;
}

function edgesFrom({ image }: Code, node: BlockNode): GraphEdge[] {
  const { block, next, target } = node;
  const body = bodyAddressOf(image, block);
  const returnPoint = returnPointOf(image, block)?.address;

  const ends: [GraphEdge["kind"], number | undefined][] = [
    ["fall", next?.block.address],
    [returnPoint === undefined ? "branch" : "call", target?.block.address],
    ["return", returnPoint],
    ["body", body === undefined ? undefined : bodyId(body)],
  ];
  return ends.flatMap(([kind, to]) =>
    to === undefined ? [] : { from: block.address, to, kind },
  );
}

function blockNode(code: Code, block: Block, site: Site): GraphNode {
  const { address, kind, stop } = block;
  const parts = partsOf(block).filter((part) => part !== stop);
  return {
    id: address,
    role: kind.model === "bodiless" ? "tile" : kind.model,
    kind: kind.name,
    text: markedText(site.place).replace(/\s+/g, " "),
    ...extentOf(
      code,
      site,
      parts.map((part) => part.address),
    ),
  };
}

function bodyNode(code: Code, { address, steps }: Body): GraphNode[] {
  const first = code.siteAt(address);
  if (!first) return [];

  return [
    {
      id: bodyId(address),
      role: "body",
      kind: "body",
      text: `${steps.size} instruction${steps.size === 1 ? "" : "s"}`,
      ...extentOf(code, first, [...steps.keys()]),
    },
  ];
}

function extentOf(
  code: Code,
  first: Site,
  addresses: readonly number[],
): Pick<GraphNode, "firstLine" | "lastLine" | "otherLines"> {
  const lines = addresses.map((address) => {
    const site = code.siteAt(address);
    return site ? linesOf(site.place) : [];
  });
  const firstLine = Math.max(...linesOf(first.place));
  const lastLine = lines.reduce(
    (last, each) => Math.max(last, ...each),
    firstLine,
  );
  const otherLines = [...new Set(lines.flat())].filter((at) => at < firstLine);
  return { firstLine, lastLine, otherLines };
}
