/** What makes a link impossible before anything is laid out. */
import { recover } from "@linx/blocks";
import type { Diagnostic } from "@linx/diagnostics";
import type { Section } from "@linx/elf";
import {
  canLinkTogether,
  type Dialect,
  dialects,
  effectsOf,
  ggprNames,
  type Instruction,
  nodesOf,
  serviceRequests,
} from "@linx/isa";
import { imageOf } from "./flow.ts";
import {
  type Chunk,
  dialectOf,
  type InputFile,
  isKept,
  type LinkInput,
} from "./input.ts";
import { error, placeOf } from "./report.ts";

/** The input that decides the dialect of the program: the first with the highest precedence. */
export function leaderOf(inputs: readonly LinkInput[]): LinkInput | undefined {
  const precedenceOf = ({ object }: LinkInput): number =>
    dialects[object.dialect].precedence;
  return inputs.toSorted((a, b) => precedenceOf(b) - precedenceOf(a))[0];
}

export function checkDialects(
  leader: LinkInput,
  files: readonly InputFile[],
): Diagnostic[] {
  const program = dialects[leader.object.dialect];
  const [first] = files as [InputFile];
  const other = files.find(
    (file) => !canLinkTogether(dialectOf(file), dialectOf(first)),
  );
  if (other) return [differentDialects(first.input, other.input)];

  return files
    .filter(
      (file) =>
        dialectOf(file).systemCallRegister !== program.systemCallRegister,
    )
    .flatMap((file) => checkSystemCalls(file, leader, program));
}

function differentDialects(first: LinkInput, other: LinkInput): Diagnostic {
  const problem = error(
    "dialect",
    `cannot link different dialects: ${first.name} is \`${first.object.dialect}\` and ${other.name} is \`${other.object.dialect}\``,
    ...[other, first].map(({ name, object }) => ({
      location: { file: name },
      message: `dialect \`${object.dialect}\``,
    })),
  );
  return { ...problem, help: "assemble every file with the same `--dialect`" };
}

/** Refuses system calls in a file whose dialect has their number in another register than the program's. */
function checkSystemCalls(
  file: InputFile,
  leader: LinkInput,
  program: Dialect,
): Diagnostic[] {
  const labels = [...file.chunks.values()].filter(isKept).flatMap((chunk) => {
    const image = imageOf(file, chunk);
    const start = image.sections[0]?.address ?? 0;
    return recover(image)
      .blocks.flatMap(({ instructions }) => instructions.filter(isSystemCall))
      .map(({ address }) => ({
        location: placeOf(file.input, chunk.section, address - start),
        message: "a system call",
      }));
  });
  if (labels.length === 0) return [];

  const own = ggprNames[dialectOf(file).systemCallRegister];
  const wanted = ggprNames[program.systemCallRegister];
  const problem = error(
    "dialect",
    `${file.input.name} makes system calls with the number in ${own}, but ${leader.name} makes this a \`${program.name}\` program, which has the number in ${wanted}`,
    ...labels.slice(0, 3),
  );
  const help = `begin its source with \`.dialect ${program.name}\` and put the number in ${wanted}, or call the runtime library`;
  return [{ ...problem, help }];
}

function isSystemCall(instruction: Instruction): boolean {
  return nodesOf(effectsOf(instruction)).some((node) => {
    if (node.op !== "intrinsic" || node.name !== "systemCall") return false;
    const [request] = node.operands;
    return (
      request?.op === "constant" &&
      Number(request.value) === serviceRequests.SCT_SYS
    );
  });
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
