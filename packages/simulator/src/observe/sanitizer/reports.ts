/** The sanitizer's findings: one for each rule and pair of instructions. */
import type { Finding, Image, Mark, Party } from "@linx/blocks";
import { hex, symbolOffset } from "@linx/diagnostics";
import type { RuleCode, Space } from "@linx/isa";
import { severityOf } from "@linx/validator";
import type { Grid } from "../../state/grid.ts";
import type { Group, Launch } from "../../state/launch.ts";
import type { TileOffset } from "../../state/local-space.ts";
import { type AccessMode, type Accessor, firstByte, noLane } from "./shadow.ts";

/** A set of rules with a pair of addresses. It builds no key, since a racy kernel asks for every lane. */
class Pairs {
  readonly #codes = new Map<number, Map<number, RuleCode[]>>();

  has(code: RuleCode, low: number, high: number): boolean {
    return this.#codes.get(low)?.get(high)?.includes(code) ?? false;
  }

  add(code: RuleCode, low: number, high: number): void {
    const partners = this.#codes.get(low) ?? new Map<number, RuleCode[]>();
    partners.set(high, [...(partners.get(high) ?? []), code]);
    this.#codes.set(low, partners);
  }

  clear(): void {
    if (this.#codes.size > 0) this.#codes.clear();
  }
}

export type Describe = () => Omit<Finding, "code">;

/** Hears of a party to each conflict of a race, where a finding names only the first two. A group that acts as a whole has no lane. */
export type OnRacer = (group: number, lane: number | undefined) => void;

export class Reports {
  readonly #onRacer: OnRacer | undefined;
  readonly #image: Image;
  readonly #allow: readonly string[];
  readonly #send: (finding: Finding) => void;
  readonly #sent = new Pairs();
  /** Cleared for each block, since another header of the same body may not allow them. */
  readonly #allowed = new Pairs();

  constructor(
    image: Image,
    allow: readonly string[],
    send: (finding: Finding) => void,
    onRacer?: OnRacer,
  ) {
    this.#onRacer = onRacer;
    this.#image = image;
    this.#allow = allow;
    this.#send = send;
  }

  enterBlock(): void {
    this.#allowed.clear();
  }

  /** The name of the lowest of some bytes of a word. */
  nameOf(launch: Launch, space: Space, word: number, bytes: number): string {
    const address = firstByte(word, bytes);
    return space === "local"
      ? localName(launch.spaces.local.locate(BigInt(address), 1, "load"))
      : (this.#image.nameOfByte(address) ?? fromInputs(launch, address));
  }

  /**
   * Reports a rule once for the instructions at `a` and `b`, and returns false if it is allowed
   * there. Most calls are repeats, so the message is built lazily.
   */
  once(code: RuleCode, a: number, b: number, describe: Describe): boolean {
    const [low, high] = a < b ? [a, b] : [b, a];
    const finding = this.#due(code, low, high, describe);
    if (finding) {
      this.#sent.add(code, low, high);
      this.#send(finding);
    }
    return this.#sent.has(code, low, high);
  }

  racer(group: number, { lane }: Accessor): void {
    this.#onRacer?.(group, lane === noLane ? undefined : lane);
  }

  /** Whether `once` would report this of one instruction. */
  isDue(code: RuleCode, at: number, describe: Describe): boolean {
    return this.#due(code, at, at, describe) !== undefined;
  }

  #due(
    code: RuleCode,
    low: number,
    high: number,
    describe: Describe,
  ): Finding | undefined {
    if (this.#sent.has(code, low, high) || this.#allowed.has(code, low, high))
      return undefined;

    const finding = { code, ...describe() };
    if (severityOf(finding, this.#image, { allow: this.#allow }))
      return finding;

    this.#allowed.add(code, low, high);
    return undefined;
  }
}

const participles: Readonly<Record<AccessMode, string>> = {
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

function partyOf(accessor: Accessor, grid: Grid, group: number): Party {
  return { group, mark: laneMark(accessor, grid, group) };
}

/**
 * Marks both sides of a race. The higher address is the culprit, so that the schedule does not
 * change the report.
 */
export function between(
  { launch, number }: Group,
  later: Accessor,
  earlier: Accessor,
  earlierGroup = number,
): Pick<Finding, "marks" | "parties"> {
  const first = partyOf(earlier, launch.grid, earlierGroup);
  const second = partyOf(later, launch.grid, number);
  const [culprit, other] =
    first.mark[0] > second.mark[0] ? [first, second] : [second, first];
  return {
    marks: [culprit.mark, other.mark, headerMark(launch)],
    parties: [culprit, other],
  };
}

export function localName({ formal, offset }: TileOffset): string {
  return symbolOffset(formal, offset);
}

/** Names an address in the heap or the stack, which have no symbols, by the nearest input below it: `ri1+0x40`. */
function fromInputs({ inputs, spaces }: Launch, address: number): string {
  const values = inputs.map(Number);
  const base = Math.max(...values.filter((value) => value <= address));
  if (base < spaces.global.window.start) return hex(address);

  const name = symbolOffset(`ri${values.indexOf(base)}`, address - base);
  return `${hex(address)} (${name})`;
}
