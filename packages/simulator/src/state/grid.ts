/** How a block's iterations are cut into groups of consecutive ones. */

/** lc0, lc1 and lc2, or their bounds. */
export type Iteration = readonly [number, number, number];

export class Grid {
  readonly bounds: Iteration;
  readonly lanes: number;
  /** Unless the grouping is flat, no group spans two rows. */
  readonly isFlat: boolean;
  readonly groups: number;
  /** What is cut into groups: all the iterations, or each row. */
  readonly #run: number;
  readonly #groupsPerRun: number;

  constructor(bounds: Iteration, lanes: number, isFlat: boolean) {
    const total = bounds[0] * bounds[1] * bounds[2];
    this.bounds = bounds;
    this.lanes = lanes;
    this.isFlat = isFlat;
    this.#run = isFlat ? total : bounds[0];
    this.#groupsPerRun = Math.ceil(this.#run / lanes);
    this.groups = total === 0 ? 0 : this.#groupsPerRun * (total / this.#run);
  }

  /** The number of a group's first iteration. */
  firstOf(group: number): number {
    return (
      Math.floor(group / this.#groupsPerRun) * this.#run +
      (group % this.#groupsPerRun) * this.lanes
    );
  }

  /** How many of a group's lanes have an iteration. */
  sizeOf(group: number): number {
    return Math.min(
      this.lanes,
      this.#run - (group % this.#groupsPerRun) * this.lanes,
    );
  }

  iterationOf(group: number, lane: number): Iteration {
    const [columns, rows] = this.bounds;
    const number = this.firstOf(group) + lane;
    const row = Math.floor(number / columns);
    return [number % columns, row % rows, Math.floor(row / rows)];
  }

  /** `group 1, lane 3 (lc0 = 67, lc1 = 0, lc2 = 0)`. */
  describe(group: number, lane: number): string {
    const counters = this.iterationOf(group, lane).map(
      (value, at) => `lc${at} = ${value}`,
    );
    return `group ${group}, lane ${lane} (${counters.join(", ")})`;
  }
}
