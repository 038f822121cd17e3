import { caseCount } from "@linx/test-support/sizes";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readArchive, writeArchive, writeElf } from "../src/index.ts";
import { isInstalled, outputOf } from "./binutils.ts";
import { sampleObject } from "./models.ts";

const encode = (text) => new TextEncoder().encode(text);
const object = writeElf(sampleObject());
const members = [
  { name: "a.o", bytes: object },
  { name: "odd length.txt", bytes: encode("odd") },
  { name: "fifteen-bytes.o", bytes: object },
  { name: "a-name-that-needs-the-table.o", bytes: object },
  { name: "向量加法内核.o", bytes: object },
];
const ours = writeArchive(members).bytes;

const archivedBy = (...command) =>
  outputOf([...command, "output", ...members.map(({ name }) => name)], members);

function expectMembers(bytes, hasIndex) {
  const { archive } = readArchive(bytes);
  expect(archive.members).toEqual(members);
  if (!hasIndex) return expect(archive.index).toBeUndefined();

  const names = ["main", "pool", "twice"];
  expect(
    archive.members.map((member) => archive.index.get(member)?.toSorted()),
  ).toEqual([names, undefined, names, names, names]);
}

test("what is written is read, with the names that each member defines", () => {
  expectMembers(ours, true);
});

test("GNU ar writes the same bytes", ({ skip }) => {
  skip(!isInstalled("ar"), "ar is not installed");
  expect(ours).toEqual(archivedBy("ar", "rcsD"));
});

test("a thin archive has the bytes of GNU ar's, and its members come from files", ({
  skip,
}) => {
  skip(!isInstalled("ar"), "ar is not installed");
  const { bytes } = writeArchive(members, true);
  // GNU ar leaves a stray `/` in the header of a member whose name has 15 bytes.
  const theirs = archivedBy("ar", "rcsDT");
  const tidied = Buffer.from(theirs)
    .toString("latin1")
    .replace(/(\/\d+ +)\/0/g, "$1 0");
  expect(Buffer.from(bytes).toString("latin1")).toBe(tidied);

  const find = (wanted) => members.find(({ name }) => name === wanted).bytes;
  expect(readArchive(theirs, find).archive).toMatchObject({
    isThin: true,
    members,
  });
});

test.for([
  ["ar rcsU", true],
  ["ar rcS", false],
  ["llvm-ar --format=gnu rcs", true],
  ["llvm-ar --format=bsd rcs", false],
])("the archive of `%s` is read", ([line, hasIndex], { skip }) => {
  const command = line.split(" ");
  skip(!isInstalled(command[0]), `${command[0]} is not installed`);
  expectMembers(archivedBy(...command), hasIndex);
});

test("an index with 64-bit offsets is read", () => {
  const header = (name, size) =>
    `${name.padEnd(48)}${`${size}`.padEnd(10)}\`\n`;
  const number = (value) => String.fromCharCode(value).padStart(8, "\0");
  const index = `${header("/SYM64/", 18)}${number(1)}${number(8 + 60 + 18)}f\0`;

  const { archive } = readArchive(
    encode(`!<arch>\n${index}${header("f.o/", 0)}`),
  );
  expect([...archive.index]).toEqual([
    [{ name: "f.o", bytes: new Uint8Array() }, ["f"]],
  ]);
});

describe("the cause is named", () => {
  const patched = (offset, text) => {
    const bytes = ours.slice();
    bytes.set(encode(text), offset);
    return bytes;
  };
  const longName = Buffer.from(ours).indexOf("/0".padEnd(16));

  test.each([
    [
      "a thin archive's lost member",
      writeArchive(members, true).bytes,
      /a\.o is not found/,
    ],
    ["a size that is no number", patched(8 + 48, "x"), /offset 8 .* header/],
    ["a vast count", patched(68, "\x7f"), /index is cut short/],
    ["an offset within a member", patched(75, "\x01"), /index has no member/],
    ["a lost long name", patched(longName, "/999"), /long name .* missing/],
  ])("for %s", (_, bytes, cause) => {
    expect(readArchive(bytes).error).toMatch(cause);
  });

  test("for an archive that is cut anywhere after its signature", () => {
    const lastByte = ours.length - 1 - (object.length % 2);
    for (let length = 9; length <= lastByte; length++)
      expect(readArchive(ours.subarray(0, length)).error).toMatch(/^truncated/);
  });

  test("for a thin archive that multiplies a file", () => {
    const { bytes } = writeArchive(Array(20).fill(members[1]), true);
    const { error } = readArchive(bytes, () => new Uint8Array(2 ** 20));
    expect(error).toMatch(/repeated members .* 16 MiB/);
  });

  test("for a member that is an ELF file of another machine", () => {
    const bytes = object.with(18, 62).with(19, 0);
    expect(writeArchive([{ name: "host.o", bytes }]).error).toMatch(
      /^host\.o: .*x86-64/,
    );
  });
});

test("damage gives an archive or an error, never an exception", () => {
  fc.assert(
    fc.property(fc.nat(500), fc.nat(255), (offset, byte) => {
      const { archive, error } = readArchive(ours.with(offset, byte));
      expect(archive ?? error).toBeDefined();
    }),
    { seed: 233, numRuns: caseCount(100, 500) },
  );
});
