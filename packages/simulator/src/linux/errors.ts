/** Linux's error numbers, and how a system call fails with one. */

// biome-ignore format: a table
const numbers = {
  EPERM: 1,   ENOENT: 2,   ESRCH: 3,    EIO: 5,      ENXIO: 6,    EBADF: 9,    ENOMEM: 12,
  EACCES: 13, EFAULT: 14,  EBUSY: 16,   EEXIST: 17,  EXDEV: 18,   ENODEV: 19,
  ENOTDIR: 20, EISDIR: 21, EINVAL: 22,  ENFILE: 23,  EMFILE: 24,  ENOTTY: 25,
  ETXTBSY: 26, EFBIG: 27,  ENOSPC: 28,  ESPIPE: 29,  EROFS: 30,   ERANGE: 34,
  ENAMETOOLONG: 36, ENOSYS: 38, ENOTEMPTY: 39, ELOOP: 40, EILSEQ: 84, ENOTSUP: 95,
} as const;

export type ErrorName = keyof typeof numbers;

/** Tells the user of a failure that the simulator has caused, and that would not happen on Linux. */
export interface Warning {
  readonly code: "file" | "limit" | "unsupported";
  readonly message: string;
  readonly help?: string;
}

export class Failure extends Error {
  readonly errno: number;
  readonly warning?: Warning;

  constructor(name: ErrorName, warning?: Warning) {
    super(name);
    this.errno = numbers[name];
    this.warning = warning;
  }
}

export function notServed(what: string, name: ErrorName): Failure {
  return new Failure(name, {
    code: "unsupported",
    message: `the simulator does not support ${what}, so the program gets ${name}`,
  });
}

/** Turns a host's error into a `Failure` by its name, since hosts differ in their numbers. */
export function onHost<Result>(action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    const { code } = error as { code?: unknown };
    if (typeof code !== "string") throw error;
    throw new Failure(code in numbers ? (code as ErrorName) : "EIO");
  }
}
