import { type Diagnostic, hasErrors } from "@linx/diagnostics";
import { type Executable, encodeHeaders } from "@linx/elf";
import { checkDialects, checkSections } from "./compatibility.ts";
import { Got } from "./got.ts";
import { buildImage } from "./image.ts";
import {
  addressOf,
  type Chunk,
  type LibraryMember,
  type LinkInput,
  type Placement,
} from "./input.ts";
import { assignAddresses, checkSize } from "./layout.ts";
import { gatherSections, type Outputs } from "./output-sections.ts";
import { provideSymbols } from "./provided-symbols.ts";
import { applyRelocations } from "./relocate.ts";
import { error } from "./report.ts";
import { resolveSymbols } from "./resolve.ts";
import { makeSymbolTable } from "./symbol-table.ts";
import { checkEntry, isInCode, reportUndefined } from "./undefined-symbols.ts";

export interface LinkOptions {
  /** `_start` by default. */
  readonly entry?: string;
  readonly library?: readonly LibraryMember[];
  /** Allows undefined symbols, and no entry point, which is then address zero. */
  readonly partial?: boolean;
}

export interface LinkResult {
  /** Absent if there are errors. */
  readonly executable?: Executable;
  /** Sorted by address. */
  readonly placements: readonly Placement[];
  /** The addresses of the relocations that a partial link has left open. */
  readonly unresolved: ReadonlySet<number>;
  readonly diagnostics: Diagnostic[];
}

export function link(
  inputs: readonly LinkInput[],
  { entry = "_start", library = [], partial = false }: LinkOptions = {},
): LinkResult {
  // Resolution comes first, because it decides which library members take part.
  const resolution = resolveSymbols(inputs, library, entry);
  const { files, globals, commons } = resolution;

  const first = files[0]?.input;
  if (!first) return refuse([error("no-input", "there is nothing to link")]);
  const { dialect } = first.object;

  const obstacles = [...checkDialects(first, files), ...checkSections(files)];
  if (obstacles.length > 0) return refuse(obstacles);

  // Every size must be known before any address, and the GOT's is the last one open.
  const got = new Got(files);
  const sections = files.flatMap(({ chunks }) => [...chunks.values()]);
  const chunks = [got.chunk, ...sections, ...commons];
  const outputs = gatherSections(chunks);

  const layout = assignAddresses(outputs, dialect);
  const excess = checkSize(layout, chunks);
  if (excess.length > 0) return refuse([...resolution.diagnostics, ...excess]);

  // With these, every symbol has its value, and the image can be filled in.
  provideSymbols(files, globals, outputs, layout);
  const image = buildImage(layout);
  const { unresolved, missing, ...patched } = applyRelocations(
    files,
    globals,
    got,
  );

  const start = globals.get(entry);
  const diagnostics = [
    ...resolution.diagnostics,
    ...(partial ? [] : checkEntry(entry, start, files)),
    ...(partial ? [] : reportUndefined(missing, files, start)),
    ...patched.diagnostics,
  ];
  const placements = listPlacements(outputs, sections);
  if (hasErrors(diagnostics)) return { placements, unresolved, diagnostics };

  const executable: Executable = {
    kind: "executable",
    dialect,
    ...image,
    symbols: makeSymbolTable(files, globals),
    entry: start && isInCode(start) ? Number(addressOf(start)) : 0,
    programHeaders: layout.programHeaders,
  };

  // The headers describe all the rest, so they are written last.
  image.segments[0]?.bytes.set(encodeHeaders(executable));
  return { executable, placements, unresolved, diagnostics };
}

function refuse(diagnostics: Diagnostic[]): LinkResult {
  return { placements: [], unresolved: new Set(), diagnostics };
}

/** The layout's own order, without the chunks that the linker made. */
function listPlacements(
  outputs: Outputs,
  sections: readonly Chunk[],
): Placement[] {
  const isFromInput = new Set(sections);
  return outputs.all
    .flatMap(({ chunks }) => chunks.filter((chunk) => isFromInput.has(chunk)))
    .flatMap(({ input, section, address }) =>
      input ? { input, section, address } : [],
    );
}
