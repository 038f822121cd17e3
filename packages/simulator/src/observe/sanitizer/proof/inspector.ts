/**
 * Bounds an index that a body loads, by a scan of its array before the launch. The greatest element
 * is then a parameter, so a gather stays in its table if a linear condition holds.
 */
import type { Load } from "@linx/isa";
import type { Scan } from "../../../execute/launch-guard.ts";
import { type Memory, readBits } from "../../../state/memory.ts";
import type { Footprint } from "./footprints.ts";
import { Linear, Parameter, Variable } from "./linear.ts";
import { type Premises, sumOf } from "./premises.ts";

const maxScans = 64;
const widestStride = 1n << 20n;
/** A scan may pass over elements that the launch does not load, but no more than so many for each that it does. */
const maxWaste = 4n;

export class Inspector {
  readonly scans: Scan[] = [];
  /** The bytes of the scans, which the launch must not store to. */
  readonly scanned: Pick<Footprint, "address" | "size">[] = [];
  /** How many elements it has read. */
  elements = 0;
  readonly #memory: Memory;
  readonly #premises: Premises;

  constructor(memory: Memory, premises: Premises) {
    this.#memory = memory;
    this.#premises = premises;
  }

  /** Undefined if the elements are not fit for a scan, or one is negative. */
  loadedBy({ space, size, signed }: Load, address: Linear): Linear | undefined {
    const { window, view, bias } = this.#memory;
    const { lowest, highest, variables } = address;
    const step = variables.reduce((all, [, each]) => gcd(all, each), 0n) || 1n;
    const loads = variables.reduce(
      (all, [{ last }]) => all * (last.value + 1n),
      1n,
    );
    const isFit =
      space === "global" &&
      this.scans.length < maxScans &&
      step <= widestStride &&
      highest.value - lowest.value < maxWaste * loads * step &&
      ![lowest, highest].some(dependsOnScan) &&
      this.#premises.keepsWithin(
        address,
        BigInt(window.start),
        BigInt(window.end - size),
      );
    if (!isFit) return undefined;

    let greatest = 0n;
    const [end, stride] = [Number(highest.value) + bias, Number(step)];
    for (let at = Number(lowest.value) + bias; at <= end; at += stride) {
      const element = readBits(view, at, size);
      if (element > greatest) greatest = element;
      this.elements += 1;
    }

    const most = 2n ** BigInt(Math.min(8 * size - +signed, 32)) - 1n;
    const operand = { file: "greatest", index: this.scans.length } as const;
    const last = Linear.of(new Parameter(operand, greatest));
    if (!this.#premises.keepsWithin(last, 0n, most)) return undefined;

    this.scans.push({
      first: sumOf(lowest),
      last: sumOf(highest),
      stride,
      size,
    });
    this.scanned.push({ address, size });
    return Linear.of(new Variable(last, { most }));
  }
}

function dependsOnScan(form: Linear): boolean {
  return sumOf(form).terms.some(({ operand }) => operand.file === "greatest");
}

function gcd(a: bigint, b: bigint): bigint {
  if (b === 0n) return a < 0n ? -a : a;
  return gcd(b, a % b);
}
