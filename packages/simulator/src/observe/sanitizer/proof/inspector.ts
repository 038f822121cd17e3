/**
 * Bounds an index that a body loads, by a scan of its array before the launch. The greatest element
 * is then a parameter, so a gather stays in its table if a linear condition holds. If
 * the elements are all different, a scatter has no race.
 */
import type { Load } from "@linx/isa";
import {
  distinctLimit,
  type LaunchOperand,
  type Scan,
} from "../../../execute/launch-guard.ts";
import { type Memory, readBits } from "../../../state/memory.ts";
import { numberOf } from "../../../state/numbers.ts";
import type { Footprint } from "./footprints.ts";
import { Linear, magnitude, Parameter, Variable } from "./linear.ts";
import { widened } from "./narrowing.ts";
import { huge, type Premises, sumOf } from "./premises.ts";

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

    const [start, stride] = [Number(lowest.value) + bias, Number(step)];
    const length = Number((highest.value - lowest.value) / step) + 1;
    const elements = Float64Array.from({ length }, (_, at) =>
      numberOf(readBits(view, start + at * stride, size)),
    ).sort();
    const greatest = elements[length - 1] as number;
    this.elements += length;
    if ((elements[0] as number) < 0) return undefined;

    const most = 2n ** BigInt(Math.min(8 * size - +signed, 32)) - 1n;
    const index = this.scans.length;
    const resultOf = (file: LaunchOperand["file"], value: number): Linear =>
      Linear.of(new Parameter({ file, index }, BigInt(value)));
    const last = resultOf("greatest", greatest);
    if (!this.#premises.keepsWithin(last, 0n, most)) return undefined;

    this.scans.push({
      first: sumOf(lowest),
      last: sumOf(highest),
      stride,
      size,
    });
    this.scanned.push({ address, size });

    const repeats = resultOf(
      "repeats",
      +(
        greatest >= distinctLimit ||
        elements.some((each, at) => each === elements[at + 1])
      ),
    );
    const tellsApart = (): Variable[] => {
      const whole = widened(address);
      return this.#isOneToOne(whole) &&
        this.#premises.keepsWithin(repeats, 0n, 0n)
        ? whole.variables.map(([variable]) => variable)
        : [];
    };
    return Linear.of(new Variable(last, { most, tellsApart }));
  }

  /** It is if each stride is longer than all that the shorter ones reach. */
  #isOneToOne(form: Linear): boolean {
    let reach = 0n;
    for (const [variable, coefficient] of form.variablesByStride) {
      const last = this.#premises.limit(variable.last);
      if (last > 0n && magnitude(coefficient) <= reach) return false;
      reach += last * magnitude(coefficient);
    }
    return reach <= huge;
  }
}

function dependsOnScan(form: Linear): boolean {
  return sumOf(form).terms.some(({ operand }) => operand.file === "greatest");
}

function gcd(a: bigint, b: bigint): bigint {
  if (b === 0n) return magnitude(a);
  return gcd(b, a % b);
}
