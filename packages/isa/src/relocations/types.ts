/** One ABI's relocations, by number, by role and by name. */
import { type Field, layout } from "../encoding/layout.ts";
import {
  type Formula,
  isThroughGot,
  type RelocationRole,
  relocationRoles,
} from "../encoding/relocation-roles.ts";

export interface RelocationType {
  readonly number: number;
  readonly name: string;
  /** The first of those that it serves. */
  readonly role: RelocationRole;
  readonly formula: Formula;
  readonly throughGot: boolean;
  /** Of the instruction or datum, in bytes. */
  readonly size: number;
  /** The values that fit are the multiples of `unit` from `min` to `max`. */
  readonly unit: number;
  readonly min: number;
  readonly max: number;
  readonly shares: readonly Share[];
}

/**
 * What one byte holds of a field: the value is divided by `scale`, shifted left and
 * masked. To divide is exact for 53 bits, where to shift a number is only for 32.
 */
export interface Share {
  readonly byte: number;
  readonly scale: number;
  readonly shift: number;
  readonly mask: number;
}

/** One with no role is dynamic or thread-local: we name it, and do not apply it. */
type Row = readonly [number: number, name: string, ...roles: RelocationRole[]];

type Substitutes = Partial<Record<Formula, Formula>>;

export class RelocationTypes {
  readonly #prefix: string;
  readonly #rows: readonly Row[];
  readonly #substitutes: Substitutes;
  /** Both are filled as they are asked. */
  readonly #byNumber = new Array<RelocationType | undefined>(256);
  readonly #byRole = new Map<RelocationRole, RelocationType | undefined>();

  /** `substitutes` has the formulas that this ABI puts in place of those of the roles. */
  constructor(
    prefix: string,
    rows: readonly Row[],
    substitutes: Substitutes = {},
  ) {
    this.#prefix = prefix;
    this.#rows = rows;
    this.#substitutes = substitutes;
  }

  all(): RelocationType[] {
    return this.#rows.flatMap(([number]) => this.numbered(number) ?? []);
  }

  numbered(number: number): RelocationType | undefined {
    return this.#byNumber[number] ?? this.#define(number);
  }

  forRole(role: RelocationRole): RelocationType | undefined {
    if (!this.#byRole.has(role)) {
      const row = this.#rows.find((each) => each.includes(role, 2));
      this.#byRole.set(role, row && this.numbered(row[0]));
    }
    return this.#byRole.get(role);
  }

  /** In either case. */
  named(name: string): RelocationType | undefined {
    const wanted = name.toLowerCase();
    const row = this.#rows.find(
      ([, each]) => (this.#prefix + each).toLowerCase() === wanted,
    );
    return row && this.numbered(row[0]);
  }

  nameOf(number: number): string {
    return this.#prefix + (this.#rowOf(number)?.[1] ?? number);
  }

  #rowOf(number: number): Row | undefined {
    return this.#rows.find(([each]) => each === number);
  }

  #define(number: number): RelocationType | undefined {
    const role = this.#rowOf(number)?.[2];
    if (!role) return undefined;

    const [formula, unit, range, figure] = relocationRoles[role];
    const bits = figure ? layout(figure) : undefined;
    const field = bits?.fields.get("V");
    const half =
      range === "wraps" ? Infinity : unit * 2 ** ((field?.width ?? 0) - 1);
    const type = {
      number,
      name: this.nameOf(number),
      role,
      formula: this.#substitutes[formula] ?? formula,
      throughGot: isThroughGot(role),
      size: bits?.size ?? 0,
      unit,
      min: range === "unsigned" ? 0 : -half,
      max: (range === "signed" ? half : 2 * half) - unit,
      shares: field ? sharesOf(field, unit) : [],
    };
    this.#byNumber[number] = type;
    return type;
  }
}

function sharesOf({ slices }: Field, unit: number): Share[] {
  const shares: Share[] = [];
  for (const { at, width, from } of slices) {
    for (let done = 0; done < width; ) {
      const shift = (at + done) % 8;
      const count = Math.min(8 - shift, width - done);
      shares.push({
        byte: (at + done) >> 3,
        scale: unit * 2 ** (from + done),
        shift,
        mask: ((1 << count) - 1) << shift,
      });
      done += count;
    }
  }
  return shares;
}
