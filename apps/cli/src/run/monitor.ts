/** What `linx run` shows while a program runs: a trace, a timeline, progress, and where Ctrl-C found it. */
import type { RunOptions, TraceRecord } from "@linx/toolchain";
import { Interrupts } from "../host/interrupts.ts";
import { StreamedFile } from "../host/streamed-file.ts";
import { type Stream, write } from "../host/terminal.ts";
import { ProgressLine } from "./progress.ts";
import { TraceEvents } from "./trace-events.ts";
import { traceText } from "./trace-text.ts";

export interface TraceFlags {
  readonly trace?: boolean;
  readonly traceFile?: string;
  readonly traceFormat?: "text" | "jsonl";
  readonly timeline?: string;
}

/** In milliseconds. A shorter run is not worth the thread that detects Ctrl-C. */
const listenAfter = 100;
/** In characters. */
const bufferSize = 1 << 16;

export class RunMonitor {
  readonly #flags: TraceFlags;
  /** Called once the program is built, when its included files are known. */
  readonly #checkOutputs: () => void;
  /** Where a trace goes if it has no file. */
  readonly #stream: Stream;
  readonly #interrupts = new Interrupts();
  readonly #progress = new ProgressLine();
  readonly #events = new TraceEvents();
  #started: number | undefined;
  #trace: BufferedOutput | undefined;
  #timeline: BufferedOutput | undefined;

  constructor(flags: TraceFlags, checkOutputs: () => void, stream: Stream) {
    this.#flags = flags;
    this.#checkOutputs = checkOutputs;
    this.#stream = stream;
  }

  get options(): Pick<RunOptions, "onTrace" | "onTimeline" | "onProgress"> {
    const { trace, timeline } = this.#flags;
    return {
      onTrace: trace ? (record) => this.#addToTrace(record) : undefined,
      onTimeline:
        timeline === undefined
          ? undefined
          : (bar) => this.#addToTimeline(this.#events.textOf(bar)),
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
    if ((this.#flags.traceFile ?? "-") === "-") this.#trace?.flush();
    this.#progress.beforeOutput(stream, data);
  }

  /** Once a run has ended, however it did. */
  closeTimeline(): void {
    if (this.#flags.timeline === undefined) return;
    this.#addToTimeline(TraceEvents.closing);
    this.#timeline?.close();
  }

  #addToTrace(record: TraceRecord): void {
    const { traceFile, traceFormat } = this.#flags;
    this.#trace ??= this.#open(traceFile);
    this.#trace.add(
      traceFormat === "jsonl"
        ? `${JSON.stringify(record)}\n`
        : traceText(record),
    );
    if (record.record === "end") this.#trace.close();
  }

  #addToTimeline(text: string): void {
    if (!this.#timeline) {
      this.#timeline = this.#open(this.#flags.timeline);
      this.#timeline.add(TraceEvents.opening);
    }
    this.#timeline.add(text);
  }

  /** `-` is standard output. */
  #open(path: string | undefined): BufferedOutput {
    if (path !== undefined && path !== "-") {
      this.#checkOutputs();
      this.#interrupts.waitUntilListening();
      return new BufferedOutput(new StreamedFile(path));
    }

    const stream = path === "-" ? "stdout" : this.#stream;
    return new BufferedOutput({
      write: (text) => {
        this.#progress.beforeOutput(stream, text);
        write(stream, text);
      },
    });
  }
}

interface Sink {
  write(text: string): void;
  close?(): void;
}

class BufferedOutput {
  readonly #sink: Sink;
  #unwritten = "";

  constructor(sink: Sink) {
    this.#sink = sink;
  }

  add(text: string): void {
    this.#unwritten += text;
    if (this.#unwritten.length >= bufferSize) this.flush();
  }

  flush(): void {
    const text = this.#unwritten;
    this.#unwritten = "";
    if (text) this.#sink.write(text);
  }

  close(): void {
    this.flush();
    this.#sink.close?.();
  }
}
