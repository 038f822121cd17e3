/**
 * Tells whether two iterations access a byte in conflicting modes. It does not say which, and so
 * needs far less space than shadow memory.
 *
 * Each page starts as a short list of intervals, such as "iterations 0 to 1023 store 4 bytes each,
 * from offset 0". Most kernels never need more, and a page then costs as much as one element. When
 * the list is full, or two intervals may conflict, the page is expanded into cells. A cell holds
 * the first iteration that reached it, the modes of all accesses, and whether other iterations
 * reached it too.
 */

/** Two accesses conflict if together they have both bits: a store with any other, or a load with an atomic. */
export const modeBits = { load: 1, atomic: 2, store: 3 } as const;
const byMany = 4;
const conflict = modeBits.store | byMany;
const iterationShift = 3;

/** A cell can hold the iteration numbers below this. */
export const maxIterations = 2 ** (31 - iterationShift);

const pageBits = 12;
const pageBytes = 1 << pageBits;
const maxIntervals = 8;

/**
 * Evenly spaced elements that consecutive iterations access, in bytes from the start of a page. They
 * may straddle its ends.
 */
interface Interval {
  start: number;
  end: number;
  /** The iteration of the first element. */
  iteration: number;
  size: number;
  /** From one element to the next: at least `size`, and less than a page. */
  stride: number;
  mode: number;
}

export class AccessSummary {
  /**
   * A sparse set: by page number, an index into `#pages`, which is valid only if the page there
   * has that number.
   */
  readonly #directory: Uint32Array;
  readonly #pages: Page[] = [];
  /** Those of all the expanded pages. A cell that nothing has accessed is zero. */
  #cells = new Int32Array();
  #cellsUsed = 0;
  /** By page number, the index of its first cell, or zero if it is not expanded. */
  readonly #firstCells: Int32Array;
  /** Reused, since a scatter adds an interval for each lane. */
  readonly #interval: Interval = {
    start: 0,
    end: 0,
    iteration: 0,
    size: 0,
    stride: 0,
    mode: 0,
  };
  #used = 0;
  #cellBits = 0;

  /** Every access lies below `bytes`. */
  constructor(bytes: number) {
    this.#directory = new Uint32Array(Math.ceil(bytes / pageBytes));
    this.#firstCells = new Int32Array(this.#directory.length);
  }

  /** Empties the summary. Its cells then have 2^`cellBits` bytes. */
  forget(cellBits: number): void {
    for (let at = 0; at < this.#used; at++)
      this.#firstCells[(this.#pages[at] as Page).number] = 0;
    this.#used = 0;
    this.#cellsUsed = 1;
    this.#cellBits = cellBits;
  }

  /** Returns false if another iteration may have reached one of the elements in a way that conflicts. */
  add(
    start: number,
    size: number,
    stride: number,
    count: number,
    iteration: number,
    mode: number,
  ): boolean {
    const interval = this.#interval;
    interval.start = start & (pageBytes - 1);
    interval.iteration = iteration;
    interval.size = size;
    interval.stride = stride;
    interval.mode = mode;

    let end = interval.start + stride * (count - 1) + size;
    let number = start >>> pageBits;
    for (; end > pageBytes; end -= pageBytes) {
      interval.end = pageBytes;
      if (!this.#addTo(number++, interval)) return false;

      const wholeElements =
        Math.floor((pageBytes - interval.start - size) / stride) + 1;
      interval.start += wholeElements * stride - pageBytes;
      interval.iteration += wholeElements;
    }
    interval.end = end;
    return this.#addTo(number, interval);
  }

  /** The same, for elements that each have their own start, or zero if the iteration makes no access. */
  addEach(
    starts: Uint32Array,
    size: number,
    count: number,
    first: number,
    mode: number,
  ): boolean {
    const firstCells = this.#firstCells;
    const cellBits = this.#cellBits;
    for (let at = 0; at < count; at++) {
      const start = starts[at] as number;
      if (start === 0) continue;

      // The fast path: one cell, which nothing has accessed.
      const offset = start & (pageBytes - 1);
      const firstCell = firstCells[start >>> pageBits] as number;
      const cell = offset >> cellBits;
      const cells = this.#cells;
      const own = ((first + at) << iterationShift) | mode;
      if (
        firstCell &&
        (offset + size - 1) >> cellBits === cell &&
        cells[firstCell + cell] === 0
      ) {
        cells[firstCell + cell] = own;
        continue;
      }

      const isFree =
        firstCell && offset + size <= pageBytes
          ? this.#markElement(firstCell, offset, offset + size, own)
          : this.add(start, size, size, 1, first + at, mode);
      if (!isFree) return false;
    }
    return true;
  }

  #addTo(number: number, interval: Interval): boolean {
    if (!this.#firstCells[number]) {
      const page = this.#pageOf(number);
      if (page.list(interval)) return true;
      this.#expand(number);
      if (!page.intervals.every((each) => this.#mark(number, each)))
        return false;
    }
    return this.#mark(number, interval);
  }

  #expand(number: number): void {
    const first = this.#cellsUsed;
    this.#cellsUsed += pageBytes >> this.#cellBits;
    if (this.#cells.length < this.#cellsUsed) {
      const old = this.#cells;
      this.#cells = new Int32Array(2 * this.#cellsUsed);
      this.#cells.set(old);
    }
    this.#cells.fill(0, first, this.#cellsUsed);
    this.#firstCells[number] = first;
  }

  #mark(
    number: number,
    { start, end, iteration, size, stride, mode }: Interval,
  ): boolean {
    const firstCell = this.#firstCells[number] as number;
    let own = (iteration << iterationShift) | mode;
    for (let at = start; at < end; at += stride) {
      if (
        !this.#markElement(
          firstCell,
          Math.max(at, 0),
          Math.min(at + size, end),
          own,
        )
      )
        return false;
      own += 1 << iterationShift;
    }
    return true;
  }

  /** `own` is the cell of an element that nothing else has accessed. */
  #markElement(
    firstCell: number,
    start: number,
    end: number,
    own: number,
  ): boolean {
    const cells = this.#cells;
    const last = firstCell + ((end - 1) >> this.#cellBits);
    for (
      let cell = firstCell + (start >> this.#cellBits);
      cell <= last;
      cell++
    ) {
      const old = cells[cell] || own;
      const isOfOther = (old ^ own) >> iterationShift !== 0;
      const marked = old | (own & modeBits.store) | (isOfOther ? byMany : 0);
      if ((marked & conflict) === conflict) return false;
      cells[cell] = marked;
    }
    return true;
  }

  #pageOf(number: number): Page {
    const index = this.#directory[number] as number;
    const known = index < this.#used ? this.#pages[index] : undefined;
    if (known?.number === number) return known;

    const page = this.#pages[this.#used] ?? new Page();
    page.reset(number);
    this.#pages[this.#used] = page;
    this.#directory[number] = this.#used++;
    return page;
  }
}

class Page {
  number = 0;
  /** Only the first `#listed` are in use, and no two of those conflict. */
  readonly #intervals: Interval[] = [];
  #listed = 0;

  get intervals(): Interval[] {
    return this.#intervals.slice(0, this.#listed);
  }

  reset(number: number): void {
    this.number = number;
    this.#listed = 0;
  }

  /** Returns false, and changes nothing, if the list is full or the interval may conflict with one in it. */
  list(interval: Interval): boolean {
    const gap = interval.stride - interval.size;
    let neighbour: Interval | undefined;
    for (let at = 0; at < this.#listed; at++) {
      const other = this.#intervals[at] as Interval;
      if (other.end + gap < interval.start || interval.end + gap < other.start)
        continue;

      if (agreeOnIterations(other, interval)) {
        if (other.mode === interval.mode) neighbour = other;
      } else if ((other.mode | interval.mode) === modeBits.store) {
        if (mayShareBytes(other, interval)) return false;
      }
    }

    if (neighbour) {
      neighbour.start = Math.min(neighbour.start, interval.start);
      neighbour.end = Math.max(neighbour.end, interval.end);
      neighbour.iteration = Math.min(neighbour.iteration, interval.iteration);
      return true;
    }
    if (this.#listed === maxIntervals) return false;

    const { start, end, iteration, size, stride, mode } = interval;
    this.#intervals[this.#listed++] = {
      start,
      end,
      iteration,
      size,
      stride,
      mode,
    };
    return true;
  }
}

/** Whether both give the same iteration to any byte that they share. */
function agreeOnIterations(a: Interval, b: Interval): boolean {
  return (
    a.size === b.size &&
    a.stride === b.stride &&
    b.start - a.start === (b.iteration - a.iteration) * a.stride
  );
}

/** They share none if their ranges are apart, or if the elements of one lie in the gaps of the other. */
function mayShareBytes(a: Interval, b: Interval): boolean {
  if (a.end <= b.start || b.end <= a.start) return false;

  const { stride } = a;
  const phase = (((b.start - a.start) % stride) + stride) % stride;
  return b.stride !== stride || phase < a.size || phase + b.size > stride;
}
