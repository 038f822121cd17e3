/** The editor's questions, answered by the language server's analysis. */
import { getOrInsert, SourceFile } from "@linx/diagnostics";
import {
  Analysis,
  coloursOf,
  completionAt,
  definitionsAt,
  documentationOf,
  hintsIn,
  hoverAt,
} from "@linx/language-server/analysis";
import type { AnalystService } from "../protocol/messages.ts";
import type { Paragraph } from "../protocol/source-views.ts";
import { encodingsAround } from "./encodings.ts";
import { graphAround } from "./graph.ts";
import { type Linked, link } from "./linking.ts";
import { problemsOf, sourceName } from "./problems.ts";
import { timelineOf } from "./timeline.ts";

export function createAnalyst(): AnalystService {
  let latest: Analysis | undefined;
  const analyse = (source: string): Analysis => {
    if (latest?.file.text !== source)
      latest = new Analysis(new SourceFile(sourceName, source), {}, latest);
    return latest;
  };
  const links = new WeakMap<Analysis, Linked>();
  const linked = (source: string): Linked => {
    const analysis = analyse(source);
    return getOrInsert(links, analysis, () => link(analysis));
  };

  return {
    annotate(source) {
      const analysis = analyse(source);
      return {
        problems: problemsOf([
          ...analysis.diagnostics,
          ...linked(source).diagnostics,
        ]),
        colours: coloursOf(analysis),
        hints: hintsIn(analysis, { start: 0, end: source.length }),
      };
    },

    help(source, offset) {
      const hover = hoverAt(analyse(source), offset, linked(source).encode);
      if (!hover) return undefined;

      const { start, end } = hover.span;
      return { start, end, paragraphs: paragraphsOf(hover.markdown) };
    },

    complete: (source, offset) => completionAt(analyse(source), offset),

    document: (source, name) =>
      paragraphsOf(documentationOf(name, analyse(source).isa.dialect.name)),

    define(source, offset) {
      const [first] = definitionsAt(analyse(source), offset);
      if (!first) return undefined;
      return { line: first.line, column: first.column, length: first.length };
    },

    bytes: (source, line) =>
      encodingsAround(analyse(source), line, linked(source).encode),
    timeline: timelineOf,
    graph: (source, line) => graphAround(analyse(source), line),
  };
}

/** The analysis writes only prose and fenced code, by turns. */
function paragraphsOf(markdown: string): Paragraph[] {
  return markdown
    .split(/^```.*$/m)
    .map((part, at) => ({
      isCode: at % 2 === 1,
      text: part.replace(/^\n+|\n+$/g, ""),
    }))
    .filter(({ text }) => text !== "");
}
