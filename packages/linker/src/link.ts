import { type Diagnostic, hasErrors, type SourceFile } from "@linx/diagnostics";
import { type Executable, encodeHeaders, retiredCodeOf } from "@linx/elf";
import { currentDialect, type DialectName, defaultDialect } from "@linx/isa";
import {
  checkDialects,
  checkSections,
  leaderOf,
} from "./input/compatibility.ts";
import {
  addressOf,
  type LibraryMember,
  type LinkInput,
  type Placement,
} from "./input/input.ts";
import { error } from "./input/report.ts";
import {
  checkConstructors,
  checkFragments,
  checkLists,
  reverseOldLists,
} from "./layout/constructors.ts";
import { buildImage } from "./layout/image.ts";
import { checkHeaderCount, layOutByDefault } from "./layout/layout.ts";
import { enclosedChunks, provideSymbols } from "./layout/provided-symbols.ts";
import { writeMap } from "./output/map-file.ts";
import { makeSymbolTable } from "./output/symbol-table.ts";
import {
  anchorEntry,
  checkEntry,
  isInCode,
  reportUndefined,
} from "./output/undefined-symbols.ts";
import { linkDebugSections } from "./relocations/debug-sections.ts";
import { applyRelocations } from "./relocations/relocate.ts";
import {
  type Demands,
  type Resolution,
  type ResolutionOptions,
  resolveSymbols,
} from "./resolution/resolve.ts";
import { planOutputs } from "./script/plan.ts";
import { readScripts } from "./script/read.ts";
import { runScript } from "./script/run.ts";
import { buildIdNote, fillBuildId, type Hash } from "./sections/build-id.ts";
import { removeUnused } from "./sections/gc-sections.ts";
import { Got } from "./sections/got.ts";
import { foldBodies } from "./sections/icf.ts";
import { mergeConstants } from "./sections/merge.ts";
import { chunksOf, type OutputSection } from "./sections/outputs.ts";
import {
  removeReplacedBodies,
  reportStrayBodies,
} from "./sections/replaced-bodies.ts";

export interface LinkOptions extends ResolutionOptions {
  /** By default the script's, or else `_start`. */
  readonly entry?: string;
  /** The last library, made for the program's dialect. Its definitions yield to those of other members. */
  readonly runtime?: (dialect: DialectName) => readonly LibraryMember[];
  /** Linker scripts, read in order as if they were one. */
  readonly scripts?: readonly SourceFile[];
  /** Symbols that count as used, though they need not be defined. */
  readonly keep?: readonly string[];
  readonly gcSections?: boolean;
  /** Is told of each section with contents that `gcSections` leaves out. */
  readonly onUnused?: (file: string, section: string) => void;
  /** Whether identical bodies are stored once. The default is true. */
  readonly fold?: boolean;
  /** Makes the identifier of a `.note.gnu.build-id`. */
  readonly buildId?: Hash;
  /** Allows undefined symbols, and no entry point, which is then address zero. */
  readonly partial?: boolean;
}

export interface LinkResult {
  /** Absent if there are errors, and so is the map. */
  readonly executable?: Executable;
  map?(): string;
  /** Sorted by address. */
  readonly placements: readonly Placement[];
  /** The addresses of the relocations that a partial link has left unresolved. */
  readonly unresolved: ReadonlySet<number>;
  readonly diagnostics: Diagnostic[];
}

export function link(
  inputs: readonly LinkInput[],
  options: LinkOptions = {},
): LinkResult {
  const { scripts = [], fold = true, partial = false } = options;
  const { keep = [], buildId } = options;
  const script = readScripts(scripts);
  if (script.diagnostics.length > 0) return refuse(script.diagnostics);

  // Resolution comes first, because it decides which library members take part.
  const entry = options.entry ?? script.entry ?? "_start";
  const roots = [entry, ...keep, ...script.uses];
  const resolution = resolveInDialect(inputs, options, {
    roots: [entry, ...keep, ...script.needs],
    overruled: script.overrules,
  });
  const { files, globals, commons, isReferenced, undefinedNames } = resolution;
  if (resolution.failures.length > 0) return refuse(resolution.failures);

  const leader = leaderOf(files.map(({ input }) => input));
  if (!leader) return refuse([error("no-input", "there is nothing to link")]);
  const dialect = currentDialect(leader.object.dialect);

  // The order comes before any removal, because it decides what code falls through into.
  const got = new Got();
  const sections = files.flatMap(({ chunks }) => [...chunks.values()]);
  const notes = buildId ? [buildIdNote(buildId)] : [];
  const chunks = [got.chunk, ...notes, ...sections, ...commons];
  const plan = planOutputs(script, chunks, files);
  const { outputs } = plan;
  removeReplacedBodies(files, globals);
  if (options.gcSections) {
    const kept = [...plan.kept, ...enclosedChunks(outputs, isReferenced)];
    const unused = removeUnused(outputs, roots, kept, globals);
    for (const { file, section } of unused)
      if (file && section.size > 0)
        options.onUnused?.(file.input.name, section.name);
  }

  const inputErrors = [
    ...checkDialects(leader, files),
    ...checkSections(sections),
    ...checkLists(files),
    ...plan.diagnostics,
  ];
  if (inputErrors.length > 0) return refuse(inputErrors);

  // Every size must be known before any address, and the GOT's depends on what is kept.
  mergeConstants(outputs, globals);
  if (fold) foldBodies(outputs, roots, globals);
  got.allocate(files);

  const standard = script.hasLayout
    ? undefined
    : layOutByDefault(outputs, globals, dialect);
  const scripted = runScript(plan.steps, {
    outputs,
    globals,
    undefinedNames,
    assigned: script.defines,
    dialect,
  });
  const layout = standard ?? scripted;
  const layoutErrors = [
    ...(standard?.diagnostics ?? []),
    ...scripted.diagnostics,
    ...checkHeaderCount(layout),
  ];
  if (layoutErrors.length > 0)
    return refuse([...resolution.diagnostics, ...layoutErrors]);

  // With these, every symbol has its value, and the image can be filled in.
  provideSymbols(undefinedNames, globals, outputs, layout, got.chunk);
  const image = buildImage(layout);
  const { unresolved, missing, absences, ...patched } = applyRelocations(
    resolution,
    got,
  );
  reverseOldLists(outputs);
  const debug = linkDebugSections(files, globals);

  // A script may put `.init` at an address that the hardware jumps to.
  const hasOwnStartUp = script.hasLayout && !isReferenced("__init_array_start");
  const start = anchorEntry(globals.get(entry), outputs);
  const diagnostics = [
    ...resolution.diagnostics,
    ...(partial ? [] : checkEntry(entry, start, files)),
    ...(partial ? [] : reportUndefined(missing, files, start)),
    ...(partial ? [] : reportStrayBodies(files, globals, keep)),
    ...(script.hasLayout ? checkConstructors(outputs, globals) : []),
    ...(partial || hasOwnStartUp ? [] : checkFragments(files, globals, roots)),
    ...patched.diagnostics,
    ...debug.diagnostics,
  ];
  const placements = listPlacements(outputs);
  if (hasErrors(diagnostics)) return { placements, unresolved, diagnostics };

  const { programHeaders } = layout;
  const retiredCode = retiredCodeOf(placements);
  const executable: Executable = {
    kind: "executable",
    dialect,
    segments: image.segments,
    sections: [...image.sections, ...debug.sections],
    symbols: makeSymbolTable(files, globals, undefinedNames, outputs, absences),
    entry: start && isInCode(start) ? Number(addressOf(start)) : 0,
    ...(retiredCode.length > 0 && { retiredCode }),
    ...(programHeaders && { programHeaders }),
  };

  // The headers describe all the rest, so they are written last.
  if (programHeaders) image.segments[0]?.bytes.set(encodeHeaders(executable));
  if (buildId && notes[0])
    fillBuildId(notes[0], buildId, [...image.segments, ...debug.sections]);

  const { regions } = scripted;
  const map = (): string =>
    writeMap({ files, chunks, outputs, globals, regions });
  return { executable, map, placements, unresolved, diagnostics };
}

/** A member of an archive may change the program's dialect, and with it the runtime. */
function resolveInDialect(
  inputs: readonly LinkInput[],
  { library = [], runtime, ...options }: LinkOptions,
  demands: Demands,
): Resolution {
  const resolveFor = (dialect: DialectName): Resolution => {
    const members = runtime?.(currentDialect(dialect)) ?? [];
    const fallbacks = members.map((member) => ({
      ...member,
      isFallback: true,
    }));
    return resolveSymbols(inputs, {
      ...options,
      ...demands,
      library: [...library, ...fallbacks],
    });
  };

  const guess = leaderOf(inputs)?.object.dialect ?? defaultDialect;
  const resolution = resolveFor(guess);
  const leader = leaderOf(resolution.files.map(({ input }) => input));
  const dialect = leader?.object.dialect ?? guess;
  return runtime && dialect !== guess ? resolveFor(dialect) : resolution;
}

function refuse([...diagnostics]: readonly Diagnostic[]): LinkResult {
  return { placements: [], unresolved: new Set(), diagnostics };
}

/** Without the chunks that the linker made. */
function listPlacements(outputs: readonly OutputSection[]): Placement[] {
  const placements: Placement[] = [];
  for (const { file, section, address } of outputs.flatMap(chunksOf)) {
    if (file?.chunks.has(section))
      placements.push({ input: file.input, section, address });
  }
  return placements.sort(
    (a, b) => a.address - b.address || a.section.size - b.section.size,
  );
}
