/** The sanitizer's findings: one for each rule and pair of instructions. */
import type { RuleCode } from "@linx/isa";
import type { Finding, Mark } from "@linx/validator";
import type { Grid } from "../grid.ts";
import type { Launch } from "../launch.ts";
import { type AccessKind, type Accessor, noLane } from "./touch.ts";

export class Reports {
  readonly #allowed: readonly string[];
  readonly #send: (finding: Finding) => void;
  /** By the lower address of a pair, and then the higher. A racy kernel asks for every lane. */
  readonly #seen = new Map<number, Map<number, RuleCode[]>>();

  constructor(allowed: readonly string[], send: (finding: Finding) => void) {
    this.#allowed = allowed;
    this.#send = send;
  }

  /** `a` and `b` are the addresses of instructions. Most calls are repeats, and are never worded. */
  once(
    code: RuleCode,
    a: number,
    b: number,
    word: () => Omit<Finding, "code">,
  ): void {
    const [low, high] = a < b ? [a, b] : [b, a];
    const partners = this.#seen.get(low) ?? new Map<number, RuleCode[]>();
    const codes = partners.get(high) ?? [];
    if (codes.includes(code)) return;

    this.#seen.set(low, partners.set(high, [...codes, code]));
    if (!this.#allowed.includes(code)) this.#send({ code, ...word() });
  }
}

const participles: Readonly<Record<AccessKind, string>> = {
  load: "loaded",
  store: "stored",
  atomic: "updated atomically",
};

export function markOf({ instruction, kind }: Accessor, by: string): Mark {
  return [instruction, `${participles[kind]} by ${by}`];
}

export function laneMark(accessor: Accessor, grid: Grid, group: number): Mark {
  return markOf(accessor, describeLane(grid, group, accessor.lane));
}

export function describeLane(grid: Grid, group: number, lane: number): string {
  if (lane !== noLane) return grid.describe(group, lane);

  const [lc0, lc1, lc2] = grid.iterationOf(group, 0);
  return `group ${group} as a whole (from lc0 = ${lc0}, lc1 = ${lc1}, lc2 = ${lc2})`;
}

export function headerMark({ block, kind }: Launch): Mark {
  return [block.address, `in this ${kind.name} block`];
}

/** The instruction that stands later is the culprit, whichever of the two ran first. */
export function pairMarks(
  launch: Launch,
  second: Mark,
  first: Mark,
): Finding["marks"] {
  return first[0] > second[0]
    ? [first, second, headerMark(launch)]
    : [second, first, headerMark(launch)];
}
