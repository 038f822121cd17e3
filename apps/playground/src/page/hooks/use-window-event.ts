import { useLayoutEffect } from "preact/hooks";

/** It hears of the event before any element does. */
export function useWindowEvent<Name extends keyof WindowEventMap>(
  name: Name,
  listener: (event: WindowEventMap[Name]) => void,
): void {
  useLayoutEffect(() => {
    window.addEventListener(name, listener, true);
    return () => window.removeEventListener(name, listener, true);
  }, [name, listener]);
}
