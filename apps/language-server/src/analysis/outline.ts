/** The labels, constants and macros of a source. A `.L` label stands under the label before it. */
import type { Span } from "@linx/diagnostics";
import type { Analysis } from "./analysis.ts";
import type { Definition } from "./definitions.ts";

export interface Heading {
  readonly name: string;
  readonly kind: "code" | "body" | "data" | "constant" | "macro";
  readonly span: Span;
  readonly extent: Span;
  readonly children: Heading[];
}

export function outlineOf(analysis: Analysis): Heading[] {
  const [{ definitions, statements }] = analysis.words.scans;
  const headings: Heading[] = [];
  let parent: Heading | undefined;
  let macroEnd = 0;

  const listed = definitions.filter(({ kind, name, extent }) => {
    if (name.start < macroEnd) return false;
    if (kind === "macro") macroEnd = extent.end;
    return name.kind === "name" && kind !== "parameter";
  });
  const isLocal = ({ kind, name }: Definition): boolean =>
    kind === "label" && name.text.startsWith(".L");

  // A label reaches up to the next heading of its own rank.
  let statement = 0;
  const endBefore = (next: Definition | undefined): number => {
    const limit = next?.extent.start ?? Infinity;
    while ((statements[statement + 1]?.start ?? limit) < limit) statement++;
    return statements[statement]?.end ?? 0;
  };

  for (const [at, definition] of listed.entries()) {
    const { name, kind } = definition;
    const { start } = definition.extent;
    const end =
      kind === "label" ? endBefore(listed[at + 1]) : definition.extent.end;
    const heading: Heading = {
      name: name.text,
      kind: kindOf(analysis, definition, end),
      span: name,
      extent: { start, end },
      children: [],
    };

    if (parent && isLocal(definition)) {
      parent.children.push(heading);
      Object.assign(parent.extent, { end });
    } else {
      headings.push(heading);
      parent = kind === "label" && !isLocal(definition) ? heading : undefined;
    }
  }
  return headings;
}

function kindOf(
  { code, file }: Analysis,
  { kind, name }: Definition,
  end: number,
): Heading["kind"] {
  if (kind === "macro" || kind === "constant") return kind;

  // A label that has nothing of its own shares what the next one has.
  const isBare = end <= name.end + 1;
  const first = code?.around(file.lineAt(name.start) - 1).after;
  if (!first || first.line > file.lineAt(end) + Number(isBare)) return "data";
  return first.block ? "code" : "body";
}
