/** Instructions, counted from an address in either direction. */
import type { Code, ListedInstruction } from "@linx/debugger";
import { hex, lastAtOrBefore } from "@linx/diagnostics";
import type { DebugProtocol } from "@vscode/debugprotocol";
import type { Sources } from "./sources.ts";

const maxInstructions = 10_000;

export class Disassembly {
  readonly #code: Code;
  readonly #sources: Sources;
  #all: readonly ListedInstruction[] | undefined;

  constructor(code: Code, sources: Sources) {
    this.#code = code;
    this.#sources = sources;
  }

  /** An editor wants as many as it has asked for, so fillers stand before and after the code. */
  around({
    memoryReference,
    offset = 0,
    instructionOffset = 0,
    instructionCount,
  }: DebugProtocol.DisassembleArguments): DebugProtocol.DisassembledInstruction[] {
    this.#all ??= [...this.#code.instructions()];
    const all = this.#all;
    const from = Number(memoryReference) + offset;
    const first =
      lastAtOrBefore(all, from, ({ address }) => address) + instructionOffset;

    const length = Math.min(instructionCount, maxInstructions);
    return Array.from({ length }, (_, at) => {
      const instruction = all[first + at];
      if (instruction) return this.#describe(instruction);

      const address =
        first + at < 0
          ? (all[0]?.address ?? 0) + 2 * (first + at)
          : (all.at(-1)?.end ?? 0) + 2 * (first + at - all.length);
      return {
        address: hex(Math.max(0, address)),
        instruction: "",
        presentationHint: "invalid",
      };
    });
  }

  #describe({
    address,
    text,
  }: ListedInstruction): DebugProtocol.DisassembledInstruction {
    const { source: location, line } = this.#sources.placeOf(address) ?? {};
    const symbol = this.#code.nameOf(address);
    return { address: hex(address), instruction: text, symbol, location, line };
  }
}
