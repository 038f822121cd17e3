/**
 * Whether two iterations reach one byte in ways that conflict. It does not say
 * which, and so needs far less than a shadow does.
 *
 * A page starts as a short list of runs, each of elements that consecutive
 * iterations have reached. Most kernels never need more, and then a page costs as
 * much as one element. When the list is full, or two runs may conflict, the page is
 * spelled out in cells: each has one iteration that reached it, the ways in which it
 * was reached, and whether by others too.
 */

/** A store has both bits, since it conflicts with whatever either of the others does. */
export const ways = { load: 1, atomic: 2, store: 3 } as const;
const byMany = 4;
const contested = ways.store | byMany;
const iterationShift = 3;

/** A cell has room for the numbers below this. */
export const maxIterations = 2 ** (31 - iterationShift);

const pageBits = 12;
const pageBytes = 1 << pageBits;
const maxRuns = 8;

/** In bytes from the start of a page. The first element may begin before the page, and the last be cut by its end. */
interface Run {
  start: number;
  end: number;
  /** That of the first element. */
  iteration: number;
  readonly size: number;
  readonly way: number;
}

export class Claims {
  /** By the number of a page, its index in `#pages`. It is stale unless the page there agrees. */
  readonly #directory: Uint32Array;
  readonly #pages: Page[] = [];
  #used = 0;
  #cellBits = 0;

  /** Every claim lies below `bytes`. */
  constructor(bytes: number) {
    this.#directory = new Uint32Array(Math.ceil(bytes / pageBytes));
  }

  /** From now on, bytes are told apart in aligned cells of two to the power of `cellBits`. */
  forget(cellBits: number): void {
    this.#used = 0;
    this.#cellBits = cellBits;
  }

  /** Gives false if another iteration may have reached one of the elements in a way that conflicts. */
  add(
    start: number,
    size: number,
    count: number,
    iteration: number,
    way: number,
  ): boolean {
    const end = start + size * count;
    for (let number = start >>> pageBits; number * pageBytes < end; number++) {
      const offset = start - number * pageBytes;
      const skipped = offset < 0 ? Math.floor(-offset / size) : 0;
      const run = {
        start: (offset + skipped * size) | 0,
        end: Math.min(end - number * pageBytes, pageBytes) | 0,
        iteration: (iteration + skipped) | 0,
        size,
        way,
      };
      if (!this.#pageOf(number).add(run)) return false;
    }
    return true;
  }

  #pageOf(number: number): Page {
    const index = this.#directory[number] as number;
    const known = index < this.#used ? this.#pages[index] : undefined;
    if (known?.number === number) return known;

    const page = this.#pages[this.#used] ?? new Page();
    page.reset(number, this.#cellBits);
    this.#pages[this.#used] = page;
    this.#directory[number] = this.#used++;
    return page;
  }
}

const noCells = new Int32Array();

class Page {
  number = 0;
  #cellBits = 0;
  /** No two of them conflict. Absent once the page is spelled out. */
  #runs: Run[] | undefined;
  /** Zero where nothing has reached. */
  #cells = noCells;

  reset(number: number, cellBits: number): void {
    this.number = number;
    this.#cellBits = cellBits;
    this.#runs = [];
  }

  add(run: Run): boolean {
    const runs = this.#runs;
    if (!runs) return this.#mark(run);
    if (addToList(runs, run)) return true;

    const count = pageBytes >> this.#cellBits;
    if (this.#cells.length < count) this.#cells = new Int32Array(count);
    else this.#cells.fill(0, 0, count);
    this.#runs = undefined;
    return runs.every((each) => this.#mark(each)) && this.#mark(run);
  }

  #mark({ start, end, iteration, size, way }: Run): boolean {
    const cells = this.#cells;
    const bits = this.#cellBits;
    let own = (iteration << iterationShift) | way;

    for (let at = start; at < end; at += size) {
      const last = (Math.min(at + size, end) - 1) >> bits;
      for (let cell = Math.max(at, 0) >> bits; cell <= last; cell++) {
        const old = cells[cell] || own;
        const isOfOther = (old ^ own) >> iterationShift !== 0;
        const marked = old | way | (isOfOther ? byMany : 0);
        if ((marked & contested) === contested) return false;
        cells[cell] = marked;
      }
      own += 1 << iterationShift;
    }
    return true;
  }
}

/** Gives false, and changes nothing, if the list has no room or the run may conflict with one in it. */
function addToList(runs: Run[], run: Run): boolean {
  let neighbour: Run | undefined;
  for (const other of runs) {
    if (other.end < run.start || run.end < other.start) continue;

    if (areInStep(other, run)) {
      if (other.way === run.way) neighbour = other;
    } else if ((other.way | run.way) === ways.store) {
      if (other.end > run.start && run.end > other.start) return false;
    }
  }

  if (!neighbour) return runs.length < maxRuns && runs.push(run) > 0;
  neighbour.start = Math.min(neighbour.start, run.start);
  neighbour.end = Math.max(neighbour.end, run.end);
  neighbour.iteration = Math.min(neighbour.iteration, run.iteration);
  return true;
}

/** Whether both give the same iteration to any byte that they share. */
function areInStep(a: Run, b: Run): boolean {
  return (
    a.size === b.size &&
    b.start - a.start === (b.iteration - a.iteration) * a.size
  );
}
