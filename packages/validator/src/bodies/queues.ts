/** B15, B16 and `unwritten`: each queue entry that a body reads is written, not released, and of that width. */

import type { Body, BodyStep, Finding } from "@linx/blocks";
import {
  destinationsOf,
  queueDepth,
  queueOf,
  releasedOf,
  type Source,
  scratchFormal,
  sourceName,
  violations,
} from "@linx/isa";
import { type Automaton, findViolations } from "./paths.ts";

interface Entry {
  /** The entries of T and U have no width, and are never released. */
  readonly bits: number | undefined;
  readonly writer: number;
  readonly releaser: number | undefined;
}

/** Newest first. A released entry keeps its place. */
type Queue = readonly Entry[];

type QueueSource = Extract<Source, { distance: number }>;

export function checkQueues(body: Body): Finding[] {
  const sources = [...body.steps.values()].flatMap((step) => step.sources);
  return [...new Set(sources.map(queueOf))].flatMap((name) =>
    name ? findViolations(body, automatonOf(name)) : [],
  );
}

function automatonOf(name: string): Automaton<Queue> {
  const isOwn = (source: Source): source is QueueSource =>
    queueOf(source) === name;

  return {
    start: [],
    // B15 and B16 trap when a group gets there, and an unwritten entry does not.
    mayWaitForRun: ({ code }) => code !== "unwritten",
    keyOf: (queue) => queue.reduce((key, entry) => 8 * key + digitOf(entry), 0),
    check(step, queue) {
      for (const source of step.sources) {
        const finding = isOwn(source) && checkRead(step, source, queue);
        if (finding) return finding;
      }
      return undefined;
    },
    after({ instruction: { address }, sources, effects }, before) {
      const queue = before.slice();
      for (const source of releasedOf(sources)) {
        if (!isOwn(source)) continue;
        const at = source.distance - 1;
        const entry = queue[at];
        if (entry)
          queue[at] = {
            bits: entry.bits,
            writer: entry.writer,
            releaser: address,
          };
      }

      for (const to of destinationsOf(effects).reverse()) {
        if (queueOf(to) !== name) continue;
        const bits = "bits" in to ? to.bits : undefined;
        queue.unshift({ bits, writer: address, releaser: undefined });
        if (queue.length > queueDepth) queue.pop();
      }
      return queue;
    },
  };
}

/** An octal digit for the key: 1 if released, 2 for T and U, and 3 to 6 for 8 to 64 bits. */
function digitOf({ bits, releaser }: Entry): number {
  if (releaser !== undefined) return 1;
  return bits === undefined ? 2 : 31 - Math.clz32(bits);
}

function checkRead(
  { instruction: { address }, sources }: BodyStep,
  source: QueueSource,
  queue: Queue,
): Finding | undefined {
  const name = sourceName(source);
  const entry = queue[source.distance - 1];
  if (!entry) {
    const count =
      queue.length === 1 ? "1 entry" : `${queue.length || "no"} entries`;
    return {
      ...violations.unwrittenEntry(name),
      marks: [[address, `${queueOf(source)} has ${count} here`]],
    };
  }
  if (source.file !== "vector") return undefined;

  if (entry.releaser !== undefined) {
    return {
      ...violations.releasedVector(name),
      marks:
        entry.releaser === address
          ? [[address, "released here, on an earlier turn of the loop"]]
          : [[address], [entry.releaser, "released here"]],
    };
  }
  const { bits = source.bits } = entry;
  if (bits === source.bits) return undefined;

  const maySpill = sources.some(
    (other) => other.file === "outputTile" && other.index === scratchFormal,
  );
  const spill = `. If this is a compiler's spill to scratch, give the variable a type of ${source.bits} bits`;
  const violation = violations.wrongWidth(name, bits, source.bits);
  return {
    ...violation,
    marks: [[address], [entry.writer, "written here"]],
    help: maySpill ? violation.help + spill : violation.help,
  };
}
