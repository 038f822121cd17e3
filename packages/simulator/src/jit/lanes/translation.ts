/** What the passes over one body share. */
import type { BodyStep } from "@linx/blocks";
import type { AccessSite } from "../../execute/launch-guard.ts";
import type { Memory } from "../../state/memory.ts";
import type { Value, Values } from "../ir/values.ts";
import type { Assumption, Assumptions } from "./assumptions.ts";
import type { BodyShape } from "./body.ts";
import type { Groups } from "./build/groups.ts";
import { LaneConstants } from "./build/lane-constants.ts";
import { LinearForms } from "./build/linear.ts";
import { Masks } from "./build/masks.ts";
import { Indexes } from "./passes/indexes.ts";

/** The host, as translated code calls it. */
export interface Runtime {
  readonly memory: Memory;
  readonly groupLimit: number;
  readonly lineBytes: number;
  /** Whether anything can see the floating-point flags. */
  readonly keepsFlags: boolean;
  /** The running group has run so many instructions, and is about to branch back to `address`. */
  poll(instructions: number, address: number): void;
}

/** The host's side of the access log. */
export interface LogReader {
  /** Returns the number by which records name it. */
  addSite(site: LoggedSite): number;
  /** Takes the records, and empties the log. */
  checkLog(): void;
  /** Before a store to these pages, both included. */
  savePages(first: number, last: number): void;
}

/** What one record stands for: accesses of the same lanes, at constant distances from the first. */
export interface LoggedSite {
  readonly members: readonly { site: AccessSite; distance: number }[];
  /** Whether a record lists the address of each lane. */
  readonly isListed: boolean;
}

/** A condition of the fast path. */
export interface Check {
  readonly condition: Value;
  /** What to give up if it fails. With none, the access traps or reaches a device. */
  readonly assumption?: Assumption;
  readonly steps: readonly BodyStep[];
}

/** What the host needs to know when a check has failed. */
export interface SideExit extends Omit<Check, "condition"> {
  /** The instruction at which the interpreter goes on. A strip has done nothing yet, and has none. */
  readonly address?: number;
}

export class Translation {
  readonly shape: BodyShape;
  readonly groups: Groups;
  readonly values: Values;
  readonly linear: LinearForms;
  readonly constants: LaneConstants;
  readonly indexes: Indexes;
  readonly masks: Masks;
  readonly runtime: Runtime;
  readonly assumptions: Assumptions;
  readonly isLogged: boolean;
  /** By the number of the check. */
  readonly exits: SideExit[];

  constructor(
    shape: BodyShape,
    groups: Groups,
    exits: SideExit[],
    runtime: Runtime,
    assumptions: Assumptions,
    isLogged: boolean,
  ) {
    this.shape = shape;
    this.groups = groups;
    this.exits = exits;
    this.values = this.groups.values;
    this.linear = new LinearForms(this.groups);
    this.constants = new LaneConstants(groups, this.linear.definitions);
    this.indexes = new Indexes(groups, this.linear.definitions);
    this.masks = new Masks(groups, this.linear.definitions);
    this.runtime = runtime;
    this.assumptions = assumptions;
    this.isLogged = isLogged;
  }
}
