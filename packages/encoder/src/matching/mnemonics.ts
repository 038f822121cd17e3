/** Finding the forms that a mnemonic may stand for. */
import { getOrInsert } from "@linx/diagnostics";
import {
  dialects,
  type Form,
  type InstructionSet,
  instructionSet,
  laneHeaders,
  memoize,
  mirrorOf,
  pseudoInstructions,
  tileHeaderOf,
  withoutBstart,
} from "@linx/isa";
import type { Name } from "@linx/parser";
import { Candidate } from "./candidate.ts";
import type { Mismatch } from "./mismatch.ts";
import { perMnemonic } from "./per-mnemonic.ts";

/** The forms of a table, by mnemonic in lower case. */
const indexOf = memoize((forms: readonly Form[]) => {
  const index = new Map<string, Form[]>();
  const enter = (name: string, form: Form): void => {
    getOrInsert(index, name.toLowerCase(), () => []).push(form);
  };
  // A form's own mnemonic goes before another's alias.
  for (const form of forms) enter(form.mnemonic, form);
  for (const form of forms) {
    for (const alias of form.aliases ?? []) enter(alias, form);
  }
  return index;
});

function stemOf(mnemonic: string): string {
  return mnemonic.slice(0, Math.max(0, mnemonic.lastIndexOf(".")));
}

const knownCandidates = perMnemonic(findCandidates);

export function candidatesFor(
  isa: InstructionSet,
  written: string,
): readonly Candidate[] {
  return knownCandidates(isa, written) ?? [];
}

function findCandidates(
  isa: InstructionSet,
  written: string,
): Candidate[] | undefined {
  const mnemonic = written.toLowerCase();
  const indexes = isa.tablesNaming(mnemonic).map(indexOf);
  const found: Candidate[] = [];

  for (const stem of [mnemonic, stemOf(mnemonic)]) {
    const suffix = mnemonic.slice(stem.length);
    for (const form of indexes.flatMap((index) => index.get(stem) ?? [])) {
      const bare = suffix === "" ? {} : undefined;
      const fields = form.suffix ? form.suffix.read(suffix) : bare;
      if (fields) found.push(new Candidate(form, fields));
    }
  }
  return found.length > 0 ? found : undefined;
}

export function unknownMnemonic(isa: InstructionSet, span: Name): Mismatch {
  const mismatch = { ok: false, code: "instruction", span } as const;
  const mnemonic = span.name.toLowerCase();

  const elsewhere = Object.values(dialects).find(
    ({ name }) => candidatesFor(instructionSet(name), mnemonic).length > 0,
  );
  if (elsewhere) {
    const message = `\`${span.name}\` is an instruction of the ${elsewhere.name} dialect, not of ${isa.dialect.name}`;
    return { ...mismatch, message };
  }

  const message = `unknown instruction \`${span.name}\``;
  const mirrored = mirrorOf(mnemonic);
  if (candidatesFor(isa, mirrored).length > 0) {
    const help = `exchange the two sources, and use \`${mirrored}\``;
    return { ...mismatch, message, help };
  }

  const suffixed = [mnemonic, stemOf(mnemonic)]
    .flatMap((stem) => indexOf(isa.forms).get(stem) ?? [])
    .find((form) => form.suffix);
  const help =
    suffixed && `\`${suffixed.mnemonic}\` takes ${suffixed.suffix?.expected}`;
  const misspelt = {
    word: span.name,
    among: () => mnemonicsLike(isa, mnemonic),
  };
  return { ...mismatch, message, help, misspelt };
}

/** Every mnemonic. Those that take a suffix have the written one, if it suits them. */
function mnemonicsLike(isa: InstructionSet, written: string): string[] {
  const suffix = written.slice(stemOf(written).length);
  return [
    ...isa.forms.map((form) =>
      form.suffix?.read(suffix) ? form.mnemonic + suffix : form.mnemonic,
    ),
    ...pseudoInstructions.keys(),
    ...[...laneHeaders.keys()].map((name) => name.toUpperCase()),
    ...isa.forms.flatMap(({ mnemonic }) => {
      const operation = withoutBstart(mnemonic);
      return tileHeaderOf(isa.dialect, operation) ? [operation] : [];
    }),
  ];
}
