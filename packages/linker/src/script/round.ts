/** Carries out a script's steps once, from first to last. A step that fails is noted and skipped. */
import { hex } from "@linx/diagnostics";
import { alignUp } from "@linx/elf";
import { ScriptError, type script } from "@linx/parser";
import { type Chunk, isKept } from "../input/input.ts";
import { alignmentOf, placeChunk } from "../layout/layout.ts";
import { chunksOf, type OutputSection } from "../sections/outputs.ts";
import { address } from "./evaluate.ts";
import { accepts, type MemoryRegion, misfitIn } from "./memory.ts";
import type { OutputStep, Step } from "./plan.ts";
import { dot } from "./read.ts";
import { type Scope, toAddress } from "./scope.ts";

export class Round {
  readonly problems: ScriptError[] = [];
  /** The assignment that gave each symbol its value. */
  readonly assignments = new Map<string, script.Assignment>();

  readonly #scope: Scope;
  readonly #isNeeded: (name: string) => boolean;
  readonly #declared = new Set<string>();
  /** A region that has overflowed is reported once. */
  readonly #overflowed = new Set<string>();
  /** Where the last of the script's own sections went, which an orphan follows. */
  #last: { readonly region?: MemoryRegion } | undefined;

  /** `isNeeded` says whether a PROVIDE takes effect. */
  constructor(scope: Scope, isNeeded: (name: string) => boolean) {
    this.#scope = scope;
    this.#isNeeded = isNeeded;
  }

  take(step: Step): void {
    switch (step.kind) {
      case "memory":
        for (const region of step.regions)
          this.#attempt(() => this.#declare(region));
        break;
      case "assignment":
        this.#attempt(() => this.#assign(step));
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

  /** `base` is the start of the output section that the assignment stands in. */
  #assign(assignment: script.Assignment, base?: number): void {
    const scope = this.#scope;
    const { text: name, place } = assignment.target;
    if (assignment.isProvided && !this.#isNeeded(name)) return;

    const given = scope.evaluate(assignment.value);
    const isOffset = base !== undefined && !given.isAddress;
    const result = isOffset ? address(BigInt(base) + given.value) : given;
    if (name !== dot) {
      scope.found.symbols.set(name, result);
      this.assignments.set(name, assignment);
      return;
    }

    const next = toAddress(result.value, place);
    if (base !== undefined && next < scope.dot) {
      const message = `\`.\` cannot move back from ${hex(scope.dot)} to ${hex(next)} within a section`;
      throw new ScriptError("script", message, place);
    }
    scope.dot = next;
  }

  #place(step: OutputStep): void {
    const scope = this.#scope;
    const { section, statement, contents } = step;
    const before = scope.dot;

    const region = this.#attempt(() => this.#regionOf(step));
    section.alignment = alignmentOf(section);
    section.address = alignUp(region?.next ?? before, section.alignment);
    if (statement) this.#attempt(() => this.#obeyAddress(step, statement));

    scope.dot = section.address;
    for (const item of contents) {
      if (Array.isArray(item)) this.#placeRun(item);
      else this.#attempt(() => this.#assign(item, section.address));
    }

    section.size = scope.dot - section.address;
    scope.found.sections.set(section.name, { ...section });
    scope.trace.push(section.address, section.size);
    if (statement) this.#last = { region };

    // An empty section leaves no trace, unless it was written for its symbols.
    if (section.size === 0 && contents.every((item) => Array.isArray(item))) {
      scope.dot = before;
    } else if (region) {
      region.next = scope.dot;
      this.#checkFit(step, region);
    }
  }

  #checkFit({ section, statement }: OutputStep, region: MemoryRegion): void {
    const complaint = misfitIn(region, section);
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

  #regionOf({ section, statement }: OutputStep): MemoryRegion | undefined {
    const { region: named, address } = statement ?? {};
    if (named) return this.#scope.region(named.text, named.place);
    if (address) return undefined;

    const regions = this.#scope.regions();
    const suitable = regions.find((region) => accepts(region, section));
    if (!statement)
      return this.#regionOfOrphan(section, suitable ?? regions[0]);

    const isEmpty = chunksOf(section).every(
      (chunk) => chunk.section.size === 0,
    );
    if (suitable || regions.length === 0 || isEmpty) return suitable;

    const message = `no memory region accepts \`${section.name}\`; name one, as in \`> ${regions[0]?.name}\``;
    throw new ScriptError("script", message, statement.name.place);
  }

  #regionOfOrphan(
    section: OutputSection,
    otherwise: MemoryRegion | undefined,
  ): MemoryRegion | undefined {
    if (!this.#last) return otherwise;

    const { region } = this.#last;
    const mustMove =
      region?.attributes &&
      !accepts(region, section) &&
      otherwise &&
      accepts(otherwise, section);
    return mustMove ? otherwise : region;
  }

  /** An address that is given holds exactly, and the inputs are aligned within the section. */
  #obeyAddress({ section }: OutputStep, statement: script.Output): void {
    const scope = this.#scope;
    if (statement.address) section.address = scope.measure(statement.address);

    if (statement.alignment) {
      const alignment = scope.measure(statement.alignment);
      if (!/^10*$/.test(alignment.toString(2))) {
        const message = `the alignment of a section is a power of two, not ${alignment}`;
        throw new ScriptError("script", message, statement.alignment.place);
      }
      section.address = alignUp(section.address, alignment);
      section.alignment = Math.max(section.alignment, alignment);
    }

    while (section.address % section.alignment !== 0) section.alignment /= 2;
    if (section.kind === "code" && section.address % 2 !== 0) {
      const message = `code cannot start at the odd address ${hex(section.address)}`;
      throw new ScriptError("script", message, statement.name.place);
    }
  }
}
