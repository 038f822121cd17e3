import type { JSX } from "preact";

/** Strokes on a grid of 16. */
const paths = {
  run: "M4.5 2.8v10.4L13 8z",
  stop: "M4 4h8v8H4z",
  restart: "M2.8 8a5.2 5.2 0 1 0 1.7-3.85L2.8 5.7M2.8 2.5v3.2H6",
  back: "M6 3 2.5 6.5 6 10M2.5 6.5h7.2a3.3 3.3 0 0 1 0 6.6H8",
  block: "M3 3h10v10H3zM3 6.3h10",
  group: "M3 4v8M6.3 4v8M9.7 4v8M13 4v8",
  instruction: "M2.5 8h10M9 4.5 12.5 8 9 11.5",
  link: "M6.5 9.5l3-3M7.2 4.6l1.1-1.1a3 3 0 0 1 4.2 4.2l-1.1 1.1M8.8 11.4l-1.1 1.1a3 3 0 0 1-4.2-4.2l1.1-1.1",
  open: "M1.8 12.8V3.2h4l1.5 1.8h6.9v7.8z",
  keys: "M1.5 4h13v8h-13zM4.3 6.7h.1M6.8 6.7h.1M9.2 6.7h.1M11.7 6.7h.1M5.5 9.5h5",
  moon: "M13.3 9.6A5.6 5.6 0 0 1 6.4 2.7a5.6 5.6 0 1 0 6.9 6.9z",
  sun: "M8 5.3a2.7 2.7 0 1 0 0 5.4 2.7 2.7 0 0 0 0-5.4zM8 1.5v1.2M8 13.3v1.2M1.5 8h1.2M13.3 8h1.2M3.4 3.4l.8.8M11.8 11.8l.8.8M3.4 12.6l.8-.8M11.8 4.2l.8-.8",
  close: "M4 4l8 8M12 4l-8 8",
  check: "M3 8.5l3.2 3.2L13 4.8",
  output: "M3 4.5 6.5 8 3 11.5M8.5 12H13",
  registers: "M2.5 3.5h3M8 3.5h5.5M2.5 8h3M8 8h5.5M2.5 12.5h3M8 12.5h5.5",
  kernel: "M2.5 3.5h11M2.5 8h11M2.5 12.5h6M11.5 10.5l2 2-2 2",
  tile: "M2.5 2.5h11v11h-11zM8 2.5v11M2.5 8h11",
};

export type IconName = keyof typeof paths;

export function Icon({ name }: { readonly name: IconName }): JSX.Element {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={paths[name]} />
    </svg>
  );
}
