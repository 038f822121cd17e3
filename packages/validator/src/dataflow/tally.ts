/**
 * Decides which of one block's findings are reported, once all states have reached it.
 *
 * A finding stands if every state shows it, or one on an inevitable path. It becomes advice
 * if its best path rests on an assumption, and is dropped if that path may be infeasible.
 */
import type { BlockNode, Finding } from "@linx/blocks";
import { hasRunLong, isInevitable, marksOf, type Path } from "./path.ts";

interface Entry {
  finding: Finding;
  /** The most feasible of the paths that show it. */
  path: Path;
  /** How many states show it. */
  count: number;
  /** Whether some state shows it only as advice. */
  hasAdvice?: boolean;
}

export class Tally {
  readonly #node: BlockNode;
  #entries: Map<string, Entry> | undefined;
  #states = 0;

  constructor(node: BlockNode) {
    this.#node = node;
  }

  /** Takes the findings of one state, which may be none. */
  add(path: Path, findings: readonly Finding[]): void {
    // One caller's state can prove a finding, but says nothing about all paths.
    const weight = path.isFromCaller ? 0 : 1;
    this.#states += weight;
    if (findings.length === 0) return;

    this.#entries ??= new Map();
    const keys: string[] = [];
    for (const finding of findings) {
      // A block may break one rule at several operands, so equal keys are numbered.
      const site = `${finding.code} ${finding.marks[0][0]}`;
      const key = `${site} ${keys.filter((each) => each === site).length}`;
      keys.push(site);

      const entry = this.#entries.get(key) ?? { finding, path, count: 0 };
      this.#entries.set(key, entry);
      entry.count += weight;
      entry.hasAdvice ||= finding.isAdvice;
      if (rankOf(path) > rankOf(entry.path))
        Object.assign(entry, { finding, path });
    }
  }

  findings(): Finding[] {
    if (!this.#entries) return [];
    return [...this.#entries.values()].flatMap(
      (entry) => this.#decide(entry) ?? [],
    );
  }

  #decide({ finding, path, count, hasAdvice }: Entry): Finding | undefined {
    if (hasAdvice && !isInevitable(path))
      finding = { ...finding, isAdvice: true };

    const isOnEveryPath = count === this.#states && !this.#node.mayBeJumpedTo;
    if (isOnEveryPath && (count > 1 || !isInevitable(path))) return finding;

    const marks: Finding["marks"] = [...finding.marks, ...marksOf(path)];
    if (isInevitable(path)) return { ...finding, marks };

    const isLikely = !hasRunLong(path) || finding.code === "tile-size";
    if (path.feasibility !== "assumed" || !isLikely) return undefined;

    const note = "this holds on the path shown, which only a run can confirm";
    const notes = [...(finding.notes ?? []), note];
    return { ...finding, marks, notes, isAdvice: true };
  }
}

function rankOf(path: Path): number {
  if (isInevitable(path)) return path.isFromCaller ? 2 : 3;
  return path.feasibility === "assumed" ? 1 : 0;
}
