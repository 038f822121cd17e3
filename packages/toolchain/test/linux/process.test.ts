import { describe, expect, it } from "vitest";
import { run } from "../../src/index.ts";
import { AT_FDCWD, buffer, errors, runCalls, runRows, words } from "./calls.ts";

describe("standard input", () => {
  it("is read in order, and loses nothing to a bad pointer", () => {
    const rows = [
      [["read", 0, 0, 4], errors.EFAULT],
      [["read", 0, buffer(), 2], 2],
      [["readv", 0, words(buffer(5), 2, buffer(2), 3), 2], 5],
      [["read", 0, buffer(7), 100], 1],
      [["read", 0, buffer(), 100], 0],
    ];
    const { found, bytes } = runRows(rows, { stdin: "abcdefgh" });

    expect(found).toEqual(rows);
    expect(bytes.toString("utf8", 0, 8)).toBe("abefgcdh");
  });

  it("comes from a function only as the program asks", () => {
    const events = [];
    const { results } = runCalls(
      [
        ["write", 1, "?", 1],
        ["read", 0, buffer(), 2],
        ["read", 0, buffer(), 9],
        ["write", 1, "!", 1],
      ],
      {
        stdin(limit) {
          events.push(limit);
          return Uint8Array.of(1, 2, 3);
        },
        onOutput: (_, bytes) => events.push(String.fromCharCode(...bytes)),
      },
    );

    expect(events).toEqual(["?", 2, "!"]);
    expect(results).toEqual([1, 2, 1, 1]);
  });

  it.each(["manual", "llvm"])("reaches getchar in %s", (dialect) => {
    const contents = `
      .globl main
      main: FENTRY [ra ~ ra], sp!, 16
      1: BSTART CALL, getchar, ra=2f
      2: BSTART COND, 3f; setc.lt a0, zero
         BSTART CALL, putchar, ra=1b
      3: FRET.STK [ra ~ ra], sp!, 16`;
    const files = [{ name: "cat.s", contents }];

    expect(run({ files, dialect, stdin: "a\0é\n" })).toMatchObject({
      stdout: "a\0é\n",
      status: 255,
    });
  });
});

it("has standard streams that are pipes, and can be duplicated and closed", () => {
  const rows = [
    [["lseek", 0, 0, 0], errors.ESPIPE],
    [["pwrite", 1, "x", 1, 0], errors.ESPIPE],
    [["ioctl", 1, 0x5413, buffer()], errors.ENOTTY],
    [["read", 1, buffer(), 1], errors.EBADF],
    [["write", 0, "x", 1], errors.EBADF],
    [["fstat", 0, buffer()], 0],
    [["dup", 1], 3],
    [["dup3", 2, 1, 0], 1],
    [["write", 1, "err", 3], 3],
    [["write", 3, "out", 3], 3],
    [["close", 3], 0],
    [["write", 3, "x", 1], errors.EBADF],
  ];
  const { found, bytes, stdout, stderr } = runRows(rows);

  expect(found).toEqual(rows);
  expect([stdout, stderr]).toEqual(["out", "err"]);
  expect(bytes.readUInt32LE(16) & 0o170000).toBe(0o010000);
});

it.each(["fast", "reference"])(
  "gives ENOSYS and one warning for an unknown call, on the %s engine",
  (engine) => {
    const { results, diagnostics } = runCalls([[220], [220]], { engine });

    expect(results).toEqual([errors.ENOSYS, errors.ENOSYS]);
    expect(diagnostics).toMatchObject([
      {
        severity: "warning",
        code: "unsupported",
        message: expect.stringContaining("system call 220"),
        labels: [{ location: { excerpt: expect.stringContaining("acrc") } }],
      },
    ]);
    expect(runCalls([[220]], { engine, strict: true }).told).toEqual([
      "error unsupported",
    ]);
  },
);

it("has no files without a directory, and says how to give one", () => {
  const { results, diagnostics } = runCalls([
    ["openat", AT_FDCWD, "package.json", 0],
    ["mkdirat", AT_FDCWD, "new", 0],
  ]);

  expect(results).toEqual([errors.ENOENT, errors.ENOENT]);
  expect(diagnostics).toMatchObject([
    { code: "file", help: expect.stringContaining("--dir") },
  ]);
});

it("gives the same random bytes on every run, and new ones on every call", () => {
  const calls = [0, 32].map((at) => ["getrandom", buffer(at), 32, 0]);
  const { bytes, results } = runCalls(calls);

  expect(results).toEqual([32, 32]);
  expect(bytes.subarray(0, 32)).not.toEqual(bytes.subarray(32, 64));
  expect(runCalls(calls).bytes).toEqual(bytes);
});

it("keeps the mask of signals, and names its system", () => {
  const { bytes } = runCalls([
    ["sigprocmask", 0, words(0b111), 0, 8],
    ["sigprocmask", 1, words(0b010), 0, 8],
    ["sigprocmask", 0, 0, buffer(), 8],
    ["uname", buffer(8)],
  ]);

  expect(bytes[0]).toBe(0b101);
  expect(bytes.toString("utf8", 8, 14)).toBe("Linux\0");
});

it("ends as a shell reports it when it sends itself SIGABRT", () => {
  expect(runCalls([["tkill", 1, 6]]).status).toBe(134);
});

it("takes and refuses the arguments that Linux does", () => {
  const { EINVAL, ESRCH } = errors;
  const AT_EMPTY_PATH = 0x1000;
  const rows = [
    [["kill", 0, 0], 0],
    [["kill", 2, 0], ESRCH],
    [["kill", 1, 65], EINVAL],
    [["tkill", 0, 0], EINVAL],
    [["mprotect", 0, 0, 0], 0],
    [["mprotect", 0, 4096, 0x10], EINVAL],
    [["madvise", 0, 0, 7], EINVAL],
    ...[0x20, 0x23, 0x24].map((flags) => [
      ["mmap", 0, 1, 3, flags, -1, 0],
      EINVAL,
    ]),
    ...[0, 11, -6].map((clock) => [["clock_gettime", clock, buffer()], 0]),
    ...[10, 12, -1].map((clock) => [
      ["clock_gettime", clock, buffer()],
      EINVAL,
    ]),
    [["clock_getres", 99, 0], EINVAL],
    [["getrandom", buffer(), 4, 3], 4],
    [["getrandom", buffer(), 4, 6], EINVAL],
    [["getrandom", buffer(), 4, 8], EINVAL],
    [["sigprocmask", 0, 0, buffer(), 128], EINVAL],
    [["fstatat", AT_FDCWD, "", buffer(), AT_EMPTY_PATH], 0],
    [["fstatat", 1, "", buffer(), AT_EMPTY_PATH | 1], EINVAL],
    [["statx", 1, "", AT_EMPTY_PATH | 0x6000, 0, buffer()], EINVAL],
  ];
  const { found, told } = runRows(rows);
  expect(found).toEqual(rows);
  expect(told).toEqual([]);
});
