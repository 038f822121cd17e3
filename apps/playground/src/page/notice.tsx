/** Whatever goes wrong in the page itself ends up here. */
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useWindowEvent } from "./hooks/use-window-event.ts";
import { commandFor } from "./state/commands.ts";
import { Abandoned } from "./state/connection.ts";
import { Refusal } from "./state/refusal.ts";
import { Icon } from "./widgets/icon.tsx";

export function Notice(): JSX.Element {
  const [text, setText] = useState<string>();

  const tell = (error: unknown, event: Event): void => {
    if (error instanceof Abandoned) event.preventDefault();
    else if (error instanceof Refusal) setText(error.message);
    else if (error instanceof Error)
      setText(`The playground has failed: ${error.message}`);
  };
  useWindowEvent("error", (event) => tell(event.error, event));
  useWindowEvent("unhandledrejection", (event) => tell(event.reason, event));

  // It is about the last thing that the user did, and goes when they do another.
  const dismiss = (): void => setText(undefined);
  useWindowEvent("hashchange", dismiss);
  useWindowEvent("dragenter", dismiss);
  useWindowEvent("change", dismiss);
  useWindowEvent("keydown", (event) => commandFor(event) && dismiss());
  useWindowEvent(
    "click",
    ({ target }) => (target as Element).closest("button") && dismiss(),
  );

  return (
    <div role="alert">
      {text && (
        <p class="notice">
          {text}
          <button
            type="button"
            class="plain"
            aria-label="Dismiss"
            onClick={dismiss}
          >
            <Icon name="close" />
          </button>
        </p>
      )}
    </div>
  );
}
