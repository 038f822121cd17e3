/** For each reader: how to `make` a bad input, and the tools to `feed` it to. */

import { readElf, writeElf } from "@linx/elf";
import { encode } from "@linx/encoder";
import { instructionSet } from "@linx/isa";
import { times } from "@linx/test-support/random";
import { assemble, check, disassemble, link } from "../../src/index.ts";
import * as corpus from "./corpus.ts";
import { damageBytes, damageText, soup } from "./damage.ts";

const { helperObject, programObject } = corpus;

function badText(random, language) {
  return random.oneIn(8)
    ? soup(random, language.words)
    : damageText(random, random.pick(language.texts), language);
}

function linkOptions(random) {
  return {
    map: true,
    gcSections: random.oneIn(2),
    outputFormat: random.pick(["elf", "elf", "binary", "verilog"]),
  };
}

function disassemblies(file) {
  const tables = ["sections", "symbols", "relocations", "contents"];
  return [["code", "lines", ...tables], ["assembly"]].map((show) =>
    disassemble({ file, show }),
  );
}

function sources(language) {
  return {
    make: (random) => ({
      contents: badText(random, language),
      options: {
        dialect: random.oneIn(5) ? "llvm" : "manual",
        compress: random.oneIn(4),
        debugInfo: random.oneIn(4),
        listing: random.oneIn(4),
      },
    }),
    feed({ contents, options }) {
      const file = { name: "a.s", contents };
      const include = corpus.includesOf(contents);
      const assembled = assemble({ file, include, ...options });
      if (!assembled.object) return [assembled];

      const files = [{ name: "a.o", contents: assembled.object }, helperObject];
      return [assembled, link({ files })];
    },
  };
}

function binaries(make, companion) {
  return {
    make: (random) => ({
      contents: make(random),
      options: linkOptions(random),
    }),
    feed({ contents, options }) {
      const file = { name: "bad", contents };
      return [
        link({ files: [companion, file], ...options }),
        check({ files: [file] }),
        ...disassemblies(file),
      ];
    },
  };
}

/** Most random bits are no instruction, so these have the fixed bits of some form. */
function randomInstruction(random, dialect) {
  const { forms } = instructionSet(dialect);
  const isStructure = random.oneIn(2);
  const form = random.pick(
    forms.filter(
      ({ role }) =>
        !isStructure || role.kind === "header" || role.kind === "descriptor",
    ),
  );
  const fields = [...form.layout.fields.values()].map(({ name, width }) => [
    name,
    Number(random.unsigned(random.pick([Math.min(width, 2), width]))),
  ]);

  const { low, high } = encode(form, Object.fromEntries(fields));
  return [
    ...new Uint8Array(Uint32Array.of(low, high).buffer, 0, form.layout.size),
  ];
}

function randomCode(random) {
  const dialect = random.pick(["manual", "manual", "llvm"]);
  const pieces = times(1 + random.below(24), () =>
    random.oneIn(30)
      ? [random.below(256), random.below(256)]
      : randomInstruction(random, dialect),
  );
  const bytes = Uint8Array.from(pieces.flat());

  const { file } = readElf(helperObject.contents);
  const text = file.sections.find(({ flags }) => flags.execute);
  Object.assign(text, { bytes, size: bytes.length });
  return writeElf({ ...file, dialect });
}

export const subjects = {
  instructions: sources(corpus.instructions),
  directives: sources(corpus.directives),
  scripts: {
    make: (random) => ({
      contents: badText(random, corpus.scripts),
      options: linkOptions(random),
    }),
    feed: ({ contents, options }) => [
      link({
        files: [programObject, helperObject],
        scripts: [{ name: "a.ld", contents }],
        ...options,
      }),
    ],
  },
  objects: binaries(
    (random) =>
      damageBytes(
        random,
        random.pick([programObject, random.pick(corpus.objects)]).contents,
      ),
    helperObject,
  ),
  executables: binaries(
    (random) => damageBytes(random, corpus.executable),
    helperObject,
  ),
  archives: binaries(
    (random) => damageBytes(random, corpus.archive),
    programObject,
  ),
  code: binaries(randomCode, programObject),
};
