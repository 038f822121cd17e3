/** A program's files, in a real directory that has a secret beside it. */
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runTuned } from "@linx/toolchain/run";
import {
  AT_FDCWD,
  buffer,
  errors,
  resultOf,
  runCalls,
  runRows,
  words,
} from "@linx/toolchain/test/linux-calls";
import { afterEach, beforeEach, describe, expect, it } from "vitest";
import { grantDirectory } from "../src/run/granted-directory.ts";

// biome-ignore format: a table
const O = {
  WRONLY: 0o1, RDWR: 0o2, CREAT: 0o100, EXCL: 0o200, TRUNC: 0o1000, APPEND: 0o2000,
  DIRECTORY: 0o200000, NOFOLLOW: 0o400000,
};
const AT_REMOVEDIR = 0x200;

let folder = "";
const inside = (name = "") => join(folder, "granted", name);
const granted = () => ({ fileSystem: grantDirectory(inside()) });

beforeEach(() => {
  folder = realpathSync(mkdtempSync(join(tmpdir(), "linx-")));
  mkdirSync(inside("sub/deep"), { recursive: true });
  writeFileSync(inside("text"), "0123456789");
  writeFileSync(join(folder, "granted-secret"), "secret");
});
afterEach(() => rmSync(folder, { recursive: true }));

const open = (path, flags = 0) => ["openat", AT_FDCWD, path, flags, 0o644];
const unlink = (path, flags = 0) => ["unlinkat", AT_FDCWD, path, flags];
const rename = (from, to) => ["renameat2", AT_FDCWD, from, AT_FDCWD, to, 0];
const stat = (path, at = 0) => ["fstatat", AT_FDCWD, path, buffer(at), 0];

function expectRows(rows) {
  const result = runRows(rows, granted());
  expect(result.found).toEqual(rows);
  return result;
}

it("reads a file in order, at an offset and after a seek", () => {
  const { bytes } = expectRows([
    [open("text"), 3],
    [["read", 3, buffer(), 2], 2],
    [["pread", 3, buffer(2), 5, 8], 2],
    [["dup", 3], 4],
    [["close", 3], 0],
    [["readv", 4, words(buffer(4), 1, buffer(5), 1), 2], 2],
    [["lseek", 4, -1, 1], 3],
    [["lseek", 4, -3, 2], 7],
    [["read", 4, buffer(6), 100], 3],
    [["read", 4, buffer(), 100], 0],
    [["lseek", 4, -1, 0], errors.EINVAL],
    [["write", 4, "x", 1], errors.EBADF],
  ]);
  expect(bytes.toString("utf8", 0, 9)).toBe("018923789");
});

it("creates, appends, truncates and leaves holes", () => {
  expectRows([
    [open("new", O.WRONLY | O.CREAT | O.EXCL), 3],
    [["write", 3, "abcdef", 6], 6],
    [["ftruncate", 3, 3], 0],
    [["pwrite", 3, "z", 1, 4], 1],
    [["read", 3, buffer(), 1], errors.EBADF],
    [["fcntl", 3, 4, O.APPEND], 0],
    [["fcntl", 3, 3], O.WRONLY | O.APPEND],
    [["write", 3, "!", 1], 1],
    [open("text", O.RDWR | O.TRUNC), 4],
  ]);

  expect(readFileSync(inside("new"), "utf8")).toBe("abc\0z!");
  expect(readFileSync(inside("text"), "utf8")).toBe("");
});

it("gives Linux's errors", () => {
  symlinkSync("loop", inside("loop"));
  symlinkSync("text", inside("link"));

  expectRows([
    [open(""), errors.ENOENT],
    [open("absent"), errors.ENOENT],
    [open("absent/../text"), errors.ENOENT],
    [open("absent/new", O.CREAT), errors.ENOENT],
    [open("text/"), errors.ENOTDIR],
    [open("text", O.DIRECTORY), errors.ENOTDIR],
    [open("text", O.CREAT | O.EXCL), errors.EEXIST],
    [open("new/", O.CREAT), errors.EISDIR],
    [open("sub", O.WRONLY), errors.EISDIR],
    [open("loop"), errors.ELOOP],
    [open("link", O.NOFOLLOW), errors.ELOOP],
    [open("x".repeat(300)), errors.ENAMETOOLONG],
    [open(0), errors.EFAULT],
    [unlink("sub"), errors.EISDIR],
    [unlink("sub", AT_REMOVEDIR), errors.ENOTEMPTY],
    [unlink("text", AT_REMOVEDIR), errors.ENOTDIR],
    [unlink("/", AT_REMOVEDIR), errors.EBUSY],
    [unlink("."), errors.EISDIR],
    [unlink("sub/.."), errors.EISDIR],
    [unlink(".", AT_REMOVEDIR), errors.EINVAL],
    [unlink("sub/..", AT_REMOVEDIR), errors.ENOTEMPTY],
    [rename("sub/.", "other"), errors.EBUSY],
    [open("sub", O.TRUNC), errors.EISDIR],
    [["mkdirat", AT_FDCWD, "sub", 0], errors.EEXIST],
    [["faccessat", AT_FDCWD, "text", 6], 0],
    [["faccessat", AT_FDCWD, "text", 1], errors.EACCES],
    [["getcwd", buffer(), 1], errors.ERANGE],
  ]);
});

it("seeks data and holes in a file that is all data", () => {
  const [SEEK_DATA, SEEK_HOLE] = [3, 4];
  expectRows([
    [open("text"), 3],
    [["lseek", 3, 4, SEEK_HOLE], 10],
    [["lseek", 3, 4, SEEK_DATA], 4],
    [["lseek", 3, 10, SEEK_DATA], errors.ENXIO],
    [["lseek", 3, -1, SEEK_HOLE], errors.ENXIO],
    [["read", 3, buffer(), 100], 6],
  ]);
});

it("makes, enters, renames and removes", () => {
  const { bytes } = expectRows([
    [["mkdirat", AT_FDCWD, "made/", 0o755], 0],
    [["chdir", "made"], 0],
    [["getcwd", buffer(), 100], 6],
    [rename("../text", "moved"), 0],
    [open("/sub", O.DIRECTORY), 3],
    [["unlinkat", 3, "deep", AT_REMOVEDIR], 0],
    [["openat", 3, "../made/moved", 0], 4],
    [unlink("moved"), 0],
    [["read", 4, buffer(6), 2], 2],
  ]);

  expect(bytes.toString("utf8", 0, 8)).toBe("/made\u000001");
  expect(readdirSync(inside(), { recursive: true }).sort()).toEqual([
    "made",
    "sub",
  ]);
});

it("lists a directory in the order of its names", () => {
  const { bytes } = expectRows([
    [open("."), 3],
    [["getdents64", 3, buffer(), 8], errors.EINVAL],
    [["getdents64", 3, buffer(), 80], 72],
    [["getdents64", 3, buffer(72), 80], 24],
    [["getdents64", 3, buffer(), 80], 0],
  ]);
  const records = [0, 24, 48, 72].map((at) => [
    bytes.toString("utf8", at + 19, at + 24).replaceAll("\0", ""),
    bytes[at + 18],
  ]);

  const [DT_DIR, DT_REG] = [4, 8];
  expect(records).toEqual([
    [".", DT_DIR],
    ["..", DT_DIR],
    ["sub", DT_DIR],
    ["text", DT_REG],
  ]);
});

it("describes a file by nothing of the host's but its size", () => {
  const { bytes } = runCalls(
    [
      open("text"),
      ["fstat", 3, buffer()],
      rename("text", "other"),
      stat("other", 128),
      stat("sub", 256),
      ["statx", AT_FDCWD, "other", 0, 0x7ff, buffer(512)],
    ],
    granted(),
  );
  const word = (at) => Number(bytes.readBigInt64LE(at));

  expect([bytes.readUInt32LE(16), word(48)]).toEqual([0o100644, 10]);
  expect(bytes.subarray(72, 128)).toEqual(Buffer.alloc(56));
  expect(bytes.subarray(128, 256)).toEqual(bytes.subarray(0, 128));
  expect([word(8), word(256 + 8)]).toEqual([4, 5]);
  expect([word(512 + 32), word(512 + 40)]).toEqual([4, 10]);
});

it("maps a copy of a file", () => {
  const { results } = runCalls(
    [
      open("text", O.RDWR),
      ["mmap", 0, 10, 3, 2, 3, 0],
      ["load", resultOf(1, 8)],
      ["store", resultOf(1), 0],
      ["mmap", 0, 10, 3, 1, 3, 0],
    ],
    granted(),
  );

  expect(results.slice(2)).toEqual([0x3938, 0, errors.ENODEV]);
  expect(readFileSync(inside("text"), "utf8")).toBe("0123456789");
});

it.each([
  ["manual", ""],
  ["llvm", "sdi a0, [sp, 0]; swi a1, [sp, 8]; addi zero, 0, ->a0"],
])("serves the runtime library in %s", (dialect, onStack) => {
  const name = "addtpc %tpcrel_hi(name), ->t; addi t#1, %tpcrel_lo(name), ->a0";
  const contents = `
    .globl main
    main: FENTRY [ra ~ s1], sp!, 48
       BSTART CALL, open, ra=1f; ${name}; addi zero, 0, ->a1; ${onStack}
    1: BSTART CALL, lseek, ra=1f; addi a0, 0, ->s0; addi zero, 7, ->a1; addi zero, 0, ->a2
    1: BSTART CALL, read, ra=1f; addi s0, 0, ->a0; addi sp, 0, ->a1; addi zero, 9, ->a2
    1: BSTART CALL, write, ra=1f; addi a0, 0, ->a2; addi zero, 1, ->a0; addi sp, 0, ->a1
    1: BSTART CALL, unlink, ra=1f; ${name}
    1: BSTART CALL, close, ra=1f; addi s0, 0, ->a0
    1: BSTART CALL, close, ra=1f; addi s0, 0, ->a0
    1: FRET.STK [ra ~ s1], sp!, 48
    .data
    name: .asciz "text"`;
  const files = [{ name: "tail.s", contents }];

  expect(runTuned({ files, dialect }, granted())).toMatchObject({
    stdout: "789",
    status: 255,
  });
  expect(readdirSync(inside())).toEqual(["sub"]);
});

describe("the edge of the directory", () => {
  beforeEach(() => {
    symlinkSync("../granted-secret", inside("relative"));
    symlinkSync(join(folder, "granted-secret"), inside("absolute"));
    symlinkSync("../planted", inside("dangling"));
    symlinkSync("relative", inside("chain"));
    symlinkSync(folder, inside("parent"));
    symlinkSync("../..", inside("sub/deep/root"));
  });

  function expectUntouched() {
    expect(readdirSync(folder).sort()).toEqual(["granted", "granted-secret"]);
    expect(readFileSync(join(folder, "granted-secret"), "utf8")).toBe("secret");
  }

  it.each([
    "..",
    "../granted-secret",
    "../absent",
    "../granted/text",
    "/../granted-secret",
    "sub/../../granted-secret",
    "sub/deep/root/../granted-secret",
    "relative",
    "absolute",
    "dangling",
    "chain",
    "parent/granted-secret",
  ])("stops %s", (path) => {
    const calls = [
      open(path),
      open(path, O.WRONLY | O.CREAT | O.TRUNC),
      stat(path),
      ["chdir", path],
      ["mkdirat", AT_FDCWD, `${path}/new`, 0],
      unlink(`${path}/x`),
      rename("text", `${path}/x`),
      rename(`${path}/x`, "stolen"),
    ];
    const { told } = expectRows(calls.map((call) => [call, errors.EACCES]));

    expect(told).toEqual(["warning file"]);
    expectUntouched();
  });

  it("gives a host's absolute path no meaning", () => {
    expectRows([[open(join(folder, "granted-secret")), errors.ENOENT]]);
  });

  it("follows the links that stay inside", () => {
    symlinkSync(inside("text"), inside("sub/home"));

    const { bytes } = expectRows([
      [open("sub/home"), 3],
      [open("sub/deep/root/text"), 4],
      [["readlinkat", AT_FDCWD, "sub/home", buffer(), 100], 5],
      [["readlinkat", AT_FDCWD, "absolute", buffer(5), 100], 3],
    ]);
    expect(bytes.toString("utf8", 0, 8)).toBe("/text/..");
  });

  it("holds when links and directories are moved", () => {
    expectRows([
      [open("sub"), 3],
      [["chdir", "sub"], 0],
      [rename("/sub/deep", "/deep"), 0],
      [open("/deep/root/granted-secret"), errors.EACCES],
      [rename("/sub", "/old"), 0],
      [rename("/parent", "/sub"), 0],
      [open("/sub/granted-secret"), errors.EACCES],
      // These have gone with the directory, which now lists only `.` and `..`.
      [open("granted-secret"), errors.ENOENT],
      [["openat", 3, "granted-secret", 0], errors.ENOENT],
      [["getdents64", 3, buffer(), 1024], 2 * 24],
      [rename("/text", "/relative"), 0],
      [unlink("/absolute"), 0],
    ]);
    expectUntouched();
  });
});

it("a descriptor and the working directory follow a directory that is renamed", () => {
  writeFileSync(inside("sub/file"), "old");
  expectRows([
    [open("sub", O.DIRECTORY), 3],
    [["chdir", "sub/deep"], 0],
    [rename("/sub", "/renamed"), 0],
    [["getcwd", buffer(), 100], "/renamed/deep".length + 1],
    [["mkdirat", AT_FDCWD, "/sub", 0o755], 0],
    [open("/sub/file", O.CREAT), 4],
    [["unlinkat", 3, "file", 0], 0],
    [unlink("/renamed/deep", AT_REMOVEDIR), 0],
    [rename("/sub", "/renamed"), 0],
    [["unlinkat", 3, "file", 0], errors.ENOENT],
  ]);

  expect(readFileSync(inside("renamed/file"), "utf8")).toBe("");
});

it("a slash after a link does not make a change reach its target", () => {
  symlinkSync("sub/deep", inside("link"));
  symlinkSync("absent", inside("dangling"));

  expectRows([
    [rename("link/", "moved"), errors.ENOTDIR],
    [rename("sub", "link/"), errors.ENOTDIR],
    [rename("text", "new/"), errors.ENOTDIR],
    [unlink("link/", AT_REMOVEDIR), errors.ENOTDIR],
    [unlink("link/"), errors.ENOTDIR],
    [["mkdirat", AT_FDCWD, "dangling/", 0], errors.EEXIST],
    [rename("sub/deep/", "moved/"), 0],
  ]);
});
