/** Two panes, and a divider that the pointer or the arrow keys move. */
import type { ComponentChildren, JSX } from "preact";
import { useRef, useState } from "preact/hooks";

interface Props {
  readonly direction: "row" | "column";
  readonly label: string;
  /** The first pane's, in per cent. */
  readonly share: number;
  readonly children: [ComponentChildren, ComponentChildren];
}

const shares = { least: 20, most: 85 };
const nudges: Readonly<Record<string, number>> = {
  ArrowLeft: -3,
  ArrowUp: -3,
  ArrowRight: 3,
  ArrowDown: 3,
};

export function Split(props: Props): JSX.Element {
  const { direction, label, children } = props;
  const [share, setShare] = useState(props.share);
  const whole = useRef<HTMLDivElement>(null);
  const moveTo = (wanted: number): void =>
    setShare(Math.min(shares.most, Math.max(shares.least, wanted)));

  const drag = ({ target, pointerId, x, y }: PointerEvent): void => {
    const box = whole.current?.getBoundingClientRect();
    if (!box || !(target as Element).hasPointerCapture(pointerId)) return;

    const along = (x - box.x) / box.width;
    const down = (y - box.y) / box.height;
    moveTo(100 * (direction === "row" ? along : down));
  };

  return (
    <div
      class={`split ${direction}`}
      style={{ "--share": `${share}%` }}
      ref={whole}
    >
      {children[0]}
      <hr
        tabIndex={0}
        aria-label={label}
        aria-orientation={direction === "row" ? "vertical" : "horizontal"}
        aria-valuenow={Math.round(share)}
        aria-valuemin={shares.least}
        aria-valuemax={shares.most}
        onPointerDown={(event) => {
          event.preventDefault();
          event.currentTarget.setPointerCapture(event.pointerId);
        }}
        onPointerMove={drag}
        onKeyDown={({ key }) => moveTo(share + (nudges[key] ?? 0))}
      />
      {children[1]}
    </div>
  );
}
