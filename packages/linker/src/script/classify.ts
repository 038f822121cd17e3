/** What sort of output section a script has described, which its inputs decide. */
import { ScriptError, type script } from "@linx/parser";
import type { Chunk } from "../input/input.ts";
import {
  chunksOf,
  hasStem,
  kindOf,
  listedIn,
  newOutput,
  type OutputSection,
  type SectionKind,
  standardSections,
  typeFor,
} from "../sections/outputs.ts";
import type { OutputStep } from "./steps.ts";

export function classify(
  statement: script.Output,
  runs: Chunk[][],
): OutputSection {
  const name = statement.name.text;
  const [usualKind = "zeros", usualType] = standardSections.get(name) ?? [];
  const chunks = runs.flat().filter(takesRoom);

  const kind = statement.type ? "zeros" : (kindOfAll(chunks) ?? usualKind);
  const areNotes =
    chunks.length > 0 && chunks.every(({ section }) => section.type === "note");
  const fallback = typeFor(kind, areNotes);
  const type = kind === usualKind ? usualType : undefined;
  const holdsVariables = kind === "code" && chunks.some(isVariable);
  return { ...newOutput(name, kind, type ?? fallback, runs), holdsVariables };
}

/** A synthetic section counts even if it is empty, since the GOT has no size yet. */
function takesRoom({ section, file }: Chunk): boolean {
  return section.size > 0 || file === undefined;
}

function kindOfAll(chunks: readonly Chunk[]): SectionKind | undefined {
  const found = new Set(chunks.map(({ section }) => kindOf(section)));
  if (found.has("code")) return "code";
  if (found.has("zeros") && found.size > 1) return "data";
  return found.has("data") ? "data" : [...found][0];
}

export function checkContents({
  section,
  statement,
}: OutputStep): ScriptError[] {
  if (!statement) return [];

  const { text, place } = statement.name;
  const chunks = chunksOf(section).filter(takesRoom);
  if (statement.type === "INFO" || statement.type === "COPY") {
    const moves = statement.contents.some(({ kind }) => kind === "assignment");
    const message = `a section of type \`${statement.type}\` may hold only sections that are not allocated; \`NOLOAD\` reserves memory`;
    return moves || chunks.length > 0
      ? [new ScriptError("unsupported", message, place)]
      : [];
  }

  const lost = statement.type === "NOLOAD" && chunks.find(hasContents);
  if (!lost) return [];
  const owner = lost.file?.input.name ?? "the linker";
  const message = `\`${text}\` cannot hold \`${lost.section.name}\` of ${owner}: \`NOLOAD\` would lose its contents`;
  return [new ScriptError("script", message, place)];
}

function hasContents({ section, file }: Chunk): boolean {
  return (
    file === undefined ||
    section.relocations.length > 0 ||
    section.bytes.some((byte) => byte !== 0)
  );
}

/** Tables of addresses are writable only for the sake of a dynamic loader. */
function isVariable(chunk: Chunk): boolean {
  const { section, file } = chunk;
  const isTable =
    file === undefined ||
    listedIn(chunk) ||
    hasStem(section.name, ".data.rel.ro");
  return section.flags.write && !isTable;
}
