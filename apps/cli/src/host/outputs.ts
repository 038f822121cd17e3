/** Writes outputs so that a failure or a signal leaves either the earlier file or a whole new one, and nothing else. */
import {
  type BigIntStats,
  closeSync,
  fchmodSync,
  fchownSync,
  openSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { attempt, checkOutput, statOf, targetOf } from "./files.ts";
import { write } from "./terminal.ts";

export interface OutputFile {
  readonly path: string;
  /** In pieces, if it is too long to hold. */
  readonly bytes: Uint8Array | Iterable<Uint8Array>;
  readonly isExecutable?: boolean;
}

/** `-` is standard output, which is written only after all the files have been. */
export function deliver(
  outputs: readonly OutputFile[],
  inputs: readonly string[],
): void {
  const files = outputs.filter(({ path }) => path !== "-");
  writeOutputs(files, inputs);
  for (const output of outputs.filter(({ path }) => path === "-"))
    for (const piece of piecesOf(output)) write("stdout", piece);
}

/**
 * Writes temporary files and then renames them, so that a failed write replaces nothing.
 * The `signals` wait for the event loop, so a command that has more to do must await `pendingSignals`.
 */
export function writeOutputs(
  outputs: readonly OutputFile[],
  inputs: readonly string[],
  signals: readonly NodeJS.Signals[] = ["SIGINT", "SIGTERM", "SIGHUP"],
): void {
  for (const { path } of outputs) checkOutput(path, inputs);

  // Devices and pipes come first, since one may block, and a signal must then still end the command.
  const files: OutputFile[] = [];
  for (const output of outputs) {
    const { path } = output;
    if (isReplaceable(path)) files.push(output);
    else attempt(`write ${path}`, () => fill(openSync(path, "w"), output));
  }
  if (files.length > 0) deferSignals(signals);

  const staged = new Map<string, string>();
  try {
    for (const output of files)
      attempt(`write ${output.path}`, () => stage(output, staged));
    for (const [target, temporary] of staged)
      attempt(`write ${target}`, () => renameSync(temporary, target));
  } catch (error) {
    for (const temporary of staged.values()) rmSync(temporary, { force: true });
    throw error;
  }
}

/** A device, such as /dev/null, or a pipe must be written in place. */
export function isReplaceable(path: string): boolean {
  return statOf(path)?.isFile() ?? true;
}

/** It leaves out the target's name, which may already be as long as a name can be. */
export function temporaryBeside(target: string): string {
  const unique = Math.random().toString(36).slice(2);
  return join(dirname(target), `.linx-${unique}.tmp`);
}

/** Resolves once the event loop has polled for signals, which the first immediate may precede. */
export function pendingSignals(): Promise<void> {
  return new Promise((resolve) => setImmediate(() => setImmediate(resolve)));
}

/**
 * A listener runs only from the event loop, so a signal waits until the outputs are written.
 * It then ends the process as it would have.
 */
function deferSignals(signals: readonly NodeJS.Signals[]): void {
  for (const signal of signals) {
    if (process.listeners(signal).includes(resend)) continue;
    process.once(signal, resend);
    pendingSignals().then(() => process.off(signal, resend));
  }
}

function resend(signal: NodeJS.Signals): void {
  process.kill(process.pid, signal);
}

function stage(output: OutputFile, staged: Map<string, string>): void {
  const target = targetOf(output.path);
  if (staged.has(target)) throw new Error("it is also another output");

  const earlier = statOf(target);
  const temporary = temporaryBeside(target);
  const newMode = output.isExecutable ? 0o777 : 0o666;
  const descriptor = openSync(temporary, "wx", earlier ? 0o600 : newMode);
  staged.set(target, temporary);
  if (earlier) inherit(descriptor, earlier, output);
  fill(descriptor, output);
}

/** Keeps the mode and the owner. If an executable replaces a plain file, whoever may read it may also run it. */
function inherit(
  descriptor: number,
  { mode, uid, gid }: BigIntStats,
  { isExecutable }: OutputFile,
): void {
  const kept = Number(mode) & 0o777;
  const added = isExecutable && (kept & 0o111) === 0 ? (kept & 0o444) >> 2 : 0;
  try {
    fchmodSync(descriptor, kept | added);
    fchownSync(descriptor, Number(uid), Number(gid));
  } catch {
    // Some file systems have no modes, and only root may give a file away.
  }
}

function fill(descriptor: number, output: OutputFile): void {
  try {
    for (const piece of piecesOf(output)) writeFileSync(descriptor, piece);
  } finally {
    closeSync(descriptor);
  }
}

function piecesOf({ bytes }: OutputFile): Iterable<Uint8Array> {
  return bytes instanceof Uint8Array ? [bytes] : bytes;
}
