/** What the program has written. */
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Output } from "../../protocol/machine-views.ts";
import { shortcuts } from "../state/commands.ts";
import { Keys } from "../widgets/key-list.tsx";
import { counted } from "../widgets/wording.tsx";
import { Empty } from "./empty.tsx";

export function OutputPanel({
  output,
}: {
  readonly output?: Output;
}): JSX.Element {
  const { pieces = [], dropped = 0 } = output ?? {};
  const written = pieces.reduce((sum, { text }) => sum + text.length, dropped);

  const text = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => {
    const panel = text.current?.parentElement;
    panel?.scrollTo(0, panel.scrollHeight);
  }, [written]);

  if (written === 0)
    return (
      <Empty icon="output" title="No output yet">
        {output ? (
          "The program has written nothing."
        ) : (
          <>
            Press <Keys keys={shortcuts.run.keys} /> to run the program.
          </>
        )}
      </Empty>
    );

  return (
    <>
      {dropped > 0 && (
        <p class="excerpt-note">
          The first {counted(dropped, "character")} are left out.
        </p>
      )}
      <pre class="output" ref={text}>
        {pieces.map(({ stream, text }, at) => (
          <span key={at} class={stream}>
            {text}
          </span>
        ))}
      </pre>
    </>
  );
}
