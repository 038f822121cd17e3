/** Why names cannot be given registers, with the values that are to blame and the cure. */
import type { Span } from "@linx/diagnostics";
import { partialResult } from "@linx/encoder";
import { allOf, type QueueFile, queueFilesOf } from "@linx/isa";
import type { Cause, Problem } from "../problems.ts";
import type { AliasTable } from "../state/aliases.ts";
import { admits } from "./constraints.ts";
import {
  type Liveness,
  mostLive,
  type Point,
  variableOf,
  type Web,
} from "./liveness.ts";
import type { Reservations } from "./reservations.ts";
import type { DeadEnd } from "./search.ts";
import { addressOf, isNamed, type Step, type Use } from "./steps.ts";

/** What the messages need to know of a region. */
export interface Scene {
  readonly liveness: Liveness;
  readonly reservations: Reservations;
  readonly aliases: AliasTable;
  spanOf(step: Step): Span;
}

const code = "named-value";

const quoted = (value: Point | Use): string =>
  value.name === partialResult
    ? "a partial result"
    : `\`${variableOf(value)}\``;

const firstAssignmentOf = (web: Web): Use =>
  web.assignments[0]?.assignment as Use;

/** A web must have a value wherever it is read. */
export function unassigned(
  web: Web,
  { liveness, aliases, spanOf }: Scene,
): Problem | undefined {
  const read = web.points
    .flatMap(({ reads }) => reads)
    .reduce<Use | undefined>(
      (a, b) => (a && a.start < b.start ? a : b),
      undefined,
    );
  const entry = web.points.find(
    ({ step, assignment }) => step.isEntrance && !assignment,
  );
  if (!read || (web.file && !entry)) return undefined;

  const name = quoted(read);
  if (!entry || !liveness.names.has(read.name)) {
    const message = `${name} is never assigned in this function or body`;
    const misspelt = { word: read.name, among: () => [...liveness.names] };
    const bare = read.name.slice(1);
    const help = aliases.names().includes(bare)
      ? `\`${bare}\` is an alias, and is written without \`%\``
      : undefined;
    return { code, message, span: read, misspelt, help };
  }

  const span = spanOf(entry.step);
  if (entry.step.node.isReturnPoint) {
    return {
      code,
      message: `${name} does not last across a call, which may push onto any queue`,
      span: read,
      causes: [{ span, message: "the call returns here" }],
      help: "assign it after the call, or keep it in a GGPR or in memory",
    };
  }
  if (entry.step.node.isFixup) {
    return {
      code,
      message: `${name} does not last into a fixup, as its age would depend on where the fault was`,
      span: read,
      causes: [{ span, message: "the fixup starts here" }],
      help: "keep it in a GGPR or in memory",
    };
  }
  return {
    code,
    message: `${name} is not assigned on every path to here`,
    span: read,
    causes: [{ span, message: "it has no value when control enters here" }],
    help: cureAt(entry.step, read),
  };
}

function cureAt(entrance: Step, read: Use): string {
  const isInMidCode = entrance.predecessors.some(
    (previous) => addressOf(previous) < addressOf(entrance),
  );
  if (isInMidCode)
    return "no name lasts past data, or into a label that is global, is called or has its address taken: assign it after that";
  return read.isOld
    ? "`.old` is the value before the last assignment, so it needs two"
    : "assign it before the branch or the loop";
}

/** A misspelt destination would otherwise leave the name that was meant with its old value, in silence. */
export function neverRead(region: readonly Step[]): Problem[] {
  const reads = region.flatMap(({ reads }) => reads.filter(isNamed));
  const names = new Set(reads.map(({ name }) => name));
  return region
    .flatMap(({ pushes }) => pushes.filter(isNamed))
    .filter(({ name }) => !names.has(name) && !name.startsWith("%_"))
    .map((assignment) => ({
      code,
      message: `${quoted(assignment)} is never read`,
      span: assignment,
      notes: ["a result that is not wanted can be named `%_`"],
      misspelt: { word: assignment.name, among: () => [...names] },
    }));
}

/** A web holds one sort of value, which all its readers must take. */
export function misused({
  assignments,
  points,
  file,
}: Web): Problem | undefined {
  const first = assignments[0]?.assignment;
  if (!first || !file) return undefined;

  const causes = [{ span: first, message: `assigned a ${file.holds} here` }];
  const other = assignments
    .map(({ assignment }) => assignment as Use)
    .find((use) => use.file !== file);
  if (other) {
    const message = `${quoted(other)} is a ${other.file.holds} on one path, and a ${file.holds} on another`;
    const help =
      "`v.*` gives a vector, and `l.*`, `li` and a reduction a scalar; `v.mov` copies a scalar into every lane";
    return { code, message, span: other, causes, help };
  }

  const read = points
    .flatMap(({ reads }) => reads)
    .find(
      (use) =>
        !queueFilesOf(use.instruction.form).includes(file) ||
        !admits(use, file, 0),
    );
  if (!read) return undefined;

  const message = `${quoted(read)} is a ${file.holds}, which \`${read.instruction.form.mnemonic}\` cannot read`;
  return { code, message, span: read, causes };
}

export function crowded(step: Step, { spanOf }: Scene): Problem {
  return {
    code,
    message: `more than ${mostLive} named values are live here, which is more than all queues hold`,
    span: spanOf(step),
    help: "read each value soon after it is made",
  };
}

// biome-ignore format: a table
const cures: Readonly<Record<QueueFile["holds"], { copy: string; spill: string }>> = {
  scalar: { copy: "`mv %x, ->%x`",         spill: "a GGPR" },
  vector: { copy: "`v.mov %x.uw, ->%x.w`", spill: "a scratch tile" },
  tile:   { copy: "`TMOV %x, ->%x<4KB>`",  spill: "memory" },
};

export function noQueue(
  { web, broken, isCutShort }: DeadEnd,
  file: QueueFile,
  scene: Scene,
): Problem {
  const { liveness, spanOf } = scene;
  const { copy, spill } = cures[file.holds];
  const pushed = web.assignments[0] as Point;
  const join = broken.find(({ isJoin }) => isJoin);

  const live = liveness
    .liveAt(join?.point.step ?? pushed.step)
    .filter(
      (point) =>
        point.web?.file === file && (join || point.successors.length > 0),
    );
  const notes = [
    ...(live.length > 0 ? [`live here: ${allOf(live.map(quoted))}`] : []),
    ...(isCutShort ? ["the search for queues stopped at its limit"] : []),
  ];
  const reserved = reservedAt(web, file, scene);

  if (join) {
    const assignments = new Set(
      [join.owner, web].flatMap((each) => each.assignments),
    );
    const causes = [...assignments].slice(0, 8).map((point) => ({
      span: point.assignment as Use,
      message: `${quoted(point)} is pushed here`,
    }));
    return {
      code,
      message: `${quoted(join.point)} would have two ages where paths join, as they push different numbers of values after it`,
      span: spanOf(join.point.step),
      causes: [...causes, ...reserved],
      notes,
      help: `make the paths end alike: copy the live values in one order at the end of each, as in ${copy}. A value that a loop leaves alone needs a queue that the loop does not push onto`,
    };
  }

  const causes = broken.map(({ point }) => ({
    span: point.reads[0] as Use,
    message: `${quoted(point)} would be out of reach here`,
  }));
  return {
    code,
    message: `no ${file.holds} queue has room for ${quoted(pushed)}`,
    span: firstAssignmentOf(web),
    causes: [...causes, ...reserved],
    notes,
    help:
      broken.length === 0
        ? "give the explicit operands names too, so that their ages can change"
        : `each of the ${file.queues.length} queues keeps its newest ${file.depth} entries. Make a value later or read it sooner, renew an old one as in ${copy}, or keep one in ${spill}`,
  };
}

function reservedAt(
  web: Web,
  file: QueueFile,
  { reservations, spanOf }: Scene,
): Cause[] {
  const readers = new Map(
    web.assignments.flatMap(({ assignment }) => [
      ...(reservations.get(assignment as Use) ?? []),
    ]),
  );
  return Array.from(readers, ([queue, step]) => ({
    span: spanOf(step),
    message: `an explicit entry of ${file.queues[queue]} must keep its age up to here`,
  }));
}
