/** The parameters of a launch and its loop counters, as linear forms. */
import { boundLimits, ggpr } from "@linx/isa";
import type { Launch } from "../../../state/launch.ts";
import { Linear, Parameter, Variable } from "./linear.ts";
import type { Premises } from "./premises.ts";

export class Iterations {
  readonly launch: Launch;
  readonly inputs: readonly Linear[];
  readonly bounds: readonly Linear[];
  /** lc0, lc1 and lc2. */
  readonly counters: readonly [Variable, Variable, Variable];
  readonly #premises: Premises;
  #group: Variable | undefined;

  constructor(launch: Launch, premises: Premises) {
    const { block, inputs, grid } = launch;
    const { dimensions } = block.bindings;
    this.launch = launch;
    this.#premises = premises;
    this.inputs = inputs.map((value, index) =>
      Linear.of(new Parameter({ file: "input", index }, value)),
    );
    this.bounds = grid.bounds.map((value, index) => {
      const isGiven = dimensions.some(
        ({ dimension, register }) =>
          dimension === index && register !== ggpr.zero,
      );
      if (!isGiven) return Linear.of(value);

      const bound = Linear.of(
        new Parameter({ file: "bound", index }, BigInt(value)),
      );
      // Under flat grouping the bounds decide whether a group spans rows.
      return grid.isFlat ? Linear.of(premises.pin(bound)) : bound;
    });
    const most = BigInt(boundLimits.largest);
    this.counters = this.bounds.map(
      (bound) => new Variable(bound.plus(-1), { most, isDense: true }),
    ) as [Variable, Variable, Variable];
  }

  /** The number of a group within its row, if no group spans rows. */
  get group(): Variable {
    const lanes = BigInt(this.launch.grid.lanes);
    this.#group ??= new Variable(
      Linear.of(this.#premises.limit(this.counters[0].last) / lanes),
    );
    return this.#group;
  }

  /** The greatest number of a lane that has an iteration. */
  get lastLane(): bigint {
    const { last } = this.counters[0];
    const { lanes, spansRows } = this.launch.grid;
    return spansRows || last.value >= lanes
      ? BigInt(lanes - 1)
      : this.#premises.limit(last);
  }

  /** An instruction that runs once for its group sees the counters of lane 0. */
  counter(dimension: number, isPerLane: boolean): Linear {
    const { lanes, spansRows } = this.launch.grid;
    const counter = this.counters[dimension] as Variable;
    if (isPerLane) return Linear.of(counter);
    if (spansRows)
      return Linear.of(new Variable(counter.last, { most: counter.most }));
    return dimension === 0
      ? Linear.of(this.group).times(BigInt(lanes))
      : Linear.of(counter);
  }
}
