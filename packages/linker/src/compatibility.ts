/** What makes a link impossible before anything is laid out. */
import type { Diagnostic } from "@linx/diagnostics";
import type { Section } from "@linx/elf";
import { type Chunk, type InputFile, isKept, type LinkInput } from "./input.ts";
import { error, placeOf } from "./report.ts";

export function checkDialects(
  first: LinkInput,
  files: readonly InputFile[],
): Diagnostic[] {
  const { dialect } = first.object;
  const other = files.find(({ input }) => input.object.dialect !== dialect);
  if (!other) return [];

  const { name, object } = other.input;
  const problem = error(
    "dialect",
    `cannot link different dialects: ${first.name} is \`${dialect}\` and ${name} is \`${object.dialect}\``,
    { location: { file: name }, message: `dialect \`${object.dialect}\`` },
    { location: { file: first.name }, message: `dialect \`${dialect}\`` },
  );
  return [
    { ...problem, help: "assemble every file with the same `--dialect`" },
  ];
}

export function checkSections(chunks: readonly Chunk[]): Diagnostic[] {
  return chunks.flatMap((chunk) => {
    const { file, section } = chunk;
    const trait = unsupportedTrait(section);
    if (!trait || !file || !isKept(chunk)) return [];

    return error(
      "unsupported",
      `section \`${section.name}\` is ${trait}, which is not supported`,
      { location: placeOf(file.input, section, 0) },
    );
  });
}

function unsupportedTrait({ flags }: Section): string | undefined {
  if (flags.tls) return "thread-local";
  if (flags.write && flags.execute) return "both writable and executable";
  return undefined;
}
