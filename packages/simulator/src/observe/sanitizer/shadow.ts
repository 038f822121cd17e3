/**
 * Shadow memory: for each word, the list of notes on who has touched it.
 *
 * A shadow that kept only the last writer and reader would find different pairs
 * of instructions under different schedules. This one has room for a note from
 * every instruction, and its users add one only if it says something new, so the
 * lists stay as short as the body. Notes are numbered as they are made, and live
 * in columns of typed arrays. A page, made when it is first touched, holds the
 * number of each word's newest note. An epoch is the range of numbers since the
 * last `forget`: a lower number counts as no note, so forgetting clears no page,
 * and costs nothing even though it happens for every group.
 */
import {
  type AccessMode,
  type Accessor,
  accessModes,
  type Touch,
} from "./word-access.ts";

export interface Note extends Accessor {
  readonly bytes: number;
  /** Whatever else the shadow's user needs to know of the touch. */
  readonly tag: number;
}

const pageWords = 256;
const chunkNotes = 1 << 14;
/** Past either, the next epoch starts afresh: stale pages are freed, and numbers cannot wrap. */
const keptPages = 4096;
const keptNumbers = 2 ** 30;

class Chunk {
  readonly older = new Uint32Array(chunkNotes);
  readonly instruction = new Uint32Array(chunkNotes);
  readonly kind = new Uint8Array(chunkNotes);
  readonly lane = new Int8Array(chunkNotes);
  readonly bytes = new Uint8Array(chunkNotes);
  readonly tag = new Float64Array(chunkNotes);
}

export class Shadow {
  readonly #origin: number;
  readonly #pages = new Map<number, Uint32Array>();
  readonly #chunks: Chunk[] = [];
  /** The numbers of this epoch's first note, and of its next. */
  #epoch = 1;
  #next = 1;

  /** Every instruction lies less than 4 GiB above `origin`. */
  constructor(origin: number) {
    this.#origin = origin;
  }

  forget(): void {
    if (this.#pages.size > keptPages || this.#next > keptNumbers) {
      this.#pages.clear();
      this.#next = 1;
    }
    this.#epoch = this.#next;
  }

  /** Newest first. */
  notesOn(word: number): Note[] {
    const notes: Note[] = [];
    const page = this.#pages.get(Math.floor(word / pageWords));

    for (let number = page?.[word % pageWords] ?? 0; number >= this.#epoch; ) {
      const chunk = this.#chunkOf(number);
      const at = (number - this.#epoch) % chunkNotes;
      notes.push({
        instruction: this.#origin + (chunk.instruction[at] as number),
        kind: accessModes[chunk.kind[at] as number] as AccessMode,
        lane: chunk.lane[at] as number,
        bytes: chunk.bytes[at] as number,
        tag: chunk.tag[at] as number,
      });
      number = chunk.older[at] as number;
    }
    return notes;
  }

  /** Notes the bytes of a touch that are not among the `known` ones, and says whether there were any. */
  add(touch: Touch, known: number, tag: number): boolean {
    const bytes = touch.bytes & ~known;
    if (bytes === 0) return false;

    const number = this.#next++;
    const page = this.#pageOf(touch.word);
    const chunk = this.#chunkOf(number);
    const at = (number - this.#epoch) % chunkNotes;

    chunk.older[at] = page[touch.word % pageWords] as number;
    chunk.instruction[at] = touch.instruction - this.#origin;
    chunk.kind[at] = accessModes.indexOf(touch.kind);
    chunk.lane[at] = touch.lane;
    chunk.bytes[at] = bytes;
    chunk.tag[at] = tag;
    page[touch.word % pageWords] = number;
    return true;
  }

  #pageOf(word: number): Uint32Array {
    const index = Math.floor(word / pageWords);
    const known = this.#pages.get(index);
    if (known) return known;

    const page = new Uint32Array(pageWords);
    this.#pages.set(index, page);
    return page;
  }

  #chunkOf(number: number): Chunk {
    const index = Math.floor((number - this.#epoch) / chunkNotes);
    this.#chunks[index] ??= new Chunk();
    return this.#chunks[index];
  }
}

/** Whether a note is of the same load or store as a touch, if not of the same lane or group. */
export function isAlike(note: Note, touch: Touch): boolean {
  return note.instruction === touch.instruction && note.kind === touch.kind;
}

/** The bytes of its word that a touch's instruction has reached before. */
export function reachedBefore(notes: readonly Note[], touch: Touch): number {
  return notes.reduce(
    (bytes, note) => (isAlike(note, touch) ? bytes | note.bytes : bytes),
    0,
  );
}
