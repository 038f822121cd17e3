/** What `linx run` lets a program have of the host: standard input, memory and one directory. */
import { readSync } from "node:fs";
import type { Tuning } from "@linx/toolchain/run";
import { type Command, InvalidArgumentError } from "commander";
import { FileError } from "../host/files.ts";
import { grantDirectory } from "./granted-directory.ts";

export interface EnvironmentFlags {
  readonly dir?: string;
}

export function withEnvironmentFlags(command: Command): Command {
  return command
    .option(
      "--dir <directory>",
      "let the program read and change the files here, and no others",
    )
    .option(
      "--memory <size>",
      "memory for the heap and the stack, from 16M to 2G (default: 256M)",
      size,
    );
}

function size(text: string): number {
  const [, count, unit] = /^(\d+)(?:([KMG])(?:iB)?)?$/i.exec(text) ?? [];
  if (!count) throw new InvalidArgumentError("Write it as 512M or 1G.");

  const power = unit ? 1 + "KMG".indexOf(unit.toUpperCase()) : 0;
  return Number(count) * 1024 ** power;
}

export function fileSystemOf({ dir }: EnvironmentFlags): Tuning["fileSystem"] {
  return dir === undefined ? undefined : grantDirectory(dir);
}

/** It takes no more than the program asks for, so the rest is left to whoever reads next. */
export function readStandardInput(limit: number): Uint8Array {
  const buffer = Buffer.allocUnsafe(limit);
  for (;;) {
    try {
      return buffer.subarray(0, readSync(0, buffer));
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EOF") return new Uint8Array();
      if (code !== "EAGAIN") throw FileError.of("read standard input", error);
      pause();
    }
  }
}

/** A descriptor that does not block can only be asked again. */
function pause(): void {
  const milliseconds = 5;
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}
