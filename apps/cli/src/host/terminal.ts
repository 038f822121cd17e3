/** Unbuffered standard output and standard error, so that a running program's output shows at once. */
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

/** Prints diagnostics, up to a limit for each code. `finish` says how many more there were. */
export class Reporter {
  readonly #limits: Readonly<Record<Diagnostic["severity"], number>>;
  readonly #counts = new Map<string, number>();
  readonly #suppressed = new Map<string, number>();

  constructor({ error = 50, warning = 3 }: Limits = {}) {
    this.#limits = { error, warning };
  }

  readonly report = (diagnostic: Diagnostic): void => {
    const key = `${diagnostic.severity}[${diagnostic.code}]`;
    const count = (this.#counts.get(key) ?? 0) + 1;
    this.#counts.set(key, count);

    const excess = count - this.#limits[diagnostic.severity];
    // `linx check` could not list unsupported system calls, so they have no limit.
    if (excess > 0 && key !== "warning[unsupported]")
      this.#suppressed.set(key, excess);
    else write("stderr", `${formatDiagnostic(diagnostic)}\n`);
  };

  finish(): void {
    for (const [key, count] of this.#suppressed) {
      write(
        "stderr",
        `${key}: ${count} more like this, which \`linx check\` lists\n`,
      );
    }
    this.#suppressed.clear();
  }
}
