/**
 * Pre-decoding: the fast path of the sweep. Nearly all the blocks of a large program are
 * templates, or scalar blocks with no descriptor. For `BSTART.STD COND, x; setc.eq a0, a1` it
 * adds a row with the block's extent, its target and two form numbers, and makes no object.
 * Any other block is left to `readBlock`, and a test checks that the two agree.
 */
import { Decoder, type Pattern } from "@linx/encoder";
import {
  branchBeforeSetret,
  endsAtBody,
  headerOf,
  skimLength,
} from "../block.ts";
import type { CodeSection } from "../code-section.ts";
import type { BranchTargets } from "./branch-targets.ts";
import type { BlockTable, Head } from "./table.ts";

/** What a header says of its block. */
interface CachedHeader {
  readonly head: Head;
  readonly headBeforeSetret: Head;
  readonly hasTarget: boolean;
}

export class Predecoder {
  readonly #table: BlockTable;
  readonly #branchTargets: BranchTargets;
  readonly #decoder: Decoder;
  /** A cache, by pattern and then by the other fields. Null where the block cannot be pre-decoded. */
  readonly #headers: Map<number, CachedHeader | null>[] = [];

  constructor(table: BlockTable, branchTargets: BranchTargets) {
    this.#table = table;
    this.#branchTargets = branchTargets;
    this.#decoder = Decoder.of(table.image.isa);
  }

  /** Adds the block at an address and gives its end. Gives nothing if the block needs `readBlock`. */
  predecode(code: CodeSection, address: number): number | undefined {
    const decoder = this.#decoder;
    const first = decoder.recognize(code.bytes, code.offsetOf(address));
    const cached = first && this.#headerAt(address, first);
    if (!cached) return undefined;

    const table = this.#table;
    table.addInstruction(first.number);
    if (first.role === "header")
      return this.#predecodeRest(code, address, first, cached);

    const end = address + first.size;
    table.addRow(cached.head, address, end, undefined, undefined);
    return end;
  }

  /** The decoder holds the bits of `header`. */
  #predecodeRest(
    code: CodeSection,
    address: number,
    header: Pattern,
    cached: CachedHeader,
  ): number | undefined {
    const table = this.#table;
    const decoder = this.#decoder;
    const { bytes, address: origin } = code;
    const first = code.offsetOf(address);
    const target = cached.hasTarget
      ? this.#named(code, first, header)
      : undefined;

    const start = first + header.size;
    let { head } = cached;
    let returnPoint: number | undefined;
    let hasSetret = false;
    let offset = start;
    const limit = endsAtBody(table.image, head, origin + start)
      ? start
      : bytes.length;
    for (let count = 0; offset < limit; count++) {
      const next = decoder.recognize(bytes, offset);
      if (!next || next.role === "descriptor" || count > skimLength) {
        table.dropInstructions();
        return undefined;
      }

      const { role } = next;
      if (role === "header" || role === "template") break;
      if (role === "stop") {
        this.#branchTargets.add(origin + offset);
        offset += next.size;
        break;
      }
      if (role === "setret" && !hasSetret) {
        hasSetret = true;
        returnPoint = this.#named(code, offset, next);
        if (offset === start) head = cached.headBeforeSetret;
      }
      table.addInstruction(next.number);
      offset += next.size;
    }

    table.addRow(head, address, origin + offset, target, returnPoint);
    return origin + offset;
  }

  /** The address that the instruction in the decoder names, if that is known. */
  #named(
    code: CodeSection,
    offset: number,
    pattern: Pattern,
  ): number | undefined {
    return code.isResolved(offset)
      ? code.address + offset + pattern.distance(this.#decoder.bits)
      : undefined;
  }

  /** Headers that differ only in their offset, such as all the `BSTART.STD COND, ...`, share one entry. */
  #headerAt(address: number, first: Pattern): CachedHeader | undefined {
    const { bits } = this.#decoder;
    const { role, number } = first;
    if (role !== "header" && role !== "template") return undefined;

    // An offset of zero is part of the key, because in a FALL header it means no fixup.
    const key =
      role === "header"
        ? 2 * first.keyWithoutLabel(bits) + Number(first.distance(bits) === 0)
        : 0;
    this.#headers[number] ??= new Map();
    const byKey = this.#headers[number];

    let cached = byKey.get(key);
    if (cached === undefined) {
      cached = this.#readHeader(address);
      byKey.set(key, cached);
    }
    return cached ?? undefined;
  }

  #readHeader(address: number): CachedHeader | null {
    const first = this.#table.image.instructionAt(address);
    const said = first && headerOf(first);
    const model = said?.kind.model;
    if (!said || (model !== "scalar" && model !== "template")) return null;

    const { kind, branch } = said;
    return {
      head: { kind, branch },
      headBeforeSetret: { kind, branch: branchBeforeSetret(first, branch) },
      hasTarget: said.target !== undefined,
    };
  }
}
