/** What `linx run` shows while a program runs: a trace, progress, and where Ctrl-C found it. */
import type { RunOptions, TraceRecord } from "@linx/toolchain";
import { Interrupts } from "../host/interrupts.ts";
import { StreamedFile } from "../host/streamed-file.ts";
import { type Stream, write } from "../host/terminal.ts";
import { ProgressLine } from "./progress.ts";
import { traceText } from "./trace-text.ts";

export interface TraceFlags {
  readonly trace?: boolean;
  readonly traceFile?: string;
  readonly traceFormat?: "text" | "jsonl";
}

/** In milliseconds. A shorter run is not worth the thread that detects Ctrl-C. */
const listenAfter = 100;
/** In characters. */
const traceBuffer = 1 << 16;

export class RunMonitor {
  readonly #flags: TraceFlags;
  /** Called once the program is built, when its included files are known. */
  readonly #checkOutputs: () => void;
  /** Where a trace goes if it has no file. */
  readonly #stream: Stream;
  readonly #interrupts = new Interrupts();
  readonly #progress = new ProgressLine();
  #started: number | undefined;
  #file: StreamedFile | undefined;
  #unwritten = "";

  constructor(flags: TraceFlags, checkOutputs: () => void, stream: Stream) {
    this.#flags = flags;
    this.#checkOutputs = checkOutputs;
    this.#stream = flags.traceFile === "-" ? "stdout" : stream;
  }

  get options(): Pick<RunOptions, "onTrace" | "onProgress"> {
    return {
      onTrace: this.#flags.trace ? (record) => this.#trace(record) : undefined,
      onProgress: (progress) => {
        const now = Date.now();
        this.#started ??= now;
        const elapsed = now - this.#started;
        if (elapsed >= listenAfter) this.#interrupts.listen();
        this.#progress.update(progress, elapsed);
        return this.#interrupts.isPending;
      },
    };
  }

  /** Flushes the trace and erases the progress line, so that output stays in order. */
  beforeOutput(stream: Stream, data: string | Uint8Array): void {
    if (this.#unwritten && !this.#file) this.#flush();
    this.#progress.beforeOutput(stream, data);
  }

  #trace(record: TraceRecord): void {
    if (record.record === "header") this.#open();
    this.#unwritten +=
      this.#flags.traceFormat === "jsonl"
        ? `${JSON.stringify(record)}\n`
        : traceText(record);

    const isLast = record.record === "end";
    if (isLast || this.#unwritten.length >= traceBuffer) this.#flush();
    if (isLast) this.#file?.close();
  }

  #open(): void {
    const { traceFile: path = "-" } = this.#flags;
    if (path === "-") return;

    this.#checkOutputs();
    this.#interrupts.waitUntilListening();
    this.#file = new StreamedFile(path);
  }

  #flush(): void {
    const text = this.#unwritten;
    this.#unwritten = "";
    if (this.#file) {
      this.#file.write(text);
    } else {
      this.#progress.beforeOutput(this.#stream, text);
      write(this.#stream, text);
    }
  }
}
