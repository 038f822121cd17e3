/** How a panel follows the program and the cursor. */
import { useRef } from "preact/hooks";

/** Whichever of the two has changed most recently, and at first the former. */
export function useLastChanged<Value>(former: Value, latter: Value): Value {
  const seen = useRef({ former, latter, last: former });
  let { last } = seen.current;
  if (latter !== seen.current.latter) last = latter;
  if (former !== seen.current.former) last = former;

  seen.current = { former, latter, last };
  return last;
}

/** Gives a ref for the element to keep in sight. It is scrolled to whenever it is another. */
export function useKeptInSight(): (element: HTMLElement | null) => void {
  return useRef((element: HTMLElement | null) => {
    requestAnimationFrame(() => element && scrollPanelTo(element));
  }).current;
}

/** In pixels. */
const margin = 48;

/** Not `scrollIntoView`, which in a narrow window scrolls the page too. */
function scrollPanelTo(element: HTMLElement): void {
  const panel = element.closest("[role=tabpanel]");
  if (!panel) return;

  const [inner, outer] = [
    element.getBoundingClientRect(),
    panel.getBoundingClientRect(),
  ];
  const above = inner.top - outer.top - margin;
  const below = inner.bottom - outer.bottom + margin;
  panel.scrollBy(0, Math.min(above, Math.max(0, below)));
}
