/** The fields of BARG that only some kinds of block have. Every block has BPC and BlockType. */
import { type BlockKind, blockKinds } from "./block-kinds.ts";

export type BargField = "BPCN" | "TYPE" | "TAKEN" | "LRA" | "RegDst" | "AQ, RL";

/** The manual leaves MPAR and MSEQ out of AQ and RL, though their B.CATR sets both. */
export function bargFieldsOf(kind: BlockKind): BargField[] {
  switch (kind.model) {
    case "scalar":
      return kind === blockKinds.SYS
        ? ["AQ, RL"]
        : ["BPCN", "TYPE", "TAKEN", "AQ, RL"];
    case "lanes":
      return ["LRA", "RegDst", "AQ, RL"];
    case "bodiless":
    case "template":
      return [];
  }
}
