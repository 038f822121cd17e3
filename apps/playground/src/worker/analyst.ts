/** The editor's questions, put to the document that it holds. */
import { documentationOf } from "@linx/language-server/analysis";
import type { AnalystService, Source } from "../protocol/messages.ts";
import type { Paragraph } from "../protocol/source-views.ts";
import { explanationForPage } from "./advice.ts";
import { Assembly } from "./assembly.ts";
import { Disassembly } from "./disassembly.ts";
import type { Document } from "./document.ts";
import { encodingsAround } from "./encodings.ts";
import { graphAround } from "./graph.ts";
import { Listing } from "./listing.ts";
import { open } from "./opening.ts";
import { timelineOf } from "./timeline.ts";

export function createAnalyst(): AnalystService {
  let assembly: Assembly | undefined;
  let disassembly: Disassembly | undefined;
  const read = (source: Source): Document => {
    if (typeof source === "string") {
      if (assembly?.text !== source) assembly = new Assembly(source, assembly);
      return assembly;
    }
    const listing = Listing.of(source);
    if (disassembly?.listing !== listing)
      disassembly = new Disassembly(listing);
    return disassembly;
  };

  return {
    open,
    annotate: (source) => read(source).annotations(),

    help(source, offset) {
      const hover = read(source).hoverAt(offset);
      if (!hover) return undefined;

      const { start, end } = hover.span;
      return { start, end, paragraphs: paragraphsOf(hover.markdown) };
    },

    complete: (source, offset) => read(source).completionAt(offset),
    document: (source, name) =>
      paragraphsOf(documentationOf(name, read(source).dialect)),
    define: (source, offset) => read(source).definitionAt(offset),
    bytes: (source, line) => encodingsAround(read(source), line),
    graph: (source, line) => graphAround(read(source), line),
    timeline: (source, lanes) => timelineOf(source, lanes, read(source)),
  };
}

/** The analysis writes only prose and fenced code, by turns. */
function paragraphsOf(markdown: string): Paragraph[] {
  return explanationForPage(markdown)
    .split(/^```.*$/m)
    .map((part, at) => ({
      isCode: at % 2 === 1,
      text: part.replace(/^\n+|\n+$/g, ""),
    }))
    .filter(({ text }) => text !== "");
}
