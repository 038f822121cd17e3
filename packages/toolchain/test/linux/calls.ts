/** Runs a list of system calls as a program. Numbers and flags are from Linux's asm-generic headers. */
import { runTuned } from "../../src/run.ts";

// biome-ignore format: a table
const numbers = {
  getcwd: 17, dup: 23, dup3: 24, fcntl: 25, ioctl: 29, mkdirat: 34, unlinkat: 35,
  ftruncate: 46, faccessat: 48, chdir: 49, openat: 56, close: 57, getdents64: 61,
  lseek: 62, read: 63, write: 64, readv: 65, writev: 66, pread: 67, pwrite: 68,
  readlinkat: 78, fstatat: 79, fstat: 80, tkill: 130, sigprocmask: 135, uname: 160,
  brk: 214, munmap: 215, mremap: 216, mmap: 222, madvise: 233, renameat2: 276,
  getrandom: 278, statx: 291, clock_gettime: 113, clock_getres: 114, kill: 129, mprotect: 226,
};

// biome-ignore format: a table
export const errors = {
  ENOENT: -2, EBADF: -9, ENOMEM: -12, EACCES: -13, EFAULT: -14, EBUSY: -16, EEXIST: -17,
  ENODEV: -19, ENOTDIR: -20, EISDIR: -21, EINVAL: -22, ENOTTY: -25, ESPIPE: -29,
  ERANGE: -34, ENAMETOOLONG: -36, ENOSYS: -38, ENOTEMPTY: -39, ELOOP: -40, ESRCH: -3, ENXIO: -6,
};

export const AT_FDCWD = -100;

/** An argument: an address among 1024 bytes of zeros. */
export const buffer = (offset = 0) => ({ address: `buffer + ${offset}` });

/** An argument: the address of these words, which are numbers or come from `buffer`. */
export const words = (...values) => ({
  data: `.dword ${values.map((value) => value.address ?? value).join(", ")}`,
});

/** An argument: what an earlier call gave, plus a number. */
export const resultOf = (index, plus = 0) => ({ index, plus });

/** Two more "calls" reach memory: `["store", address, word]` and `["load", address]`. */
function stepOf(name) {
  if (name === "store") return "sdi a1, [a0, 0]; addi zero, 0, ->a0";
  if (name === "load") return "ldi [a0, 0], ->a0";
  return `addi zero, ${numbers[name] ?? name}, ->a7; acrc 1`;
}

function programOf(calls) {
  const data = [];
  const label = (line) => `d${data.push(`d${data.length + 1}: ${line}`)}`;
  const fetch = (argument, at) => {
    const to = `->a${at}`;
    if (argument.index !== undefined) {
      const plus = label(`.dword ${argument.plus}`);
      return `ld.pcr [results + ${8 * argument.index}], ->t; ld.pcr [${plus}], ->t; add t#1, t#2, ${to}`;
    }

    const pointee =
      typeof argument === "string" ? `.asciz "${argument}"` : argument.data;
    const value = pointee ? label(pointee) : (argument.address ?? argument);
    return `ld.pcr [${label(`.dword ${value}`)}], ${to}`;
  };

  const code = calls.map(
    ([name, ...parameters], index) => `
      BSTART.STD
      ${parameters.map(fetch).join("\n")}
      BSTART.SYS
      ${stepOf(name)}
      BSTART.STD
      sd.pcr a0, [results + ${8 * index}]`,
  );
  return `
    .globl _start
    _start: ${code.join("")}
    BSTART.SYS; addi zero, 0, ->a0; addi zero, 93, ->a7; acrc 1; BSTOP
    .data
    results: .zero ${8 * calls.length}; .size results, ${8 * calls.length}
    buffer: .zero 1024; .size buffer, 1024
    ${data.join("\n")}`;
}

/** Each call is `[name or number, ...arguments]`, and a string stands for its address. */
export function runCalls(calls, { fileSystem, ...options } = {}) {
  const result = runTuned(
    {
      files: [{ name: "calls.s", contents: programOf(calls) }],
      save: { results: { type: "i64" }, buffer: { type: "u8" } },
      ...options,
    },
    { fileSystem },
  );
  const { results, buffer } = result.saved;

  return {
    ...result,
    results: Array.from(results?.values ?? [], Number),
    bytes: Buffer.from(buffer?.values ?? []),
    told: result.diagnostics.map(({ severity, code }) => `${severity} ${code}`),
  };
}

/** Each row is a call and then what it must give. */
export function runRows(rows, options) {
  const result = runCalls(
    rows.map(([call]) => call),
    options,
  );
  const found = rows.map(([call], index) => [call, result.results[index]]);
  return { ...result, found };
}
