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
} from "../sections/outputs.ts";
import type { OutputStep } from "./plan.ts";

export function classify(
  statement: script.Output,
  runs: Chunk[][],
): OutputSection {
  const name = statement.name.text;
  const [usualKind = "zeros", usualType] = standardSections.get(name) ?? [];
  const chunks = runs.flat().filter(takesRoom);

  const kind = statement.isNoLoad ? "zeros" : (kindOfAll(chunks) ?? usualKind);
  const fallback = kind === "zeros" ? "nobits" : "progbits";
  const type = kind === usualKind ? usualType : undefined;
  return newOutput(name, kind, type ?? fallback, runs);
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
  const refuse = (culprit: Chunk | undefined, clash: string): ScriptError[] => {
    if (!culprit) return [];

    const owner = culprit.file?.input.name ?? "the linker";
    const message = `\`${text}\` cannot hold \`${culprit.section.name}\` of ${owner}: ${clash}`;
    return [new ScriptError("script", message, place)];
  };

  if (statement.isNoLoad)
    return refuse(chunks.find(hasContents), "`NOLOAD` would lose its contents");
  if (section.kind !== "code") return [];
  return refuse(
    chunks.find(isVariable),
    "a section cannot be both writable and executable",
  );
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
