/** GNU binutils as a peer. Objects that hold only data are the same on every machine, but for its number. */
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readElf, writeElf } from "@linx/elf";
import { afterAll } from "vitest";

/** The tools work in a folder that lasts as long as the test file. */
export function gnuTools() {
  const folder = mkdtempSync(join(tmpdir(), "linx-gnu-"));
  afterAll(() => rmSync(folder, { recursive: true }));

  const save = (name, bytes) => writeFileSync(join(folder, name), bytes);
  const load = (name) => new Uint8Array(readFileSync(join(folder, name)));

  function host(line, input) {
    const [tool, ...words] = line.split(" ");
    const env = { ...process.env, LC_ALL: "C" };
    return spawnSync(tool, words, {
      cwd: folder,
      encoding: "utf8",
      input,
      env,
    });
  }

  /** The peer is the host's, if that makes little-endian ELF64. */
  function findMachine() {
    if (!/^GNU ld/.test(host("ld --version").stdout ?? "")) return undefined;
    if (host("as -o empty.o", "").status !== 0) return undefined;
    const bytes = load("empty.o");
    return bytes[4] === 2 && bytes[5] === 1 ? bytes.slice(18, 20) : undefined;
  }

  const ourMachine = [5, 1];
  const machine = findMachine();
  const lacksGnu = [!machine, "GNU binutils for ELF64 are not installed"];

  function forHost({ object }) {
    const bytes = writeElf(object);
    bytes.set(machine, 18);
    return bytes;
  }

  /** What GNU ld makes of files that have been saved, or else its complaint. */
  function linkByGnu(words) {
    const { status, stderr } = host(`ld -o output ${words}`);
    if (status !== 0) return { stderr };

    const bytes = load("output");
    bytes.set(ourMachine, 18);
    return { ...readElf(bytes), stderr };
  }

  return { save, host, lacksGnu, forHost, linkByGnu };
}
