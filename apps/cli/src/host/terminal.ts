/** Standard output and standard error, written at once so that a running program's output shows. */
import { writeSync } from "node:fs";
import { type Diagnostic, formatDiagnostic } from "@linx/toolchain";
import { FileError } from "./files.ts";

const descriptors = { stdout: 1, stderr: 2 } as const;
export type Stream = keyof typeof descriptors;

/** What a shell reports for a program that wrote to a closed pipe. */
const brokenPipeStatus = 141;

export function write(stream: Stream, data: string | Uint8Array): void {
  writeTo(descriptors[stream], stream, data);
}

export function writeTo(
  descriptor: number,
  name: string,
  data: string | Uint8Array,
): void {
  const bytes = typeof data === "string" ? Buffer.from(data) : data;
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EPIPE") process.exit(brokenPipeStatus);
      if (code !== "EAGAIN") throw FileError.of(`write to ${name}`, error);
    }
  }
}

export type Limits = Partial<Record<Diagnostic["severity"], number>>;

/** Prints diagnostics, and only counts those past a limit for each code. */
export class Reporter {
  readonly #limits: Readonly<Record<Diagnostic["severity"], number>>;
  readonly #counts = new Map<string, number>();
  readonly #held = new Map<string, number>();

  constructor({ error = 50, warning = 3 }: Limits = {}) {
    this.#limits = { error, warning };
  }

  readonly report = (diagnostic: Diagnostic): void => {
    const key = `${diagnostic.severity}[${diagnostic.code}]`;
    const count = (this.#counts.get(key) ?? 0) + 1;
    this.#counts.set(key, count);

    const excess = count - this.#limits[diagnostic.severity];
    // Only a run finds which system calls are not served.
    if (excess > 0 && key !== "warning[unsupported]")
      this.#held.set(key, excess);
    else write("stderr", `${formatDiagnostic(diagnostic)}\n`);
  };

  finish(): void {
    for (const [key, count] of this.#held) {
      write(
        "stderr",
        `${key}: ${count} more like this, which \`linx check\` lists\n`,
      );
    }
    this.#held.clear();
  }
}
