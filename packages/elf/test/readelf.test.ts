import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { caseCount } from "@linx/test-support/sizes";
import fc from "fast-check";
import { beforeEach, expect, test } from "vitest";
import { writeElf } from "../src/index.ts";
import { anyExecutable, sampleExecutable, sampleObject } from "./models.ts";

const hasReadelf = /GNU/.test(spawnSync("readelf", ["--version"]).stdout);
beforeEach(({ skip }) => skip(!hasReadelf, "GNU readelf is not installed"));

/** What readelf prints, with single spaces. It must not complain. */
function readelf(model) {
  const folder = mkdtempSync(join(tmpdir(), "linx-elf-"));
  const path = join(folder, "file");
  writeFileSync(path, writeElf(model));
  const { status, stdout, stderr } = spawnSync("readelf", ["-a", "-W", path], {
    encoding: "utf8",
    env: { ...process.env, LC_ALL: "C" },
  });
  rmSync(folder, { recursive: true });

  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  expect(stdout).not.toMatch(/warning|error|corrupt/i);
  return stdout.replace(/ +/g, " ");
}

test("readelf sees in an object what the model holds", () => {
  const text = readelf(sampleObject());
  expect(text).toContain("Type: REL");
  expect(text).toMatch(/Machine: .*(0x105|Linx)/i);
  expect(text).toMatch(/\.text PROGBITS 0+ \w+ 00000c 00 AX 0 0 4/);
  expect(text).toMatch(/\.rodata\.str1\.1 PROGBITS 0+ \w+ 000003 01 AMS/);
  expect(text).toMatch(/\.bss NOBITS 0+ \w+ 100000 00 WA 0 0 64/);
  expect(text).toMatch(/COMDAT group .*\[twice\] contains 2 sections/);
  expect(text).toMatch(/^0{16} \w{8}00000005 .* puts - 2$/m);
  expect(text).toMatch(/^0{15}8 \w{8}0000000f .* \.rodata\.str1\.1 \+ 1$/m);
  expect(text).toMatch(/0+2 10 FUNC GLOBAL DEFAULT \d+ main/);
  expect(text).toMatch(/NOTYPE WEAK HIDDEN \d+ twice/);
  expect(text).toMatch(/0+10 48 OBJECT GLOBAL DEFAULT COM pool/);
  expect(text).toMatch(/Linx 0x0000000b.*02 00 00 00 6d 61 6e 75 61 6c 00/s);
});

test("readelf sees in an executable what the model holds", () => {
  const text = readelf(sampleExecutable());
  expect(text).toContain("Type: EXEC");
  expect(text).toContain("Entry point address: 0x40001002");
  expect(text).toMatch(/LOAD 0x000000 0x0+40000000 .* R 0x1000/);
  expect(text).toMatch(/LOAD 0x001000 0x0+40001000 \w+ 0x000004 0x000004 R E/);
  expect(text).toMatch(/LOAD 0x002000 0x0+40002000 \w+ 0x000002 0x005010 RW/);
  expect(text).toMatch(/00 \.note\.linx \n 01 \.text \n 02 \.data \.bss/);
});

test("readelf accepts an empty object", () => {
  const empty = { kind: "object", dialect: "llvm", sections: [], symbols: [] };
  expect(readelf(empty)).toContain(".note.linx");
});

test("every segment has the same place in its page in the file and in memory", () => {
  for (const model of fc.sample(anyExecutable, {
    seed: 233,
    numRuns: caseCount(3, 10),
  })) {
    const loads = [...readelf(model).matchAll(/LOAD (\w+) (\w+)/g)];
    expect(loads.map(([, offset]) => offset % 4096)).toEqual(
      model.segments.map(({ address }) => address % 4096),
    );
  }
});
