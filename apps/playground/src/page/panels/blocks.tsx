/** The graph of blocks, with each header joined to its body. */
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type {
  Graph,
  GraphEdge,
  GraphNode,
} from "../../protocol/source-views.ts";
import { useAnswer } from "../hooks/use-answer.ts";
import { useKeptInSight, useLastChanged } from "../hooks/use-following.ts";
import { useSize } from "../hooks/use-size.ts";
import { moveFocus } from "../widgets/roving-focus.ts";
import { Empty } from "./empty.tsx";
import { ExcerptNote } from "./excerpt-note.tsx";
import { layOut } from "./graph-layout.ts";
import type { PanelProps } from "./props.ts";

const edgeNames: Readonly<Record<GraphEdge["kind"], string>> = {
  fall: "falls through",
  branch: "branches",
  call: "calls",
  return: "after the call",
  body: "runs its body",
};

export function BlocksPanel(props: PanelProps): JSX.Element | null {
  const { analyst, source, cursorLine, position } = props;
  const followed =
    useLastChanged(position?.blockLine, cursorLine) ?? cursorLine;
  const excerpt = useAnswer(
    () => analyst.ask("graph", source, followed),
    [source, followed],
  );

  if (!excerpt) return null;
  if (excerpt.content.blocks.length === 0)
    return (
      <Empty icon="block" title="No blocks">
        A block starts at a header. Write one, or pick an example.
      </Empty>
    );

  const { edges } = excerpt.content;
  const kinds = Object.entries(edgeNames).filter(([kind]) =>
    edges.some((edge) => edge.kind === kind),
  );
  return (
    <div class="blocks">
      <ExcerptNote lines={excerpt.lines} />
      <Drawing {...props} graph={excerpt.content} followed={followed} />
      <ul class="legend" aria-label="Kinds of arrow">
        {kinds.map(([kind, name]) => (
          <li key={kind}>
            <svg width="20" height="8" aria-hidden="true">
              <path class={`arrow ${kind}`} d="M0,4 H19" />
            </svg>
            {name}
          </li>
        ))}
      </ul>
    </div>
  );
}

interface DrawingProps extends PanelProps {
  readonly graph: Graph;
  readonly followed: number;
}

function Drawing(props: DrawingProps): JSX.Element {
  const { graph, followed, cursorLine, position, problems, onLine } = props;
  const frame = useRef<HTMLDivElement>(null);
  const { height, boxes, arrows } = layOut(graph, useSize(frame).width);
  const keptInSight = useKeptInSight();

  const holds = (node: GraphNode, line = 0): boolean =>
    (node.firstLine <= line && line <= node.lastLine) ||
    node.otherLines.includes(line);
  const isCurrent = (node: GraphNode): boolean =>
    holds(node, node.role === "body" ? position?.line : position?.blockLine);
  const errorIn = (node: GraphNode): string | undefined =>
    problems.find(
      ({ severity, remarks }) =>
        severity === "error" && holds(node, remarks[0]?.place?.line),
    )?.code;
  const boxAt = (line: number): unknown =>
    boxes.find(({ node }) => holds(node, line));
  const [inSight, tabStop] = [boxAt(followed), boxAt(cursorLine) ?? boxes[0]];

  return (
    <div
      class="graph"
      role="toolbar"
      aria-label="Blocks and bodies"
      aria-orientation="vertical"
      style={{ minHeight: `${height}px` }}
      ref={frame}
      onKeyDown={(event) => moveFocus(event, "ArrowUp", "ArrowDown")}
    >
      <svg height={height} aria-hidden="true">
        {Object.keys(edgeNames).map((kind) => (
          <marker
            key={kind}
            id={`head-${kind}`}
            refX="5"
            refY="3"
            markerWidth="6"
            markerHeight="6"
            markerUnits="userSpaceOnUse"
            orient="auto"
          >
            <path class={`head ${kind}`} d="M0,0 L6,3 L0,6 z" />
          </marker>
        ))}
        {arrows.map(({ kind, path }) => (
          <path
            key={path}
            class={`arrow ${kind}`}
            d={path}
            marker-end={`url(#head-${kind})`}
          />
        ))}
      </svg>
      {boxes.map((box) => {
        const { node, left, top, width, height } = box;
        const { role, kind, label, text, firstLine, lastLine } = node;
        const error = errorIn(node);
        return (
          <button
            key={node.id}
            type="button"
            class={`node ${role}`}
            style={{
              left: `${left}px`,
              top: `${top}px`,
              width: `${width}px`,
              height: `${height}px`,
            }}
            ref={box === inSight ? keptInSight : undefined}
            tabIndex={box === tabStop ? 0 : -1}
            title={text}
            aria-current={isCurrent(node) ? "step" : undefined}
            data-selected={holds(node, cursorLine) || undefined}
            data-wrong={error && true}
            onClick={() => onLine(firstLine)}
          >
            <span class="kind">{kind}</span>
            <strong>{label && `${label}:`}</strong>
            {error ? (
              <mark>{error}</mark>
            ) : (
              <small>
                {firstLine === lastLine
                  ? firstLine
                  : `${firstLine}–${lastLine}`}
              </small>
            )}
            <code>{text}</code>
          </button>
        );
      })}
    </div>
  );
}
