/** What the editor's tooltips hold. */
import { type ComponentChildren, render } from "preact";
import type { Paragraph, Problem } from "../../protocol/source-views.ts";
import { Prose } from "../widgets/wording.tsx";

export function helpTip(paragraphs: readonly Paragraph[]): HTMLElement {
  return tipOf(
    paragraphs.map(({ isCode, text }) =>
      isCode ? (
        <pre key={text}>{text}</pre>
      ) : (
        <p key={text}>
          <Prose text={text} />
        </p>
      ),
    ),
  );
}

export function problemTip({ code, message, help }: Problem): HTMLElement {
  return tipOf(
    <>
      <p>
        <strong>{code}</strong> <Prose text={message} />
      </p>
      {help && (
        <p class="quiet">
          <Prose text={help} />
        </p>
      )}
    </>,
  );
}

function tipOf(content: ComponentChildren): HTMLElement {
  const element = document.createElement("div");
  element.className = "tip";
  render(content, element);
  return element;
}
