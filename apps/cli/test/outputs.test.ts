import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, it } from "vitest";
import { writeOutputs } from "../src/host/outputs.ts";
import { StreamedFile } from "../src/host/streamed-file.ts";

const binary = join(import.meta.dirname, "../bin/linx.cjs");
let folder = "";
const at = (name) => join(folder, name);
const textOf = (name) => fs.readFileSync(at(name), "utf8");

beforeEach(() => {
  folder = fs.mkdtempSync(join(tmpdir(), "linx-"));
});
afterEach(() => fs.rmSync(folder, { recursive: true }));

function writeWhole(path) {
  writeOutputs([{ path, bytes: Buffer.from("new") }], []);
}

function writeStreamed(path) {
  const file = new StreamedFile(path);
  file.write("new");
  file.close();
}

describe.each([writeWhole, writeStreamed])("%o", (write) => {
  it.each([0o600, 0o666, 0o750])("keeps the mode %i", (mode) => {
    fs.writeFileSync(at("out"), "earlier");
    fs.chmodSync(at("out"), mode);
    write(at("out"));
    expect(fs.statSync(at("out")).mode & 0o777).toBe(mode);
    expect(textOf("out")).toBe("new");
  });

  it("follows links to a file that is not there, and then is", () => {
    fs.mkdirSync(at("a/b"), { recursive: true });
    fs.symlinkSync("a/b", at("short"));
    fs.symlinkSync("short/../second", at("first"));
    fs.symlinkSync("target", at("a/second"));

    write(at("first"));
    write(at("first"));
    expect(textOf("a/target")).toBe("new");
    expect(fs.readlinkSync(at("a/second"))).toBe("target");
    expect(fs.readdirSync(at("a")).sort()).toEqual(["b", "second", "target"]);
  });

  it("refuses a link to itself", () => {
    fs.symlinkSync("loop", at("loop"));
    expect(() => write(at("loop"))).toThrow(/cannot write .*symbolic links/);
  });

  it("takes the longest name", () => {
    write(at("x".repeat(255)));
    expect(textOf("x".repeat(255))).toBe("new");
  });
});

it.each([
  ["644", "755"],
  ["600", "700"],
  ["664", "775"],
  ["744", "744"],
])("an executable over a file of mode %s has the mode %s", (earlier, mode) => {
  fs.writeFileSync(at("out"), "earlier");
  fs.chmodSync(at("out"), earlier);
  writeOutputs(
    [{ path: at("out"), bytes: Buffer.from("new"), isExecutable: true }],
    [],
  );
  expect((fs.statSync(at("out")).mode & 0o777).toString(8)).toBe(mode);
});

it.each(["SIGINT", "SIGTERM"])(
  "leaves no temporary after %s",
  async (signal) => {
    fs.writeFileSync(at("k.s"), ".data\n.zero 1 << 24");
    const child = spawn(process.execPath, [binary, "as", "k.s"], {
      cwd: folder,
    });
    const watcher = fs.watch(folder, () => child.kill(signal));
    await once(child, "exit");
    watcher.close();

    expect(fs.readdirSync(folder).sort()).toEqual(["a.out", "k.s"]);
    expect(fs.statSync(at("a.out")).size).toBeGreaterThan(1 << 24);
  },
  30_000,
);

it("leaves no temporary after a signal during the debugger's save, and goes no further", async () => {
  fs.writeFileSync(
    at("k.s"),
    ".globl _start\n_start: BSTART DIRECT, _start\nBSTOP\n.comm x, 1 << 20",
  );
  const child = spawn(process.execPath, [binary, "debug", "k.s"], {
    cwd: folder,
  });
  const watcher = fs.watch(folder, () => child.kill("SIGTERM"));
  child.stdin.end("save x.npy x:u64\ncontinue\n");
  const ending = await once(child, "exit");
  watcher.close();

  expect(ending).toEqual([null, "SIGTERM"]);
  expect(fs.readdirSync(folder).sort()).toEqual(["k.s", "x.npy"]);
  expect(fs.statSync(at("x.npy")).size).toBeGreaterThan(1 << 20);
}, 30_000);

it("leaves the earlier trace, and nothing else, when a run is terminated", async () => {
  const print =
    "BSTART.SYS; li 1, ->a0; mv sp, ->a1; li 1, ->a2; li 64, ->a7; acrc 1";
  fs.writeFileSync(
    at("k.s"),
    `.globl _start\n_start: ${print}\n1: BSTART DIRECT, 1b\nBSTOP`,
  );
  fs.writeFileSync(at("trace"), "earlier");
  const words = [binary, "run", "k.s", "--trace-file", "trace"];
  const child = spawn(process.execPath, words, { cwd: folder });
  await once(child.stdout, "data");
  child.kill("SIGTERM");

  expect(await once(child, "exit")).toEqual([null, "SIGTERM"]);
  expect(fs.readdirSync(folder).sort()).toEqual(["k.s", "trace"]);
  expect(textOf("trace")).toBe("earlier");
}, 30_000);
