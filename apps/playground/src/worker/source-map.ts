/** Between the lines of the source and the addresses of the linked program, which has the runtime library too. */
import { type Block, bindingsOf, descriptorsOf } from "@linx/blocks";
import type { Code } from "@linx/debugger";
import type { Goal } from "../protocol/messages.ts";
import { sourceName } from "./problems.ts";

export class SourceMap {
  /** These are addresses in the source at which a program can stand. */
  readonly blocks: readonly number[];
  readonly headers: Readonly<Record<Goal, readonly number[]>>;
  readonly #code: Code;

  constructor(code: Code) {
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

  /** In a macro, the line of its call. */
  lineAt(address: number): number | undefined {
    const root = this.#code.linesAt(address).at(-1);
    return root?.file === sourceName ? root.line : undefined;
  }

  stopsAt(lines: readonly number[]): number[] {
    return lines.length > 0 ? this.#code.stopsAtLines(sourceName, lines) : [];
  }
}
