/** A decoded image, and the mapping from its addresses to source lines for diagnostics. */
import { Image, textOf } from "@linx/blocks";
import {
  type Diagnostic,
  type FileLine,
  hex,
  isInSource,
  type Location,
  lastAtOrBefore,
} from "@linx/diagnostics";
import { LineTable } from "@linx/disassembler";
import type { ElfFile } from "@linx/elf";
import type { LinkInput, LinkResult, Placement } from "@linx/linker";
import type { SourceOf } from "@linx/simulator";
import {
  foldRepeats,
  misplacedAllowances,
  toDiagnostic,
  validate,
} from "@linx/validator";
import type { BuildOptions } from "../options.ts";

/** One object by itself. With no check, no image is made. */
export function checkObject(
  input: LinkInput,
  options: BuildOptions,
): Diagnostic[] {
  return options.check === false
    ? []
    : new LocatedImage(input.name, input.object, input).check(options);
}

export class LocatedImage {
  readonly image: Image;
  readonly placements: readonly Placement[];
  readonly #name: string;
  readonly #file: ElfFile;
  /** Read when the first place is asked for, as most runs ask for none. */
  #lines: LineTable | undefined;

  /** `origin` is the link that has just made an executable, or the input that an object is. */
  constructor(name: string, file: ElfFile, origin?: LinkResult | LinkInput) {
    this.#name = name;
    this.#file = file;
    if (origin && "object" in origin) {
      this.image = new Image(file);
      this.placements = this.image.sections.map(({ section, address }) => ({
        input: origin,
        section,
        address,
      }));
    } else {
      this.image = new Image(file, origin);
      this.placements = origin?.placements ?? [];
    }
  }

  readonly locate = (address: number): Location => {
    const { image } = this;
    const placement =
      this.placements[
        lastAtOrBefore(this.placements, address, (at) => at.address)
      ];
    const offset = address - (placement?.address ?? 0);
    const input =
      placement && offset < placement.section.size
        ? placement.input
        : undefined;
    const inSource = placement && input?.locate?.(placement.section, offset);
    if (inSource) return inSource;

    this.#lines ??= new LineTable(this.#file, image);
    const source = this.#lines.lineAt(address);
    const instruction = image.instructionAt(address);
    const calls: FileLine[] = [];
    for (let call = source?.caller; call; call = call.caller)
      calls.push({ file: call.file, line: call.line });
    return {
      file: input?.name ?? this.#name,
      symbol: image.nameOf(address) ?? hex(address),
      ...(this.placements.length === 0 && { address: hex(address) }),
      excerpt: instruction && textOf(image, instruction),
      ...(source && { source: { file: source.file, line: source.line } }),
      ...(calls.length > 0 && { calls }),
    };
  };

  readonly sourceOf: SourceOf = (address) => {
    const location = this.locate(address);
    return isInSource(location)
      ? { file: location.file, line: location.line }
      : location.source;
  };

  check(options: BuildOptions): Diagnostic[] {
    const { image, locate } = this;
    const misplaced = misplacedAllowances(image).map((finding) =>
      toDiagnostic(finding, "error", locate),
    );
    return [...misplaced, ...foldRepeats(validate(image, options), locate)];
  }
}
