import { useLayoutEffect } from "preact/hooks";

/** Listens in the capture phase, ahead of every element. */
export function useWindowEvent<Name extends keyof WindowEventMap>(
  name: Name,
  listener: (event: WindowEventMap[Name]) => void,
): void {
  useLayoutEffect(() => {
    window.addEventListener(name, listener, true);
    return () => window.removeEventListener(name, listener, true);
  }, [name, listener]);
}
