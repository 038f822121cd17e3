/** The control-flow graph of a source, with each header joined to its body. */

import {
  type Block,
  type BlockNode,
  type Body,
  bodyAddressOf,
  returnPointOf,
} from "@linx/blocks";
import { markedText } from "@linx/diagnostics";
import type { Analysis } from "@linx/language-server/analysis";
import type {
  Excerpt,
  Graph,
  GraphEdge,
  GraphNode,
} from "../protocol/source-views.ts";
import { excerptOf } from "./excerpt.ts";

type Assembled = NonNullable<Analysis["code"]>;
type Site = Assembled["sites"][number];

const blocksShown = 200;

export function graphAround(analysis: Analysis, line: number): Excerpt<Graph> {
  const { code } = analysis;
  if (!code) return { content: { blocks: [], bodies: [], edges: [] } };

  const written = code.graph
    .flatMap((node) => {
      const site = code.siteAt(node.block.address);
      return site ? { node, site, line: site.line } : [];
    })
    .sort((a, b) => a.line - b.line);
  const { content: shown, lines } = excerptOf(written, line, blocksShown);

  const labels = labelsOf(analysis);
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

function edgesFrom({ image }: Assembled, node: BlockNode): GraphEdge[] {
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

function blockNode(code: Assembled, block: Block, site: Site): GraphNode {
  const { address, kind, descriptors, instructions } = block;
  const last = instructions.at(-1) ?? descriptors.at(-1)?.instruction;
  return {
    id: address,
    role: kind.model === "bodiless" ? "tile" : kind.model,
    kind: kind.name,
    text: markedText(site.place).replace(/\s+/g, " "),
    firstLine: site.line,
    lastLine: (last && code.siteAt(last.address)?.line) ?? site.line,
  };
}

function bodyNode(code: Assembled, { address, steps }: Body): GraphNode[] {
  const first = code.siteAt(address);
  if (!first) return [];

  const lines = [...steps.keys()].flatMap((at) => code.siteAt(at)?.line ?? []);
  return [
    {
      id: bodyId(address),
      role: "body",
      kind: "body",
      text: `${steps.size} instruction${steps.size === 1 ? "" : "s"}`,
      firstLine: first.line,
      lastLine: lines.reduce((a, b) => Math.max(a, b)),
    },
  ];
}

/** By the line of the statement that they stand before. The image has forgotten the local ones. */
function labelsOf({ file, words }: Analysis): Map<number, string> {
  const labels = new Map<number, string>();
  for (const [at, { role, isDefinition, text }] of words.main.entries()) {
    const afterColon = words.main[at + 2];
    if (role === "label" && isDefinition && afterColon)
      labels.set(file.lineAt(afterColon.start), text);
  }
  return labels;
}
