/**
 * Blocks stand in one column, in the order of the source, and bodies in a second, each
 * beside its first header. An edge that skips blocks runs down the left margin. Tracks
 * are assigned by greedy interval colouring, shortest edge first, so loops nest as they do in the
 * program: an edge over rows 2 to 3 gets track 1, and one over rows 1 to 5 gets track 2.
 */
import type {
  Graph,
  GraphEdge,
  GraphNode,
} from "../../protocol/source-views.ts";

export interface Box {
  readonly node: GraphNode;
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
}

export interface Layout {
  readonly height: number;
  readonly boxes: readonly Box[];
  readonly arrows: readonly {
    readonly kind: GraphEdge["kind"];
    readonly path: string;
  }[];
}

interface LongEdge {
  readonly edge: GraphEdge;
  readonly first: number;
  readonly last: number;
}

const height = 44;
const pitch = 62;
const margin = 16;
const corner = 6;
const bodyWidth = 190;
const bodyGap = 40;
const widest = 440;

export function layOut({ blocks, bodies, edges }: Graph, room: number): Layout {
  const rows = new Map(blocks.map(({ id }, row) => [id, row]));
  const rowOf = (id: number): number => rows.get(id) ?? 0;
  const isLong = ({ kind, from, to }: GraphEdge): boolean =>
    kind !== "body" &&
    (kind === "branch" || kind === "call" || rowOf(to) !== rowOf(from) + 1);

  const tracks = tracksOf(
    edges.filter(isLong).map((edge) => {
      const ends = [rowOf(edge.from), rowOf(edge.to)];
      return { edge, first: Math.min(...ends), last: Math.max(...ends) };
    }),
  );
  const trackCount = Math.max(0, ...tracks.values());
  const trackGap = Math.min(10, 100 / Math.max(1, trackCount));

  const before = trackCount > 0 ? 2 * corner + trackCount * trackGap : 0;
  const after = bodies.length > 0 ? bodyGap + bodyWidth : 0;
  const width = Math.max(
    160,
    Math.min(widest, room - 2 * margin - before - after),
  );
  const left = before + Math.max(margin, (room - before - width - after) / 2);

  const boxes = new Map<number, Box>();
  const place = (
    node: GraphNode,
    row: number,
    left: number,
    width: number,
  ): void => {
    const top = margin + row * pitch;
    boxes.set(node.id, { node, left, top, width, height });
  };
  for (const node of blocks) place(node, rowOf(node.id), left, width);

  let freeRow = 0;
  for (const body of bodies) {
    const header = edges.find(({ to }) => to === body.id)?.from ?? 0;
    const row = Math.max(rowOf(header), freeRow);
    place(body, row, left + width + bodyGap, bodyWidth);
    freeRow = row + 1;
  }

  const arrows = edges.flatMap((edge) => {
    const from = boxes.get(edge.from);
    const to = boxes.get(edge.to);
    if (!from || !to) return [];

    const track = tracks.get(edge);
    const direct = edge.kind === "body" ? across : down;
    const path = track
      ? around(from, to, corner + track * trackGap)
      : direct(from, to);
    return { kind: edge.kind, path };
  });

  const rowCount = Math.max(blocks.length, freeRow);
  return {
    height: 2 * margin + (rowCount - 1) * pitch + height,
    boxes: [...boxes.values()].sort((a, b) => a.top - b.top),
    arrows,
  };
}

/** From 1, nearest the blocks. Two edges share a track only if they share no row. */
function tracksOf(longEdges: readonly LongEdge[]): Map<GraphEdge, number> {
  const taken: LongEdge[][] = [];
  const tracks = new Map<GraphEdge, number>();
  const byLength = longEdges.toSorted(
    (a, b) => a.last - a.first - (b.last - b.first),
  );

  for (const long of byLength) {
    const isClear = ({ first, last }: LongEdge): boolean =>
      last < long.first || long.last < first;
    const free = taken.findIndex((track) => track.every(isClear));
    const track = free < 0 ? taken.length : free;
    taken[track] = [...(taken[track] ?? []), long];
    tracks.set(long.edge, track + 1);
  }
  return tracks;
}

function down(from: Box, to: Box): string {
  return `M${from.left + from.width / 2},${from.top + height} V${to.top - 1}`;
}

function across(from: Box, to: Box): string {
  const [x, y] = [from.left + from.width, from.top + height / 2];
  const [middle, end] = [x + bodyGap / 2, to.top + height / 2];
  return `M${x},${y} C${middle},${y} ${middle - 8},${end} ${to.left - 8},${end} h7`;
}

/** It leaves a block low and enters one high, so that a block may loop to itself. */
function around(from: Box, to: Box, reach: number): string {
  const [start, end] = [from.top + height - 12, to.top + 12];
  const x = from.left - reach;
  const turn = Math.sign(end - start) * corner;
  return [
    `M${from.left},${start} H${x + corner} q${-corner},0 ${-corner},${turn}`,
    `V${end - turn} q0,${turn} ${corner},${turn} H${to.left - 1}`,
  ].join(" ");
}
