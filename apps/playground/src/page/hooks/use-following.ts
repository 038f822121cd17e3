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
    requestAnimationFrame(() => element?.scrollIntoView({ block: "nearest" }));
  }).current;
}
