/** After each of a series of operations, an archive must have the bytes that GNU ar gives it. */
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { Random, times } from "@linx/test-support/random";
import { seedsFor } from "@linx/test-support/sizes";
import { afterAll, expect, test } from "vitest";
import { operations } from "../src/build/archiver.ts";

const folder = mkdtempSync(join(tmpdir(), "linx-ar-"));
afterAll(() => rmSync(folder, { recursive: true }));

const gnu = (...words) => spawnSync("ar", words, { encoding: "utf8" });
const hasGnu = /^GNU ar/.test(gnu("--version").stdout ?? "");
const files = ["a", "b", "c", "d", "a-name-that-is-rather-long"].map((name) =>
  join(folder, name),
);

function requestOf(random, present) {
  const letter = present.length > 2 ? random.pick([..."rqdm"]) : "q";
  const choices = letter === "m" ? present : files;
  const chosen = times(1 + random.below(3), () => random.pick(choices));
  const names = "qd".includes(letter) ? chosen : [...new Set(chosen)];

  const beside =
    "rm".includes(letter) &&
    random.pick([
      undefined,
      ...present.filter((each) => !names.includes(each)),
    ]);
  // GNU ar does not replace a member that already follows its anchor.
  const anchor = beside
    ? { name: basename(beside), isAfter: letter === "m" && random.oneIn(2) }
    : undefined;
  return { letter, names, anchor };
}

test.for(seedsFor(5, 100))("series %i", (seed, { skip }) => {
  skip(!hasGnu, "GNU ar is not installed");
  const random = new Random(seed);
  const [path, theirs] = ["ours", "theirs"].map((name) =>
    join(folder, `${name}${seed}.a`),
  );

  for (let step = 0; step < 8; step++) {
    for (const file of files)
      writeFileSync(file, `${step}`.repeat(random.below(4)));
    const listed = gnu("t", theirs).stdout.split("\n").filter(Boolean);
    const { letter, names, anchor } = requestOf(
      random,
      listed.map((name) => join(folder, name)),
    );

    const side = anchor ? [anchor.isAfter ? "-a" : "-b"] : [];
    const words = [
      `-${letter}D`,
      ...side,
      anchor?.name ?? [],
      theirs,
      ...names,
    ].flat();
    expect(gnu(...words).status).toBe(0);
    operations[letter]({ path, names, anchor });
    expect(readFileSync(path, "latin1"), `${listed}: ${words.join(" ")}`).toBe(
      readFileSync(theirs, "latin1"),
    );
  }
});
