/**
 * The scalar blocks that the sanitizer must hear of. A few pushes fill T and U for
 * good, and from then on no block can read an unwritten entry.
 */
import type { Focus } from "../../execute/observer.ts";
import type { Step } from "../../state/program.ts";
import type { QueueDepths } from "./queue-depths.ts";
import { factsOf } from "./step-facts.ts";

/** It holds until one of the queues gets deeper. */
export function scalarFocus(queues: QueueDepths): Focus {
  const matters = ({ effects }: Step): boolean => {
    const { sources, destinations, usesQueue, copies } = factsOf(effects);
    return (
      usesQueue ||
      copies ||
      sources.some((source) => queues.isUnwritten(source)) ||
      destinations.some((to) => queues.isDeepenedBy(to))
    );
  };

  return {
    includes: ({ kind, steps }) =>
      kind.model === "lanes" ||
      kind.model === "bodiless" ||
      steps.some(matters),
    accesses: { load: [], store: [] },
  };
}
