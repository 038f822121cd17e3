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
  size: number;
  way: number;
}

export class Claims {
  /** By the number of a page, its index in `#pages`. It is stale unless the page there agrees. */
  readonly #directory: Uint32Array;
  readonly #pages: Page[] = [];
  /** Used again and again, since a scatter makes a claim for each lane. */
  readonly #run: Run = { start: 0, end: 0, iteration: 0, size: 0, way: 0 };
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
    const run = this.#run;
    run.start = start & (pageBytes - 1);
    run.iteration = iteration;
    run.size = size;
    run.way = way;

    let end = run.start + size * count;
    let number = start >>> pageBits;
    for (; end > pageBytes; end -= pageBytes) {
      run.end = pageBytes;
      if (!this.#pageOf(number++).add(run)) return false;

      const wholeElements = Math.floor((pageBytes - run.start) / size);
      run.start += wholeElements * size - pageBytes;
      run.iteration += wholeElements;
    }
    run.end = end;
    return this.#pageOf(number).add(run);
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
  /** The first `#listed` count, and no two of them conflict. */
  readonly #runs: Run[] = [];
  #listed = 0;
  #isSpelledOut = false;
  /** Zero where nothing has reached. */
  #cells = noCells;

  reset(number: number, cellBits: number): void {
    this.number = number;
    this.#cellBits = cellBits;
    this.#listed = 0;
    this.#isSpelledOut = false;
  }

  add(run: Run): boolean {
    if (this.#isSpelledOut) return this.#mark(run);
    return this.#list(run) || (this.#spellOut() && this.#mark(run));
  }

  /** Gives false, and changes nothing, if the list has no room or the run may conflict with one in it. */
  #list(run: Run): boolean {
    let neighbour: Run | undefined;
    for (let at = 0; at < this.#listed; at++) {
      const other = this.#runs[at] as Run;
      if (other.end < run.start || run.end < other.start) continue;

      if (areInStep(other, run)) {
        if (other.way === run.way) neighbour = other;
      } else if ((other.way | run.way) === ways.store) {
        if (other.end > run.start && run.end > other.start) return false;
      }
    }

    if (neighbour) {
      neighbour.start = Math.min(neighbour.start, run.start);
      neighbour.end = Math.max(neighbour.end, run.end);
      neighbour.iteration = Math.min(neighbour.iteration, run.iteration);
      return true;
    }
    if (this.#listed === maxRuns) return false;

    const { start, end, iteration, size, way } = run;
    this.#runs[this.#listed++] = { start, end, iteration, size, way };
    return true;
  }

  #spellOut(): boolean {
    const count = pageBytes >> this.#cellBits;
    if (this.#cells.length < count) this.#cells = new Int32Array(count);
    else this.#cells.fill(0, 0, count);

    this.#isSpelledOut = true;
    return this.#runs.slice(0, this.#listed).every((run) => this.#mark(run));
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

/** Whether both give the same iteration to any byte that they share. */
function areInStep(a: Run, b: Run): boolean {
  return (
    a.size === b.size &&
    b.start - a.start === (b.iteration - a.iteration) * a.size
  );
}
