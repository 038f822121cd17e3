/** The source as Run would link it, for the linker's diagnostics and the bytes that it fills in. */
import type { Image } from "@linx/blocks";
import type { Diagnostic, Location } from "@linx/diagnostics";
import {
  type Analysis,
  type Encoder,
  encoderOf,
} from "@linx/language-server/analysis";
import { build } from "@linx/toolchain/debug";
import { optionsOf, sourceName } from "./program.ts";

export interface Linked {
  readonly diagnostics: readonly Diagnostic[];
  /** For the instructions of the analysis. Absent if the source does not link. */
  readonly encode?: Encoder;
  /** For the addresses of the linked program. */
  readonly locate?: (address: number) => Location;
}

export function link({ file, code }: Analysis): Linked {
  // The analysis has reported what does not assemble, and has checked the blocks.
  if (!code || code.badStatements.length > 0) return { diagnostics: [] };
  const options = { ...optionsOf(file.text), check: false };
  const { program, diagnostics } = build(options);
  if (!program) return { diagnostics };

  const { image, placements, locate } = program.code();
  const unclaimed = placements.filter(({ input }) => input.name === sourceName);
  const shifts = new Map<Image["sections"][number] | undefined, number>();
  for (const draft of code.image.sections) {
    // Sections that share a name keep their order.
    const at = unclaimed.findIndex(
      ({ section }) => section.name === draft.section.name,
    );
    const [placement] = at < 0 ? [] : unclaimed.splice(at, 1);
    if (placement) shifts.set(draft, placement.address - draft.address);
  }

  const [before, after] = [encoderOf(code.image), encoderOf(image)];
  const encode: Encoder = (instruction) => {
    const { address } = instruction;
    const shift = shifts.get(code.image.sectionAt(address));
    const linked =
      shift === undefined ? undefined : image.instructionAt(address + shift);
    return linked ? after(linked) : before(instruction);
  };
  return { diagnostics, encode, locate };
}
