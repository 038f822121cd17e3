/**
 * Transactions with an undo log, for work that a trap rolls back: an atomic block, or one
 * instruction in all its lanes. Each store first logs the bytes that it replaces, and a trap
 * writes them back in reverse order.
 */
import { hex } from "@linx/diagnostics";
import { atomicBlockBytes, changesTranslations } from "@linx/isa";
import type { Machine } from "../state/machine.ts";
import type { Memory } from "../state/memory.ts";
import type { LoadedBlock } from "../state/program.ts";
import { Trap } from "../state/traps.ts";

/** Stores to devices cannot be undone, so they are held back until the work has succeeded. */
export function allOrNothing<Result>(
  memory: Memory,
  work: () => Result,
  check?: (address: number, size: number) => void,
): Result {
  const undoing: (() => void)[] = [];
  const postponed: (() => void)[] = [];
  memory.journal = {
    access(kind, address, size) {
      check?.(address, size);
      if (kind === "load" || !memory.holds(address, size)) return;

      const bytes = memory.peek(address, size);
      const before = bytes.slice();
      undoing.push(() => bytes.set(before));
    },
    postpone: (store) => postponed.push(store),
  };

  try {
    const result = work();
    for (const store of postponed) store();
    return result;
  } catch (stop) {
    if (stop instanceof Trap) for (const undo of undoing.reverse()) undo();
    throw stop;
  } finally {
    memory.journal = undefined;
  }
}

/** Runs an atomic block. With one core, it is atomic if a trap leaves no part of it done. */
export function atomically(
  { memory, registers, system }: Machine,
  block: LoadedBlock,
  work: () => void,
): void {
  refuseMaintenance(block);

  let unit: number | undefined;
  const staysInUnit = (address: number, size: number): void => {
    unit ??= address - (address % atomicBlockBytes);
    if (address >= unit && address + size <= unit + atomicBlockBytes) return;
    throw new Trap(
      "atomic-block",
      `this access at ${hex(address)} leaves the ${atomicBlockBytes} bytes at ${hex(unit)}, which are all that its atomic block may reach`,
    ).raising("range", BigInt(address));
  };

  const before = registers.save();
  const { flags } = system.float;
  try {
    allOrNothing(memory, work, staysInUnit);
  } catch (stop) {
    if (stop instanceof Trap) {
      registers.restore(before);
      system.float.flags = flags;
    }
    throw stop;
  }
}

function refuseMaintenance({ instructions }: LoadedBlock): void {
  const culprit = instructions.find(({ form }) => changesTranslations(form));
  if (!culprit) return;
  throw new Trap(
    "atomic-block",
    `an atomic block cannot hold \`${culprit.form.mnemonic}\``,
    [culprit.address, "it is here"],
  );
}
