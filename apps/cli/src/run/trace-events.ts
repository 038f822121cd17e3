/**
 * A timeline in the Trace Event format, which Perfetto opens. Each unit is a thread, and a cycle is
 * written as a microsecond. The text comes in pieces, so that a long run need not be kept.
 */
import type { TimelineBar } from "@linx/toolchain";

export class TraceEvents {
  static readonly opening = `{"traceEvents":[\n${JSON.stringify({
    ph: "M",
    name: "process_name",
    pid: 1,
    args: { name: "Estimated cycles (1 µs is 1 cycle)" },
  })}`;

  static readonly closing = "\n]}\n";

  readonly #threads: string[] = [];

  textOf({
    operation,
    unit,
    track: name,
    start,
    end,
    ...args
  }: TimelineBar): string {
    const isNew = !this.#threads.includes(name);
    if (isNew) this.#threads.push(name);

    const thread = { pid: 1, tid: this.#threads.indexOf(name) + 1 };
    const naming = { ph: "M", name: "thread_name", ...thread, args: { name } };
    const bar = {
      ph: "X",
      name: operation,
      ...thread,
      ts: start,
      dur: end - start,
      args,
    };
    return (isNew ? [naming, bar] : [bar])
      .map((event) => `,\n${JSON.stringify(event)}`)
      .join("");
  }
}
