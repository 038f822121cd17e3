import type { JSX } from "preact";
import type { Excerpt } from "../../protocol/source-views.ts";

export function ExcerptNote({
  lines,
}: Pick<Excerpt<unknown>, "lines">): JSX.Element | null {
  if (!lines) return null;
  return (
    <p class="excerpt-note">
      These are lines {lines.first} to {lines.last}. Move the cursor to see
      others.
    </p>
  );
}
