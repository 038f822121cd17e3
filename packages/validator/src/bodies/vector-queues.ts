/** A body against the number of vector queues that its header asks for. */
import type { Block, Body } from "@linx/blocks";
import { allOf, destinationsOf, vectorHands, vectorQueuesOf } from "@linx/isa";
import type { Finding } from "../report/diagnostic.ts";

/** The manual limits how many queues a body uses, and not which. */
export function checkVectorQueues({ header }: Block, body: Body): Finding[] {
  if (!header) return [];
  const limit = vectorQueuesOf(header);

  const used = new Set<string>();
  for (const { instruction, sources, effects } of body.steps.values()) {
    for (const register of [...sources, ...destinationsOf(effects)]) {
      if (register.file === "vector") used.add(`${vectorHands[register.hand]}`);
    }
    if (used.size <= limit) continue;

    return [
      {
        code: "vector-queues",
        message: `the body uses ${allOf(used)}, and its header asks for only ${limit} vector queues`,
        marks: [
          [instruction.address],
          [header.address, "for the block that starts here"],
        ],
        help: "write VS16 in the header, in place of VS8",
      },
    ];
  }
  return [];
}
