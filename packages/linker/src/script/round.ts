/** Carries out a script's steps once, from first to last. A step that fails is noted and skipped. */
import { hex } from "@linx/diagnostics";
import { alignUp } from "@linx/elf";
import { ScriptError, type script } from "@linx/parser";
import { type Chunk, isKept } from "../input/input.ts";
import { alignmentOf, placeChunk } from "../layout/layout.ts";
import { absolute, type Base, resolved } from "./evaluate.ts";
import { LoadAddresses } from "./load-addresses.ts";
import { type MemoryRegion, misfitIn, regionOf } from "./memory.ts";
import { dot } from "./read.ts";
import { type Scope, toAddress } from "./scope.ts";
import type { DeclaredSegment } from "./segments.ts";
import type { DatumStep, OutputStep, Step } from "./steps.ts";

export class Round {
  readonly problems: ScriptError[] = [];
  readonly hidden = new Set<string>();
  readonly segments: DeclaredSegment[] = [];

  readonly #scope: Scope;
  readonly #isNeeded: (name: string) => boolean;
  readonly #loadAddresses: LoadAddresses;
  readonly #declared = new Set<string>();
  /** Of several PROVIDEs of one name, the first holds. */
  readonly #provided = new Set<string>();
  /** A region that has overflowed is reported once. */
  readonly #overflowed = new Set<string>();
  /** Where a section with no region goes. It lags behind `.` just after one that only defines symbols. */
  #free = 0;

  /** `isNeeded` says whether a PROVIDE takes effect. */
  constructor(scope: Scope, isNeeded: (name: string) => boolean) {
    this.#scope = scope;
    this.#isNeeded = isNeeded;
    this.#loadAddresses = new LoadAddresses(scope);
  }

  /** `base` is the output section that the step stands in. */
  take(step: Step | DatumStep, base = absolute): void {
    switch (step.kind) {
      case "memory":
        for (const region of step.regions)
          this.#attempt(() => this.#declare(region));
        break;
      case "segments":
        for (const { flags, ...segment } of step.segments) {
          const bits = flags && this.#attempt(() => this.#scope.measure(flags));
          this.segments.push({ ...segment, flags: bits });
        }
        break;
      case "assignment":
        this.#attempt(() => this.#assign(step, base));
        if (base === absolute) this.#free = this.#scope.dot;
        break;
      case "assertion":
        this.#attempt(() => this.#assert(step, base));
        break;
      case "datum":
        this.#attempt(() => this.#store(step));
        this.#placeRun([step.chunk]);
        break;
      case "output":
        this.#place(step);
        break;
    }
  }

  #attempt<Result>(action: () => Result): Result | undefined {
    try {
      return action();
    } catch (error) {
      if (!(error instanceof ScriptError)) throw error;
      this.problems.push(error);
      return undefined;
    }
  }

  #declare({
    name: { text: name, place },
    attributes,
    ...bounds
  }: script.Region): void {
    if (this.#declared.has(name)) {
      const message = `there is already a region \`${name}\``;
      throw new ScriptError("script", message, place);
    }
    this.#declared.add(name);

    const origin = this.#scope.measure(bounds.origin);
    const length = this.#scope.measure(bounds.length);
    const { regions } = this.#scope.found;
    const next = regions.get(name)?.next ?? origin;
    regions.set(name, { name, place, attributes, origin, length, next });
  }

  /** A plain number counts from `base`. */
  #assign(assignment: script.Assignment, base: Base): void {
    const scope = this.#scope;
    const { text: name, place } = assignment.target;
    if (assignment.isProvided) {
      if (!this.#isNeeded(name) || this.#provided.has(name)) return;
      this.#provided.add(name);
    }

    const given = scope.evaluate(assignment.value, base, name);
    const result = { ...given, base: given.base ?? base };
    if (name !== dot) {
      scope.found.symbols.set(name, result);
      if (assignment.isHidden) this.hidden.add(name);
      return;
    }

    const next = toAddress(resolved(result), place);
    if (base !== absolute && next < scope.dot) {
      const message = `\`.\` cannot move back from ${hex(scope.dot)} to ${hex(next)} within a section`;
      throw new ScriptError("script", message, place);
    }
    scope.dot = next;
  }

  #assert({ condition, message }: script.Assertion, base: Base): void {
    if (this.#scope.evaluate(condition, base).value === 0n)
      throw new ScriptError("script", message.text, condition.place);
  }

  /** Keeps the low bytes of a value that is too large. */
  #store({ value, chunk }: DatumStep): void {
    const bits = resolved(this.#scope.evaluate(value));
    const { bytes } = chunk.section;
    for (const at of bytes.keys())
      bytes[at] = Number((bits >> BigInt(8 * at)) & 0xffn);
  }

  #place(step: OutputStep): void {
    const scope = this.#scope;
    const { section, statement, contents } = step;
    const before = scope.dot;

    const region = this.#attempt(() => regionOf(step, scope));
    section.alignment = alignmentOf(section);
    section.address = alignUp(region?.next ?? this.#free, section.alignment);
    const alignment =
      (statement && this.#attempt(() => this.#obeyAddress(step, statement))) ??
      1;

    scope.dot = section.address;
    for (const item of contents) {
      if (Array.isArray(item)) this.#placeRun(item);
      else this.take(item, section);
    }
    section.size = scope.dot - section.address;

    const loadRegion = this.#attempt(() =>
      this.#loadAddresses.assign(step, region, alignment),
    );
    const { address, loadAddress = address, size } = section;
    scope.trace.push(address, loadAddress, size);

    // An empty section leaves no trace, unless it was written for its assignments.
    if (size === 0 && !contents.some((item) => this.#takesEffect(item))) {
      scope.dot = before;
      return;
    }
    if (size === 0 && section.runs.every(({ length }) => length === 0)) return;

    this.#free = scope.dot;
    if (region) this.#occupy(region, address, step);
    if (loadRegion && loadRegion !== region && section.type !== "nobits")
      this.#occupy(loadRegion, loadAddress, step);
  }

  #takesEffect(item: OutputStep["contents"][number]): boolean {
    if (Array.isArray(item) || item.kind !== "assignment") return false;
    return !item.isProvided || this.#isNeeded(item.target.text);
  }

  #occupy(
    region: MemoryRegion,
    address: number,
    { section, statement }: OutputStep,
  ): void {
    region.next = address + section.size;
    const complaint = misfitIn(region, { ...section, address });
    if (!complaint || this.#overflowed.has(region.name)) return;

    this.#overflowed.add(region.name);
    const place = statement?.name.place ?? region.place;
    this.problems.push(new ScriptError("script", complaint, place));
  }

  /** Every object has a `.text`, and an empty one must not push the first instruction along. */
  #placeRun(run: readonly Chunk[]): void {
    for (const chunk of run.filter(isKept)) {
      const { flags, size } = chunk.section;
      this.#scope.dot = placeChunk(
        chunk,
        this.#scope.dot,
        flags.execute && size > 0,
      );
    }
  }

  /** An address that is given holds exactly, and the inputs are aligned within the section. Gives the section's `ALIGN`. */
  #obeyAddress({ section }: OutputStep, statement: script.Output): number {
    const scope = this.#scope;
    if (statement.address) section.address = scope.measure(statement.address);

    let alignment = 1;
    if (statement.alignment) {
      alignment = scope.measure(statement.alignment);
      if (!/^10*$/.test(alignment.toString(2))) {
        const message = `the alignment of a section is a power of two, not ${alignment}`;
        throw new ScriptError("script", message, statement.alignment.place);
      }
    }
    section.address = alignUp(section.address, alignment);
    section.alignment = Math.max(section.alignment, alignment);

    if (section.kind === "code" && section.address % 2 !== 0) {
      const message = `code cannot start at the odd address ${hex(section.address)}`;
      throw new ScriptError("script", message, statement.name.place);
    }
    return alignment;
  }
}
