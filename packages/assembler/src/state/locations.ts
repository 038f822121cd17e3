/** What `.file` and `.loc` have said, for the line table. */
import type { Span } from "@linx/diagnostics";
import type { LineFile, LineRow } from "@linx/elf";
import type { SectionBuilder, SectionPlace } from "../sections/builder.ts";

export interface Location extends Omit<LineRow, "offset"> {
  readonly place: SectionPlace;
  /** How many locations before it are at the same place. */
  readonly view: number;
}

export class Locations {
  /** By number. A directory that is not given is empty. */
  readonly files = new Map<number, LineFile>();
  readonly bySection = new Map<SectionBuilder, Location[]>();
  /** The first `.file` with a number. */
  declaration: Span | undefined;
  /** `is_stmt` holds until it is given again. */
  isStatement = true;
}
