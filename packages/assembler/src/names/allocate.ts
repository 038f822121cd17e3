/**
 * Gives named values their registers.
 *
 * This is register allocation, for registers that move: a value stays in the queue that it was
 * pushed onto, and each later push there makes it older. So the only choice is the queue of each
 * value, and the ages follow. A choice is good if every value is still within the depth of its
 * queue when it is read, and has one age wherever paths join:
 *
 *     v.lwi  [..], ->%x.w                 ->vt
 *     v.fmul %x.fs, %x.fs, ->%y.w         vt#1.reuse, vt#1.reuse, ->vt
 *     v.fadd %y.fs, %x.fs, ->%z.w         vt#1, vt#2, ->vt
 *
 * Nothing is spilled or copied, so no instruction changes its length. The pass therefore runs on
 * the laid-out code, where branches have their targets, and rewrites only register fields.
 */
import { groupBy } from "@linx/diagnostics";
import { instructionOf, Patch } from "@linx/encoder";
import {
  formatsReadBy,
  formatsWrittenBy,
  loadBits,
  type QueueFile,
  runsOnce,
  spellQueueWord,
  storeBits,
  typeOfFormat,
} from "@linx/isa";
import type { RelocationList } from "../fixups/relocations.ts";
import { type ControlFlow, controlFlowOf } from "../flow/control-flow.ts";
import { nowhere, type Problem, type ProblemList } from "../problems.ts";
import { offsetOf, type SectionBuilder } from "../sections/builder.ts";
import type { Assembly } from "../state/assembly.ts";
import { Ages, admits } from "./constraints.ts";
import {
  crowded,
  misused,
  neverRead,
  noQueue,
  type Scene,
  unassigned,
} from "./errors.ts";
import { Liveness, type Web } from "./liveness.ts";
import { NameTable } from "./name-table.ts";
import { reservationsOf } from "./reservations.ts";
import { type DeadEnd, type Puzzle, search } from "./search.ts";
import { isNamed, regionsOf, type Step, type Use } from "./steps.ts";

export function allocateNames(
  assembly: Assembly,
  relocations: RelocationList,
): NameTable {
  const { namedInstructions, aliases, problems, sources } = assembly;
  const table = new NameTable(sources, aliases);
  if (namedInstructions.length === 0) return table;

  // A statement with an error may be the missing assignment, or the missing branch.
  const reported = problems.isEmpty ? problems : undefined;
  const flows = controlFlowOf(assembly, relocations);
  const warnings: Problem[][] = [];

  for (const [section, named] of groupBy(
    namedInstructions,
    ({ place }) => place.section,
  )) {
    const sourceMap = section.sourceMap();
    const spanOf = ({ node }: Step) =>
      sourceMap.at(node.instruction.address) ?? nowhere;

    for (const region of regionsOf(flows.get(section) as ControlFlow, named)) {
      const scene = {
        liveness: new Liveness(region),
        reservations: reservationsOf(region),
        aliases,
        spanOf,
      };
      warnings.push(neverRead(region));
      for (const [file, webs] of soundWebs(scene, reported)) {
        const ages = new Map(
          webs.map((web) => [web, new Ages(web, file, scene.liveness)]),
        );
        const queues = chooseQueues(region, file, ages, scene);
        if (queues instanceof Map) encode(section, file, ages, queues, table);
        else reported?.add(noQueue(queues, file, scene));
      }
    }
  }

  if (!problems.isEmpty) return table;

  for (const warning of warnings.flat()) problems.warn(warning);
  noteMisnamed(assembly);
  return table;
}

/** By file. A file is left out if one of its webs is wrong, since the ages of the others depend on it. */
function soundWebs(
  scene: Scene,
  problems: ProblemList | undefined,
): Map<QueueFile, Web[]> {
  const { liveness } = scene;
  if (liveness.crowded) problems?.add(crowded(liveness.crowded, scene));

  const assigned = liveness.webs.filter(({ file }) => file);
  const byFile = groupBy(assigned, ({ file }) => file as QueueFile);
  for (const web of liveness.webs) {
    const problem = unassigned(web, scene) ?? misused(web);
    if (!problem) continue;
    problems?.add(problem);
    for (const { assignment } of web.assignments)
      byFile.delete((assignment as Use).file);
  }
  return byFile;
}

/** Tries the queues that explicit operands use anyway, and then one more at a time. */
function chooseQueues(
  region: readonly Step[],
  file: QueueFile,
  ages: ReadonlyMap<Web, Ages>,
  { reservations }: Scene,
): Map<Web, number> | DeadEnd {
  const all = [...file.queues.keys()];
  const explicit = new Set(
    region
      .flatMap(({ reads, pushes }) => [...reads, ...pushes])
      .flatMap((access) =>
        !isNamed(access) && access.file === file ? access.queue : [],
      ),
  );

  const webs = [...ages.keys()];
  const domains = new Map(
    webs.map((web) => {
      const uses = web.points.flatMap(
        ({ assignment, reads }) => assignment ?? reads,
      );
      const isFree = (queue: number): boolean =>
        uses.every(
          (use) =>
            admits(use, file, queue) && !reservations.get(use)?.has(queue),
        );
      return [web, all.filter(isFree)];
    }),
  );
  const isBarred = (queue: number): boolean =>
    [...domains.values()].some((domain) => !domain.includes(queue));
  const puzzle: Puzzle = {
    webs,
    constraints: [...ages.values()].flatMap((each) => each.constraints()),
    domains,
    distinct: new Set([...explicit, ...all.filter(isBarred)]),
  };

  const order = [...new Set([...explicit, ...all])];
  for (let count = Math.max(1, explicit.size); ; count++) {
    const found = search(puzzle, order.slice(0, count).sort());
    if (found instanceof Map || count >= all.length) return found;
  }
}

function encode(
  section: SectionBuilder,
  file: QueueFile,
  ages: ReadonlyMap<Web, Ages>,
  queues: ReadonlyMap<Web, number>,
  table: NameTable,
): void {
  for (const [web, webAges] of ages) {
    const queue = queues.get(web) as number;
    const definitions = web.assignments.map(
      ({ assignment }) => assignment as Use,
    );
    const rewrite = (use: Use, age?: number, reuse?: boolean): void => {
      const word = spellQueueWord({ file, queue, age, reuse }) + use.suffix;
      const { form, address } = use.instruction;
      const bits = loadBits(section.contents, address, form.layout.size);
      new Patch(form.layout, use.spelling.read(word) ?? {}).applyTo(bits);
      storeBits(section.contents, address, form.layout.size, bits);
      table.addUse(use, word, definitions);
    };

    for (const use of definitions) rewrite(use);
    const type = floatTypeOf(web);
    for (const [point, age] of webAges.under((each) => queues.get(each))) {
      if (point.assignment) continue;
      for (const use of point.reads)
        rewrite(use, age, use.isKept || point.successors.length > 0);
      table.addLive(
        section,
        point.step.node.instruction,
        point,
        {
          file,
          queue,
          age,
        },
        type,
      );
    }
  }
}

/** For the debugger: the one format that a value is computed in or, if it is loaded or copied, read in. */
function floatTypeOf({ assignments, points }: Web): string {
  const written = assignments.flatMap(({ assignment }) =>
    formatsWrittenBy((assignment as Use).instruction),
  );
  const reads = written.length > 0 ? [] : points.flatMap(({ reads }) => reads);
  const [format, another] = new Set([
    ...written,
    ...reads.flatMap(({ instruction }) => formatsReadBy(instruction)),
  ]);
  return format && !another ? typeOfFormat(format).name : "";
}

/** Whether a `v.*` instruction works in every lane is known only now. */
function noteMisnamed({ namedInstructions, misnamed }: Assembly): void {
  for (const { place, form } of namedInstructions) {
    const bits = loadBits(
      place.section.contents,
      offsetOf(place),
      form.layout.size,
    );
    if (runsOnce(instructionOf({ ...bits, form }))) misnamed.push(place);
  }
}
