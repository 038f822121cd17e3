/** The cache of bytecode, on a copy of the package. Whatever becomes of it, the result is the same. */
import { spawnSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { run } from "@linx/toolchain";
import { afterAll, beforeEach, expect, it } from "vitest";
import { sample } from "../src/start/sample.ts";

const folder = mkdtempSync(join(tmpdir(), "linx-"));
afterAll(() => rmSync(folder, { recursive: true }));

const name = `as-${process.version}`;
const bundle = join(folder, "dist/as.cjs");
const cache = join(folder, "dist/cache", name);
const userCache = join(folder, "user/linx-toolchain", name);

beforeEach(() => {
  for (const old of ["dist", "user"])
    rmSync(join(folder, old), { recursive: true, force: true });
  for (const file of ["linx.cjs", "as.cjs"])
    cpSync(
      join(import.meta.dirname, "../../../dist", file),
      join(folder, "dist", file),
    );
});

function complaint(environment = {}, flags = []) {
  const env = { XDG_CACHE_HOME: join(folder, "user"), ...environment };
  const words = [...flags, join(folder, "dist/linx.cjs"), "as", "-"];
  const { status, stdout, stderr } = spawnSync(process.execPath, words, {
    cwd: folder,
    encoding: "utf8",
    input: "nonsense",
    env: { ...process.env, NODE_DISABLE_COMPILE_CACHE: undefined, ...env },
  });
  expect({ status, stdout }).toEqual({ status: 1, stdout: "" });
  return stderr.split("\n")[0];
}

const expected = "error[instruction]: unknown instruction `nonsense`";
const writtenAt = (path) => statSync(path, { bigint: true }).mtimeNs;

it("is written once, and then used", () => {
  expect(complaint()).toBe(expected);
  const first = writtenAt(cache);

  expect(complaint()).toBe(expected);
  expect(writtenAt(cache)).toBe(first);
});

it("is made again if it is damaged, or V8 has other flags", () => {
  const cases = [
    [(bytes) => bytes.fill(0x55, 1000, 2000)],
    [(bytes) => bytes.subarray(0, bytes.length / 2)],
    [() => ""],
    [(bytes) => bytes, "--no-opt"],
  ];

  complaint();
  for (const [damage, ...flags] of cases) {
    writeFileSync(cache, damage(readFileSync(cache)));
    const damagedAt = writtenAt(cache);

    expect(complaint({}, flags)).toBe(expected);
    expect(writtenAt(cache)).toBeGreaterThan(damagedAt);
  }
});

it("leaves no other file if a signal comes while it is written", () => {
  const terminateHalfway = `
    const fs = require("node:fs");
    const write = fs.writeFileSync;
    fs.writeFileSync = (path, bytes, options) => {
      write(path, bytes.subarray(0, bytes.length / 2), options);
      process.kill(process.pid, "SIGTERM");
    };
    require("./dist/linx.cjs");`;
  writeFileSync(join(folder, "terminated.cjs"), terminateHalfway);
  const { signal } = spawnSync(process.execPath, ["terminated.cjs", "as"], {
    cwd: folder,
    env: { ...process.env, NODE_DISABLE_COMPILE_CACHE: undefined },
  });
  expect(signal).toBe("SIGTERM");

  expect(complaint()).toBe(expected);
  expect(readdirSync(join(folder, "dist/cache"))).toEqual([name]);
});

it("is not used for a bundle that has changed, though not in length or date", () => {
  utimesSync(bundle, 1, 1);
  complaint();

  const source = readFileSync(bundle, "utf8");
  writeFileSync(bundle, source.replaceAll("unknown ins", "strange ins"));
  utimesSync(bundle, 1, 1);
  expect(complaint()).toBe(expected.replace("unknown", "strange"));
});

it("goes to the user's folder if the package cannot take it, and else nowhere", () => {
  // Unlike a permission, this stops root too.
  writeFileSync(join(folder, "dist/cache"), "");

  expect(complaint({ XDG_CACHE_HOME: bundle })).toBe(expected);
  expect(complaint()).toBe(expected);
  expect(existsSync(userCache)).toBe(true);
});

it("is off when Node's own is", () => {
  expect(complaint({ NODE_DISABLE_COMPILE_CACHE: "1" })).toBe(expected);
  expect([cache, userCache].filter(existsSync)).toEqual([]);
});

it("warms up on a program that runs to its end", () => {
  expect(run({ files: [sample] })).toMatchObject({
    diagnostics: [],
    ending: "exit",
  });
});
