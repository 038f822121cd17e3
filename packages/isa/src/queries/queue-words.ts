/** The operands that name queues, such as `vt#2.reuse.fs` and `->t`: what they mean, and how to write them. */
import {
  classOf,
  effectsOf,
  type Form,
  type Instruction,
} from "../encoding/form.ts";
import {
  queueDepth,
  scalarQueues,
  tileHands,
  vectorHands,
} from "../registers/registers.ts";
import { tileLimits } from "../tiles/limits.ts";

/** Queues that hold one sort of value. */
export interface QueueFile {
  readonly holds: "scalar" | "vector" | "tile";
  readonly queues: readonly string[];
  readonly depth: number;
  /** Whether a read without `.reuse` releases the entry. */
  readonly releases: boolean;
}

// biome-ignore format: a table
export const queueFiles = {
  scalar: { holds: "scalar", queues: scalarQueues, depth: queueDepth,       releases: false },
  vector: { holds: "vector", queues: vectorHands,  depth: queueDepth,       releases: true },
  tile:   { holds: "tile",   queues: tileHands,    depth: tileLimits.depth, releases: true },
} as const satisfies Record<string, QueueFile>;

export interface QueueWord {
  readonly file: QueueFile;
  /** Its index in the file. */
  readonly queue: number;
  /** That of a read. A push has none. */
  readonly age?: number;
  readonly reuse?: boolean;
}

/** In a descriptor `t#1` is a tile, and elsewhere a scalar. */
export function queueFilesOf({ role }: Form): readonly QueueFile[] {
  const { scalar, vector, tile } = queueFiles;
  return role.kind === "descriptor" ? [tile] : [scalar, vector];
}

/** What a word among the operands of a form means, if it names a queue. */
export function readQueueWord(form: Form, word: string): QueueWord | undefined {
  const [, name = "", age, reuse] =
    /^([a-z]+)(?:#(\d+))?(\.reuse)?(?:\.|$)/.exec(word) ?? [];
  const file = queueFilesOf(form).find(({ queues }) => queues.includes(name));
  return (
    file && {
      file,
      queue: file.queues.indexOf(name),
      age: age ? Number(age) : undefined,
      reuse: reuse !== undefined,
    }
  );
}

/** Without any type or width. */
export function spellQueueWord({ file, queue, age, reuse }: QueueWord): string {
  const marks =
    (age ? `#${age}` : "") + (reuse && file.releases ? ".reuse" : "");
  return file.queues[queue] + marks;
}

/** Where the result of an instruction belongs. Of lane instructions, reductions and the `l.*` names give scalars. */
export function resultFileOf(instruction: Instruction): QueueFile {
  const { form } = instruction;
  if (form.role.kind === "descriptor") return queueFiles.tile;

  const isPerLane =
    classOf(form) === "lane" &&
    !form.encodeOnly &&
    !effectsOf(instruction).some(({ op }) => op === "reduce");
  return isPerLane ? queueFiles.vector : queueFiles.scalar;
}

/** The destinations of one form, given as they are written, from the first that is pushed to the last. */
export function inOrderOfPushing<Item>(destinations: readonly Item[]): Item[] {
  return destinations.toReversed();
}
