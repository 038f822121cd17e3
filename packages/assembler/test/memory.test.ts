import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { run } from "./assembled.ts";

setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");

function bytesInUse() {
  // Buffers that one collection finds dead are counted off by the next.
  collect();
  collect();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

/** A function of its own, as a frame that is still running may hold the text. */
function assembleAround(line, size) {
  run(`${line}\n#${"-".repeat(size)}\n${line}`);
}

test("earlier sources are not kept in memory", () => {
  const size = 4_000_000;
  const lines = [
    "BSTART.STD a_word_that_is_no_branch_type",
    "v.fcvt.fp162e5m2 vt#1.fh, ->vt.b",
    "v.add vt#1.reuse.sw, vt#2.reuse.sw, ->vt.w",
  ];
  // In another case, so that the words below are new.
  run(lines.join("\n").toUpperCase());

  const before = bytesInUse();
  for (const line of lines) assembleAround(line, size);
  run("BSTOP");
  expect(bytesInUse() - before).toBeLessThan(size / 2);
});

test("a long stretch of zeros takes no memory", () => {
  const size = 200 * 2 ** 20;
  const before = process.memoryUsage.rss();
  const { object } = run(`.data; .byte 1; .balign 8; .zero ${size}; .byte 2`);

  expect(process.memoryUsage.rss() - before).toBeLessThan(size / 2);
  const { bytes } = object.sections.find(({ name }) => name === ".data");
  expect([bytes.length, bytes[0], bytes.at(-1)]).toEqual([size + 9, 1, 2]);
});
