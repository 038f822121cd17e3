/** What the solver keeps for one block while it solves that block's component. */
import type { BlockNode } from "@linx/blocks";
import type { Edge } from "./edges.ts";
import { asUnproven, hasRunLong } from "./path.ts";
import {
  type FlowState,
  joinStates,
  type Transfer,
  type TransferResult,
  withPath,
} from "./state.ts";
import { Tally } from "./tally.ts";

export interface WorkItem {
  readonly nodeState: NodeState;
  /** The state to run the block on. Undefined stands for its joined state. */
  readonly separate: FlowState | undefined;
}

export class NodeState {
  readonly node: BlockNode;
  readonly edges: readonly Edge[];
  readonly tally: Tally;
  readonly #transfer: Transfer;
  #separateStates = 0;
  #callerStates = 0;
  /** The most bytes that were live in any separate state. */
  #liveBytes = 0;
  #joined: FlowState | undefined;
  #isJoinedQueued = false;

  constructor(node: BlockNode, transfer: Transfer, edges: readonly Edge[]) {
    this.node = node;
    this.edges = edges;
    this.tally = new Tally(node);
    this.#transfer = transfer;
  }

  /** The work that a new state causes, if any. At most `limit` states are kept separate. */
  admit(state: FlowState, limit: number): WorkItem | undefined {
    const { path, tiles } = state;
    // The function's own states cover a caller's, which therefore needs no join.
    if (path.isFromCaller) {
      const hasRoom = ++this.#callerStates <= limit;
      return hasRoom ? { nodeState: this, separate: state } : undefined;
    }

    const isPlausible =
      path.feasibility !== "unproven" &&
      (!hasRunLong(path) || tiles.liveBytes > this.#liveBytes);
    if (isPlausible && this.#separateStates < limit) {
      this.#separateStates += 1;
      this.#liveBytes = Math.max(this.#liveBytes, tiles.liveBytes);
      return { nodeState: this, separate: state };
    }

    const before = this.#joined;
    this.#joined = before
      ? joinStates(before, state)
      : withPath(state, asUnproven(path));
    if (this.#joined === before || this.#isJoinedQueued) return undefined;

    this.#isJoinedQueued = true;
    return { nodeState: this, separate: undefined };
  }

  run(separate: FlowState | undefined): TransferResult {
    const before = separate ?? (this.#joined as FlowState);
    if (!separate) this.#isJoinedQueued = false;

    const { address } = this.node.block;
    const result = this.#transfer(before);
    // A run that has trapped here never comes by again.
    if (before.trappedAt !== address)
      this.tally.add(before.path, result.findings);

    const traps = result.findings.some(({ isAdvice }) => !isAdvice);
    return traps
      ? { ...result, state: { ...result.state, trappedAt: address } }
      : result;
  }
}
