/** The statements of a scalar region's IR. Addresses are offsets in the WebAssembly memory, except in a check. */
import type { AccessKind } from "../../state/memory.ts";
import type { Block as GraphBlock } from "../ir/graph.ts";
import type { Value, Variable } from "../ir/values.ts";
import type { Helper } from "../lower.ts";
import type { Place } from "./regions/profile.ts";
import type { SideExit } from "./side-exits.ts";

interface Of<Kind extends string, Inputs extends readonly Value[]> {
  readonly kind: Kind;
  readonly inputs: Readonly<Inputs>;
  readonly outputs: readonly Variable[];
}

export interface Load extends Of<"load", [address: Value]> {
  readonly size: number;
  readonly signed: boolean;
  readonly isRemovable: true;
}

export interface Store extends Of<"store", [address: Value, value: Value]> {
  readonly size: number;
}

export type Bulk = Of<"copy" | "fill", [to: Value, from: Value, count: Value]>;

/** A side exit, unless the guest may access the offsets `start` to `end` from a base. It becomes a guard. */
export interface Check extends Of<"check", [base: Value, ...Value[]]> {
  access: AccessKind;
  start: number;
  end: number;
  /** Where the access is guessed to go. */
  readonly place: Place;
  readonly exit: SideExit;
}

/** Leaves if any of the conditions holds: by the side exit, or with none by returning. */
export interface Guard extends Of<"guard", Value[]> {
  readonly conditions: readonly Value[];
  readonly exit?: SideExit;
}

/** If the condition holds, it gives what a function of the host returns for the argument, and otherwise zero. */
export interface Ask extends Of<"ask", [condition: Value, argument: Value]> {
  readonly helper: Helper;
}

/** Computes its inputs here, and not on each path that needs them. With an output, it has an effect too. */
export type Compute = Of<"compute", Value[]>;

/** To the region at a guest address. A jump does not come back. */
export type Transfer = Of<"call" | "jump", [target: Value]>;

/** A jump to the function with this index, which has the rest of a long block. Or a call of one that is a body or a stub. */
export interface Continue extends Of<"continue" | "launch", []> {
  readonly index: number;
  /** The parameter of such a call. */
  readonly service?: number;
}

export type Statement =
  Load | Store | Bulk | Check | Guard | Ask | Compute | Transfer | Continue;

export type Block = GraphBlock<Statement>;

export function guard(conditions: readonly Value[], exit?: SideExit): Guard {
  const inputs = [...conditions, ...(exit?.saved.values() ?? [])];
  return { kind: "guard", inputs, outputs: [], conditions, exit };
}
