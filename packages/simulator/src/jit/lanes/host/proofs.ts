/**
 * The proofs that an observer has given for each separated block (see execute/launch-guard.ts).
 * Each block has a list of them in the WebAssembly memory, newest first, which the host and direct
 * launches search alike.
 */
import type { OperandValues, Proof } from "../../../execute/launch-guard.ts";
import type { Launch } from "../../../state/launch.ts";
import type { LoadedBlock } from "../../../state/program.ts";
import type { JitContext, Translated } from "../../host.ts";
import { proofArea } from "../../layout.ts";
import { slot } from "../layout.ts";
import { encodeProof, slotAddressOf, translateSearch } from "./proof-search.ts";
import type { Slots } from "./slots.ts";

/** The area starts with the head of each list. The last is shared by all further blocks, and stays empty. */
const maxLists = 4096;
const firstProof = proofArea.start + 4 * maxLists;
/** A list that would get longer starts again. */
const longestList = 16;

interface List {
  /** The address of the word that holds the address of its first proof. */
  readonly head: number;
  length: number;
}

export class Proofs {
  readonly #context: JitContext;
  readonly #slots: Slots;
  readonly #lists = new Map<LoadedBlock, List>();
  /** By their numbers, none of which is zero or is used again. */
  readonly #proofs = new Map<number, Proof>();
  #lastNumber = 0;
  #free = firstProof;
  #search: { run: Translated; tableIndex: number } | undefined;

  constructor(context: JitContext, slots: Slots) {
    this.#context = context;
    this.#slots = slots;
  }

  /** Whether an old proof covers the launch, or a new one does. */
  cover(launch: Launch): boolean {
    const { block, part, grid } = launch;
    const checker = this.#context.observers.checkerOf(block);
    if (!checker?.prove || part || grid.groups === 0) return false;

    const list = this.#listOf(block);
    let proof = list.length > 0 ? this.#find(list, launch) : undefined;
    if (!proof) {
      proof = checker.prove(launch, this.#forget);
      if (proof) this.#add(list, proof);
    }
    const { inputs, outputs } = launch.spaces.local;
    return proof?.admits(inputs, outputs) ?? false;
  }

  /**
   * For a direct launch: the search's place in the table of functions, and what it takes in
   * `slot.proof`. It leaves there the number of a proof whose conditions the slots meet, or zero.
   */
  searchFor(block: LoadedBlock): ProofSearch | undefined {
    if (!this.#context.observers.need(block)) return undefined;
    return {
      tableIndex: this.#searcher.tableIndex,
      head: this.#listOf(block).head,
    };
  }

  /** What a search has just found. */
  takeFound(): Proof | undefined {
    const number = this.#slots.get(slot.proof);
    this.#slots.set(slot.proof, 0);
    return this.#proofs.get(number);
  }

  #find({ head }: List, launch: Launch): Proof | undefined {
    const slots = this.#slots;
    slots.describe(launch);
    slots.set(slot.proof, head);
    this.#searcher.run(0);
    return this.takeFound();
  }

  #listOf(block: LoadedBlock): List {
    let list = this.#lists.get(block);
    if (!list) {
      const number = Math.min(this.#lists.size, maxLists - 1);
      list = { head: proofArea.start + 4 * number, length: 0 };
      this.#lists.set(block, list);
    }
    return list;
  }

  #add(list: List, proof: Proof): void {
    const { view, bias } = this.#context.machine.memory;
    const start = this.#free;
    const next =
      list.length % longestList > 0 ? view.getUint32(list.head, true) : 0;
    const fields = encodeProof(proof, {
      start,
      next,
      number: ++this.#lastNumber,
      bias,
    });
    if (list.head + 4 === firstProof) return;
    if (start + fields.byteLength > proofArea.end) {
      this.#forget();
      return;
    }

    new BigInt64Array(view.buffer).set(fields, start / 8);
    view.setUint32(list.head, start, true);
    list.length += 1;
    this.#proofs.set(this.#lastNumber, proof);
    this.#free += fields.byteLength;
  }

  readonly #announce = (number: bigint): bigint =>
    this.#proofs.get(Number(number))?.announce?.(this.#valueOf) ? 1n : 0n;

  readonly #valueOf: OperandValues = (operand) =>
    this.#context.machine.memory.view.getBigInt64(slotAddressOf(operand), true);

  readonly #forget = (): void => {
    for (const list of this.#lists.values()) {
      list.length = 0;
      this.#context.machine.memory.view.setUint32(list.head, 0, true);
    }
    this.#proofs.clear();
    this.#free = firstProof;
  };

  get #searcher(): { run: Translated; tableIndex: number } {
    const { host } = this.#context;
    if (!this.#search) {
      const run = host.instantiate(
        translateSearch(host.addHelper(this.#announce)),
      );
      this.#search = { run, tableIndex: host.table.grow(1) };
      host.table.set(this.#search.tableIndex, run);
    }
    return this.#search;
  }
}

export interface ProofSearch {
  readonly tableIndex: number;
  readonly head: number;
}
