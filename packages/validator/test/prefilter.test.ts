/**
 * Pre-decoding and the prefilter change no result: it is what reading each block and giving it to every rule would give.
 * `LINX_SEEDS=5000 npx vitest run prefilter` tries more programs.
 */

import { assemble } from "@linx/assembler";
import { BlockTable, Image, recover } from "@linx/blocks";
import { SourceFile } from "@linx/diagnostics";
import { readElf, writeElf } from "@linx/elf";
import { fixturesIn } from "@linx/test-support/fixtures";
import { Random, times } from "@linx/test-support/random";
import { seedsFor } from "@linx/test-support/sizes";
import { describe, expect, it } from "vitest";
import { validate } from "../src/index.ts";
import { randomCode } from "./random-code.ts";

const seeds = seedsFor(50, 100);

function rowsOf(table) {
  return times(table.length, (row) => ({
    address: table.address(row),
    end: table.end(row),
    kind: table.head(row).kind.name,
    branch: table.head(row).branch,
    target: table.target(row),
    returnPoint: table.returnPoint(row),
  }));
}

function formsOf(table, row) {
  const first = table.firstInstruction(row);
  const count = table.firstInstruction(row + 1) - first;
  return times(count, (at) => table.form(first + at).mnemonic);
}

/** Gives the codes that were found, and how many blocks were predecoded. */
function expectSameBothWays(image, name) {
  const quick = recover(image);
  const findings = validate(image, {}, quick);
  const { table, blocks } = quick;
  const thorough = {
    ...quick,
    table: new BlockTable(image).mergedWith(blocks),
  };

  expect(rowsOf(table), name).toEqual(rowsOf(thorough.table));
  expect(findings, name).toEqual(validate(image, {}, thorough));

  const predecoded = [...blocks.keys()].filter((row) =>
    table.isPredecoded(row),
  );
  const read = predecoded.map((row) => {
    const { header, descriptors, instructions, isCutShort } = blocks[row];
    const all = [...new Set([header, ...instructions])];
    const isPlain = descriptors.length === 0 && !isCutShort;
    return isPlain && all.map(({ form }) => form.mnemonic);
  });
  expect(
    predecoded.map((row) => formsOf(table, row)),
    name,
  ).toEqual(read);
  return {
    codes: findings.map(({ code }) => code),
    predecoded: predecoded.length,
  };
}

describe.each(["manual", "llvm"])("in the %s dialect", (dialect) => {
  it("random blocks have the same findings both ways", () => {
    const results = seeds.map((seed) => {
      const { file, unresolved } = randomCode(new Random(seed), dialect, 30);
      return expectSameBothWays(
        new Image(file, { unresolved }),
        `seed ${seed}`,
      );
    });

    const predecoded = results.reduce((sum, each) => sum + each.predecoded, 0);
    expect(predecoded).toBeGreaterThan(15 * seeds.length);
    expect([...new Set(results.flatMap(({ codes }) => codes))]).toEqual(
      expect.arrayContaining(
        "A3 A4 A13 A14 A15 C3 C4 C5 C29 bad-target frame no-header".split(" "),
      ),
    );
  });

  it("so have the fixtures of blocks, as they are and with bytes changed", () => {
    const random = new Random(56);
    const objects = fixturesIn("blocks")
      .map(({ name, contents }) => ({
        name,
        ...assemble(new SourceFile(name, contents), { dialect }),
      }))
      .filter(({ object }) => object);
    expect(objects.length).toBeGreaterThan(10);

    for (const { name, object } of objects) {
      const { file } = readElf(writeElf(object));
      const { bytes } = file.sections.find(({ flags }) => flags.execute);
      for (let round = 0; round < seeds.length / 50; round++) {
        expectSameBothWays(new Image(file), `${name}, round ${round}`);
        bytes[random.below(bytes.length)] ^= 1 << random.below(8);
      }
    }
  });
});
