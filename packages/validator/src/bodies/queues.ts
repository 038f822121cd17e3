/** B15, B16 and `unwritten`: what a body reads from its six queues is there, at that width. */
import type { Body, BodyStep } from "@linx/blocks";
import {
  destinationsOf,
  queueDepth,
  queueOf,
  releasedOf,
  type Source,
  sourceName,
} from "@linx/isa";
import type { Finding } from "../finding.ts";
import { findBreaches, type Watch } from "./paths.ts";

interface Entry {
  /** The entries of T and U have no width, and are never released. */
  readonly bits?: number;
  readonly writer: number;
  readonly releaser?: number;
}

/** Newest first. A released entry keeps its place. */
type Queue = readonly Entry[];

type QueueSource = Extract<Source, { distance: number }>;

export function checkQueues(body: Body): Finding[] {
  const sources = [...body.steps.values()].flatMap(({ sources }) => sources);
  return [...new Set(sources.flatMap((source) => queueOf(source) ?? []))]
    .flatMap((name) => findBreaches(body, watchOf(name)))
    .map(({ finding, feasibility }) => ({
      ...finding,
      isAdvice: feasibility !== "forced",
    }));
}

function watchOf(name: string): Watch<Queue> {
  const readsOf = ({ sources }: BodyStep): QueueSource[] =>
    sources.filter((source): source is QueueSource => queueOf(source) === name);

  return {
    start: [],
    keyOf: (queue) =>
      queue
        .map(({ bits, releaser }) =>
          releaser === undefined ? `${bits}` : "released",
        )
        .join(),
    breachAt: (step, queue) =>
      readsOf(step).flatMap(
        (source) => checkRead(step, source, queue) ?? [],
      )[0],
    after(step, queue) {
      const { address } = step.instruction;
      const released = releasedOf(readsOf(step)).map(
        ({ distance }) => distance - 1,
      );
      const older = queue.map((entry, at) =>
        released.includes(at) ? { ...entry, releaser: address } : entry,
      );
      const newer = destinationsOf(step.effects)
        .filter((to) => queueOf(to) === name)
        .map((to) => ({
          bits: "bits" in to ? to.bits : undefined,
          writer: address,
        }));
      return [...newer, ...older].slice(0, queueDepth);
    },
  };
}

function checkRead(
  { instruction: { address } }: BodyStep,
  source: QueueSource,
  queue: Queue,
): Finding | undefined {
  const name = sourceName(source);
  const entry = queue[source.distance - 1];
  if (!entry) {
    const count =
      queue.length === 1 ? "1 entry" : `${queue.length || "no"} entries`;
    return {
      code: "unwritten",
      message: `${name} is read before anything has written it`,
      marks: [[address, `${queueOf(source)} has ${count} here`]],
      help: "each group starts with empty queues: write the entry first, or pass the value in with B.IOR",
    };
  }
  if (source.file !== "vector") return undefined;

  if (entry.releaser !== undefined) {
    return {
      code: "B15",
      message: `${name} was released by an earlier read without \`.reuse\``,
      marks:
        entry.releaser === address
          ? [[address, "released here, on an earlier turn of the loop"]]
          : [[address], [entry.releaser, "released here"]],
      help: "add `.reuse` to every read of it but the last",
    };
  }
  if (entry.bits === source.bits) return undefined;
  return {
    code: "B16",
    message: `${name} holds ${entry.bits}-bit lanes, and is read as ${source.bits}-bit`,
    marks: [[address], [entry.writer, "written here"]],
    help: `read it with a type of ${entry.bits} bits, or write it with ${source.bits}`,
  };
}
