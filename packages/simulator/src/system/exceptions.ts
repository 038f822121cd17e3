/** Where a trap goes: to the block's fixup, to a handler, or out of the run. */
import type { Finding } from "@linx/blocks";
import type { DiagnosticCode } from "@linx/diagnostics";
import {
  blockKinds,
  destinationsOf,
  type ExceptionCodes,
  effectsOf,
  exceptions,
  fieldIn,
  isRuleCode,
  nodesOf,
  registerFields,
  ruleExceptions,
  unraisedRules,
  userRing,
} from "@linx/isa";
import type { Machine } from "../state/machine.ts";
import type { LoadedBlock } from "../state/program.ts";
import { hasHandler, managerOf } from "../state/system.ts";
import { type Exception, Trap } from "../state/traps.ts";
import { enterHandler, reasonFor, savePosition } from "./handlers.ts";
import { Trapped } from "./trapped.ts";

const { ECONFIG } = registerFields;

/** Whether the running block goes on at its fixup. A bit of FUTO sends an exception to the handler instead. */
export function takesFixup(
  machine: Machine,
  { branch, target }: LoadedBlock,
  trap: Trap,
): boolean {
  if (!trap.allowsFixup || branch !== "FALL" || target === undefined)
    return false;

  const { system, barg } = machine;
  const exception = exceptionOf(machine, trap, barg.instruction);
  if (!exception) return true;

  const { takeOver }: ExceptionCodes = exceptions[exception.name];
  const { FUTO = 0n } = system.banks[managerOf(system)];
  return takeOver === undefined || fieldIn(FUTO, [takeOver, 1]) === 0;
}

/** Enters the handler of a trap, and returns the trap's finding. With no handler it throws `stop` on. */
export function raise(
  machine: Machine,
  stop: unknown,
): Finding<DiagnosticCode> {
  const { system, barg } = machine;
  if (!(stop instanceof Trapped) || !hasHandler(system)) throw stop;

  const { finding, block, trap } = stop;
  const [[instruction]] = finding.marks;
  const exception = block
    ? exceptionOf(machine, trap ?? finding, instruction)
    : lostAt(machine);
  if (!exception) throw stop;

  const ring = managerOf(system);
  const start = block ? BigInt(block.address) : machine.pc;
  if (system.ring === ring && start === system.banks[ring].EVBASE) {
    throw stop.noting(
      `EVBASE_ACR${ring} points there, so the handler would take this trap for ever`,
    );
  }

  const isInside =
    trap !== undefined &&
    !block?.bindings.isAtomic &&
    (block?.kind.model === "scalar" || barg.group !== undefined);
  const place = savePosition(machine, block && { instruction, isInside });
  enterHandler(machine, ring, reasonFor(exception), place);

  // An exception counts as a block, so that a limit on blocks also ends an endless series of them.
  machine.blocks += 1;
  machine.previous = block?.address ?? machine.previous;
  return finding;
}

/** Undefined for a trap that is the simulator's own, and that hardware would not raise. */
function exceptionOf(
  { image }: Machine,
  { code, exception }: { code: string; exception?: Exception },
  address: number,
): Exception | undefined {
  if (unraisedRules.some((rule) => rule === code)) return undefined;

  const instruction = image.instructionAt(address);
  const effects = instruction ? effectsOf(instruction) : [];

  const onlyLoads = nodesOf(effects).some(
    (node) => node.op === "intrinsic" && node.name === "loadReserved",
  );
  if (exception?.name === "storeMisaligned" && onlyLoads)
    return { ...exception, name: "loadMisaligned" };
  if (exception || !isRuleCode(code)) return exception;

  const name = ruleExceptions[code] ?? "illegal";
  const writesOutput = destinationsOf(effects).some(
    ({ file }) => file === "output",
  );
  return {
    name: name === "unboundInput" && writesOutput ? "unboundOutput" : name,
  };
}

/** The exception for a jump to where no block starts. */
function lostAt({ image, pc }: Machine): Exception {
  if (pc % 2n !== 0n) return { name: "fetchMisaligned", argument: pc };
  const isInCode = image.sectionAt(Number(pc)) !== undefined;
  return { name: isInCode ? "illegal" : "fetch", argument: pc };
}

/**
 * Traps on a user program's vector or CUBE block if ECONFIG says so. That lets a kernel save their
 * state lazily.
 */
export function checkUnitEnabled(
  { system }: Machine,
  block: LoadedBlock,
): void {
  if (!mayLackUnits(system)) return;

  const { kind } = block;
  const isCube = kind === blockKinds.CUBE;
  if (!isCube && kind.model !== "lanes") return;

  const { ECONFIG: enabled = 0n } = system.banks[managerOf(system)];
  if (fieldIn(enabled, isCube ? ECONFIG.C : ECONFIG.V) === 0) return;
  throw new Trap(
    "privilege",
    `ECONFIG_ACR1 keeps ACR2 from running ${kind.name} blocks`,
  ).raising("permission", isCube ? 1n : 0n);
}

/** Whether ECONFIG has a say in which blocks may run. */
export function mayLackUnits(system: Machine["system"]): boolean {
  return system.ring === userRing && hasHandler(system);
}

/** `B.CATR trap`. The block has committed, so the handler returns to the next one. */
export function trapAfterCommit(
  machine: Machine,
  block: LoadedBlock,
): Finding<DiagnosticCode> {
  const { system } = machine;
  const code = "breakpoint";
  const message = "this block has committed, and has the `trap` attribute";
  if (!hasHandler(system))
    throw Trapped.at(machine, block, block.address, new Trap(code, message));

  const reason = reasonFor({ name: code, argument: BigInt(block.address) });
  enterHandler(machine, managerOf(system), reason);
  return { code, message, marks: [[block.address]] };
}
