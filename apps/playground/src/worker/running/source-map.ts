/** Between the lines of the source and the addresses of the linked program, which has the runtime library too. An executable has the lines of its listing. */
import { type Block, bindingsOf, descriptorsOf } from "@linx/blocks";
import type { Code } from "@linx/debugger";
import type { Goal } from "../../protocol/messages.ts";
import type { Listing } from "../listing.ts";
import { sourceName } from "../program.ts";

export class SourceMap {
  /** These are addresses in the source at which a program can stand. */
  readonly blocks: readonly number[];
  readonly headers: Readonly<Record<Goal, readonly number[]>>;
  readonly #code: Code;
  readonly #listing: Listing | undefined;

  constructor(code: Code, listing?: Listing) {
    this.#listing = listing;
    this.#code = code;

    const own = code.blocks.filter(({ address }) => this.lineAt(address));
    const where = (holds: (block: Block) => boolean): number[] =>
      own.filter(holds).map(({ address }) => address);
    this.blocks = where(() => true);
    this.headers = {
      kernel: where((block) => descriptorsOf(block, "body").length > 0),
      tile: where(
        (block) =>
          block.tileFunction !== undefined ||
          bindingsOf(block).outputTiles.length > 0,
      ),
    };
  }

  /** In a macro, the line of its call, as `lines.ts` explains. */
  lineAt(address: number): number | undefined {
    if (this.#listing) return this.#listing.lineAt(address);

    const lines = this.#code
      .linesAt(address)
      .flatMap(({ file, line }) => (file === sourceName ? line : []));
    return lines.length > 0 ? Math.max(...lines) : undefined;
  }

  stopsAt(lines: readonly number[]): number[] {
    if (lines.length === 0) return [];

    const listing = this.#listing;
    if (!listing) return this.#code.stopsAtLines(sourceName, lines);
    return lines
      .flatMap((line) => listing.rowFrom(line) ?? [])
      .flatMap(({ address }) => this.#code.stopAt(address) ?? []);
  }
}
