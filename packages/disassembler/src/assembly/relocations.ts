/** The relocations of one section, with their targets as source spells them. */
import { hex } from "@linx/diagnostics";
import type { Relocation, Section } from "@linx/elf";
import {
  currentDialect,
  type Dialect,
  dialects,
  type RelocationType,
  type RelocationTypes,
} from "@linx/isa";
import { PositionIndex } from "../position-index.ts";
import { addendText } from "../raw-text.ts";
import { directive, quoted } from "./directives.ts";
import type { Labels } from "./labels.ts";

/** One line of source, and the bytes of its section that it stands for. */
export interface Statement {
  readonly offset: number;
  readonly size: number;
  readonly text: string;
  /** The one that its operand asks for. Any other needs a `.reloc`. */
  readonly relocation?: Relocation;
  readonly startsBlock?: boolean;
}

export interface SpelledRelocation {
  readonly relocation: Relocation;
  readonly type: RelocationType;
  /** A symbol, or a number. */
  readonly base: string;
  readonly addend: string;
  /** Whether the assembler leaves an operand with this target to the linker. */
  readonly isRelocatable: boolean;
}

export class Relocations {
  readonly references: PositionIndex<SpelledRelocation>;
  readonly #typesOfSource: RelocationTypes;

  constructor(
    section: Section,
    { name, relocations: types }: Dialect,
    labels: Labels,
    losses: string[],
  ) {
    this.#typesOfSource = dialects[currentDialect(name)].relocations;
    const entries = [...section.relocations].flatMap((relocation) => {
      const { offset, type } = relocation;
      const reference = referenceOf(relocation, section, types, labels);
      if (reference) return [[offset, reference] as const];

      losses.push(
        `the ${types.nameOf(type)} at ${hex(offset)} in ${quoted(section.name)} is left out`,
      );
      return [];
    });
    this.references = new PositionIndex(entries);
  }

  /** The relocation that an operand can express: the only one in these bytes, apart from later no-op hints. */
  soleOf(offset: number, size: number): SpelledRelocation | undefined {
    const [first, second] = this.references
      .between(offset, offset + size)
      .filter(({ type }, index) => index === 0 || type.formula !== "none");
    const fits =
      first?.relocation.offset === offset && first.type.size === size;
    return fits && first.isRelocatable && !second ? first : undefined;
  }

  /** A `.reloc` for each relocation of a statement that its operand does not produce. */
  directives({ offset, size, relocation: asked }: Statement): string[] {
    return this.references
      .between(offset, offset + size)
      .filter(({ relocation }) => relocation !== asked)
      .map(({ relocation, type, base, addend }) =>
        directive(
          ".reloc",
          `.${addendText(BigInt(relocation.offset - offset))}`,
          this.#nameOf(type),
          base + addend,
        ),
      );
  }

  /** The type's name in the current dialect. A retired type with no equivalent keeps its name, which the assembler refuses. */
  #nameOf({ name, role, formula }: RelocationType): string {
    const types = this.#typesOfSource;
    const equal = types.named(name) ?? types.forRole(role);
    return equal?.formula === formula ? equal.name : name;
  }
}

function referenceOf(
  relocation: Relocation,
  section: Section,
  types: RelocationTypes,
  labels: Labels,
): SpelledRelocation | undefined {
  const { offset, symbol, addend } = relocation;
  const type = types.numbered(relocation.type);
  if (!type || offset + Math.max(1, type.size) > section.bytes.length)
    return undefined;

  const known = { relocation, type, isRelocatable: false };
  if (!symbol) return { ...known, base: hex(addend), addend: "" };

  const home = symbol.section;
  const isResolved =
    home === "absolute" ||
    (home === section &&
      type.formula === "relative" &&
      (symbol.binding !== "weak" || type.role === "distance32"));
  // For a low part, an operand gives a label with no name on the `addtpc`.
  const isRelocatable =
    type.formula === "low" ? symbol.name === "" && addend === 0n : !isResolved;
  const open = { ...known, isRelocatable };

  if (symbol.type !== "section" || typeof home === "string") {
    const base = labels.nameOf(symbol);
    return base ? { ...open, base, addend: addendText(addend) } : undefined;
  }

  // A slot of the GOT belongs to the symbol, without the addend.
  const inPlace = !type.throughGot && labels.temporary(home, Number(addend));
  const base = inPlace || labels.temporary(home, 0);
  return base
    ? { ...open, base, addend: inPlace ? "" : addendText(addend) }
    : undefined;
}
