/**
 * Loads a bundle with the bytecode that V8 compiled for it in an earlier process.
 *
 * V8 compiles a function when it is first called, so a cache is made after the bundle
 * has warmed up on a small job, before the real one. V8 refuses the cache of another
 * version or of other flags, but trusts one that is damaged, or whose source has
 * changed and kept its length. So the file is `bytecode, stamp of the source, bytecode`:
 * comparing the two copies detects damage, and is faster than loading `node:zlib` or
 * `node:crypto` for a checksum. A cache that cannot be read or written only costs time.
 */
import {
  accessSync,
  constants,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { isAbsolute, join } from "node:path";
import { Script } from "node:vm";

export interface Bundle {
  main(words: readonly string[]): void;
  /** Calls the functions that most uses call, with no effect outside the process. */
  warmUp(): void;
}

export function loadBundle(folder: string, name: string): Bundle {
  const filename = join(folder, `${name}.cjs`);
  const stamp = stampOf(filename);
  // The bundler writes only ASCII, and this is the quickest way to decode it.
  const source = readFileSync(filename, "latin1");

  const path = attempt(() => cachePath(folder, name));
  const cachedData = path ? attempt(() => readCache(path, stamp)) : undefined;
  const script = new Script(
    `(function (module, require, __dirname) {${source}\n})`,
    { filename, cachedData },
  );
  const module = { exports: {} as Bundle };
  script.runInThisContext()(module, require, folder);

  if (path && (!cachedData || script.cachedDataRejected)) {
    // Node may lack what the warm-up needs and the job does not, such as WebAssembly.
    attempt(module.exports.warmUp);
    attempt(() => writeCache(path, stamp, script.createCachedData()));
  }
  return module.exports;
}

function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function stampOf(filename: string): Buffer {
  const { size, mtimeMs, ctimeMs } = statSync(filename);
  const { version, arch, execPath } = process;
  const facts = [filename, size, mtimeMs, ctimeMs, version, arch, execPath];
  return Buffer.from(`${facts.join(" ")}\n`);
}

/** Beside the bundle, so that uninstalling removes it, or else in the user's cache folder. */
function cachePath(folder: string, name: string): string | undefined {
  if (process.env.NODE_DISABLE_COMPILE_CACHE) return undefined;

  const cache =
    attempt(() => writable(join(folder, "cache"))) ??
    writable(join(userCacheFolder(), "linx-toolchain"));
  return join(cache, `${name}-${process.version}`);
}

function writable(folder: string): string {
  if (!isAbsolute(folder)) throw new Error(`${folder} could be anywhere`);
  mkdirSync(folder, { recursive: true });
  accessSync(folder, constants.W_OK);
  return folder;
}

function userCacheFolder(): string {
  const { XDG_CACHE_HOME, LOCALAPPDATA, HOME = "" } = process.env;
  const inHome = process.platform === "darwin" ? "Library/Caches" : ".cache";
  return XDG_CACHE_HOME || LOCALAPPDATA || join(HOME, inHome);
}

function readCache(path: string, stamp: Buffer): Buffer | undefined {
  const bytes = readFileSync(path);
  const length = (bytes.length - stamp.length) / 2;
  const first = bytes.subarray(0, length);
  const isSound =
    stamp.equals(bytes.subarray(length, -length)) &&
    first.equals(bytes.subarray(-length));
  return isSound ? first : undefined;
}

/**
 * Writes in place, as a signal could leave a temporary file behind, while a cache that is cut short
 * is only damaged. Commands may run in parallel, so each makes a new file and never shares one.
 */
function writeCache(path: string, stamp: Buffer, bytecode: Buffer): void {
  const bytes = Buffer.concat([bytecode, stamp, bytecode]);
  rmSync(path, { force: true });
  writeFileSync(path, bytes, { flag: "wx" });
}
