/** Which of the findings at one block are reported, once every state has met it. */
import type { BlockNode } from "@linx/blocks";
import type { Finding } from "../report/diagnostic.ts";
import { hasRunLong, isInevitable, marksOf, type Route } from "./path.ts";

/** One violation, with the route that proves most. */
interface Charge {
  finding: Finding;
  route: Route;
  /** How many states have shown it. */
  count: number;
  /** Whether any of them has shown it only as advice. */
  isDisputed?: boolean;
}

export class Verdict {
  readonly #node: BlockNode;
  #charges: Map<string, Charge> | undefined;
  #states = 0;

  constructor(node: BlockNode) {
    this.#node = node;
  }

  /** Takes what one state has found, which may be nothing. */
  hear(route: Route, findings: readonly Finding[]): void {
    const votes = route.isVisitor ? 0 : 1;
    this.#states += votes;
    if (findings.length === 0) return;

    const keys = findings.map(({ code, marks }) => `${code} ${marks[0][0]}`);
    findings.forEach((finding, at) => {
      const repeats = keys.slice(0, at).filter((key) => key === keys[at]);
      const key = `${keys[at]} ${repeats.length}`;
      this.#charges ??= new Map();
      const charge: Charge = this.#charges.get(key) ?? {
        finding,
        route,
        count: 0,
      };
      this.#charges.set(key, charge);

      charge.count += votes;
      charge.isDisputed ||= finding.isAdvice;
      if (weightOf(route) > weightOf(charge.route))
        Object.assign(charge, { finding, route });
    });
  }

  findings(): Finding[] {
    if (!this.#charges) return [];
    return [...this.#charges.values()].flatMap(
      (charge) => this.#judge(charge) ?? [],
    );
  }

  #judge({ finding, route, count, isDisputed }: Charge): Finding | undefined {
    const isOnEveryRoute = count === this.#states && !this.#node.mayBeJumpedTo;
    if (isDisputed && !finding.isAdvice && !isInevitable(route))
      return this.#judge({
        finding: { ...finding, isAdvice: true },
        route,
        count,
      });
    if (isOnEveryRoute && count > 1) return finding;

    const onRoute: Finding = {
      ...finding,
      marks: [...finding.marks, ...marksOf(route)],
    };
    if (isInevitable(route)) return onRoute;
    if (isOnEveryRoute) return finding;

    const isLikely = !hasRunLong(route) || finding.code === "tile-size";
    if (route.standing !== "guessed" || !isLikely) return undefined;

    const note = "this holds on the path shown, which only a run can confirm";
    return {
      ...onRoute,
      notes: [...(finding.notes ?? []), note],
      isAdvice: true,
    };
  }
}

function weightOf(route: Route): number {
  if (isInevitable(route)) return route.isVisitor ? 2 : 3;
  return route.standing === "guessed" ? 1 : 0;
}
