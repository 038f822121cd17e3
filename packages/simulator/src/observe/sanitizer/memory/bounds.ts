/** Accesses of lanes, tile blocks and templates that leave the object into which their base points. */

import { getOrInsert } from "@linx/diagnostics";
import { ggprNames, innerAxisOf, noChange, sourceName } from "@linx/isa";
import type { TilePlan } from "@linx/tile-model";
import type { Group, Launch } from "../../../state/launch.ts";
import type { Machine } from "../../../state/machine.ts";
import type { AccessKind } from "../../../state/memory.ts";
import { numberOf } from "../../../state/numbers.ts";
import { type Address, bodyValuesOf } from "../body-values.ts";
import {
  type Describe,
  headerMark,
  laneMark,
  type Reports,
} from "../reports.ts";
import type { Accessor } from "../shadow.ts";
import type { MemoryObjects } from "./objects.ts";
import { Pointer } from "./pointer.ts";

/** The pointers of one launch, which are found as its instructions first run. */
export class LaunchPointers {
  readonly launch: Launch;
  readonly #objects: MemoryObjects;
  readonly #addresses: ReadonlyMap<number, Address>;
  readonly #byInput: (Pointer | undefined)[] = [];
  /** By the index of an address. Null where there is none. */
  readonly #byAddress: (Pointer | null)[] = [];

  constructor(launch: Launch, objects: MemoryObjects) {
    this.launch = launch;
    this.#objects = objects;
    this.#addresses = bodyValuesOf(launch.body).addresses;
  }

  of(instruction: number): Pointer | null {
    const address = this.#addresses.get(instruction);
    if (!address) return null;

    const known = this.#byAddress[address.index];
    if (known !== undefined) return known;

    const pointer = this.#find(address) ?? null;
    this.#byAddress[address.index] = pointer;
    return pointer;
  }

  /** Of the inputs that an address sums, the base is the one that points into memory. If several do, it is not known. */
  #find({ inputs, isField, offset }: Address): Pointer | undefined {
    const { inputs: values, spaces } = this.launch;
    let input: number | undefined;
    for (const index of inputs) {
      if (!spaces.global.holds(numberOf(values[index] ?? -1n), 0)) continue;
      if (input !== undefined) return undefined;
      input = index;
    }
    if (input === undefined) return undefined;

    const base = numberOf(values[input] as bigint);
    this.#byInput[input] ??= Pointer.to(base, this.#objects);
    const pointer = this.#byInput[input];
    if (!pointer?.object.isSizeInferred) return pointer;

    // The labels that follow may name the fields of a record, and a field may be an array.
    const field = pointer.object.start + offset;
    const isArrayField =
      offset > 0 &&
      pointer.base === pointer.object.start &&
      this.#objects.at(field)?.start === field;
    return isField || isArrayField ? undefined : pointer;
  }

  inputOf(pointer: Pointer): string {
    const index = this.#byInput.indexOf(pointer);
    return sourceName({ file: "input", index });
  }
}

/** A running tile block that moves elements to or from memory. */
interface Transfer {
  readonly pointer: Pointer;
  readonly plan: TilePlan;
  readonly address: number;
  accesses: number;
}

/** Makes a report, and returns false if its rule is allowed. */
type Report = () => boolean;

export class Bounds {
  readonly #machine: Machine;
  readonly #objects: MemoryObjects;
  readonly #reports: Reports;
  #pointers: LaunchPointers | undefined;
  #transfer: Transfer | undefined;
  /** By pointer and instruction, the first access to the object below, until the pointer serves both. */
  readonly #suspects = new Map<Pointer, Map<number, Report>>();

  constructor(machine: Machine, objects: MemoryObjects, reports: Reports) {
    this.#machine = machine;
    this.#objects = objects;
    this.#reports = reports;
  }

  leaveBlock(): void {
    this.#transfer = undefined;
    if (this.#suspects.size > 0) this.#suspects.clear();
  }

  /** Returns whether the access has been reported, so that no race need be. */
  checkLane(
    { launch, number }: Group,
    accessor: Accessor,
    start: number,
    size: number,
  ): boolean {
    if (this.#pointers?.launch !== launch)
      this.#pointers = new LaunchPointers(launch, this.#objects);

    const pointers = this.#pointers;
    const { instruction, kind } = accessor;
    const pointer = pointers.of(instruction);
    if (!pointer) return false;

    const end = start + size;
    const isReported = this.#check(pointer, instruction, start, end, () =>
      pointer.describe(
        `this ${kind === "atomic" ? "atomic update" : kind}`,
        { start, end },
        pointers.inputOf(pointer),
        [laneMark(accessor, launch.grid, number), headerMark(launch)],
      ),
    );
    return isReported || this.#wasUnderrun(start, end);
  }

  enterTileOperation(address: number, plan: TilePlan): void {
    const [register] = plan.bindings.inputs;
    if (register === undefined || !transfers.has(plan.operation.work.kind))
      return;

    const base = numberOf(this.#machine.registers.ggpr(register));
    const pointer = Pointer.to(base, this.#objects);
    this.#transfer = pointer && { pointer, plan, address, accesses: 0 };
  }

  /** A tile block makes one access for each line of its matrix, or for each element that it gathers or scatters. */
  checkTile(kind: AccessKind, start: number, size: number): void {
    const transfer = this.#transfer;
    if (!transfer) return;

    const line = transfer.accesses++;
    const end = start + size;
    if (!staysInside(transfer.pointer, start, end))
      this.#checkStrayLine(transfer, line, kind, start, end);
  }

  #checkStrayLine(
    { pointer, plan, address }: Transfer,
    line: number,
    kind: AccessKind,
    start: number,
    end: number,
  ): void {
    this.#check(pointer, address, start, end, () => {
      const { operation, bindings } = plan;
      const layout = bindings.attributes.layout ?? noChange;
      const along = innerAxisOf(layout[kind === "load" ? "from" : "to"]);
      const part =
        operation.work.kind === kind
          ? `in ${along === "columns" ? "row" : "column"} ${line}`
          : `with the offset ${start - pointer.base}`;
      const role = `${ggprNames[bindings.inputs[0] as number]}`;
      const finding = pointer.describe(
        `this ${operation.name}`,
        { start, end },
        role,
        [[address, `first ${part}`]],
      );
      return { ...finding, notes: [plan.note, ...(finding.notes ?? [])] };
    });
  }

  /** The bytes of an MCOPY or an MSET. */
  checkTemplate(
    instruction: number,
    kind: AccessKind,
    start: number,
    size: number,
  ): void {
    const pointer = Pointer.to(start, this.#objects);
    if (!pointer) return;

    const end = start + size;
    this.#check(pointer, instruction, start, end, () =>
      pointer.describe(
        `this ${kind} of ${size} bytes`,
        { start, end },
        kind === "load" ? "the source" : "the destination",
        [[instruction]],
      ),
    );
  }

  /** An access whose base is not known has reached the unused bytes beside the array at `array`. */
  reportNear(
    array: number,
    instruction: number,
    kind: AccessKind,
    start: number,
    size: number,
  ): void {
    const pointer = Pointer.to(array, this.#objects) as Pointer;
    const range = { start, end: start + size };
    this.#reports.once(pointer.code, instruction, instruction, () =>
      pointer.describe(`this ${kind}`, range, "the array's address", [
        [instruction],
      ]),
    );
  }

  /** Whether these bytes were reached by an access that only later turned out to be out of bounds. */
  #wasUnderrun(start: number, end: number): boolean {
    for (const { servesBoth, lowest, base } of this.#suspects.keys())
      if (servesBoth && start < base && lowest < end) return true;
    return false;
  }

  #check(
    pointer: Pointer,
    instruction: number,
    start: number,
    end: number,
    describe: Describe,
  ): boolean {
    if (staysInside(pointer, start, end)) return false;

    const place = pointer.reach(start, end);
    const report: Report = () =>
      this.#reports.once(pointer.code, instruction, instruction, describe);
    if (place === "outside") return report();

    const suspects = getOrInsert(this.#suspects, pointer, () => new Map());
    if (place === "previous" && !suspects.has(instruction))
      suspects.set(instruction, report);
    if (!pointer.servesBoth) return false;

    for (const each of suspects.values()) each();
    suspects.clear();
    return place === "previous" && report();
  }
}

function staysInside(pointer: Pointer, start: number, end: number): boolean {
  return pointer.reach(start, end) === "inside" && !pointer.servesBoth;
}

const transfers = new Set(["load", "store", "gather", "scatter"]);
