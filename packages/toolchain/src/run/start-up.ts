/** Finds the data that start-up code overwrites before `main` can read it, by running that code once by itself. */
import type { Executable } from "@linx/elf";
import type { Session } from "@linx/simulator";
import { DataError } from "@linx/tensors";
import type { OptionErrors } from "./option-errors.ts";
import type { Write } from "./transfers.ts";

/** A C library's start-up takes some hundreds, and this many take a moment. */
const maxBlocks = 20_000;

/** `start` loads the program with its data, for a run whose output nobody sees. */
export function checkStartUp(
  { symbols, entry }: Executable,
  writes: readonly Write[],
  start: () => Session | undefined,
  errors: OptionErrors,
): void {
  const main = symbols.find(
    ({ name, section }) => name === "main" && section !== "undefined",
  )?.value;
  if (writes.length === 0 || main === undefined || main === BigInt(entry))
    return;

  const session = start();
  if (!session) return;

  // Data that start-up code has read is its input, which it may then replace.
  const unread = new Set(writes);
  const overwritten = new Map<Write, number>();
  session.watch({
    memoryAccess(kind, address, size) {
      for (const write of unread) {
        const offset = address - write.place.address;
        if (offset >= write.size || offset + size <= 0) continue;

        unread.delete(write);
        if (kind === "store") overwritten.set(write, Math.max(offset, 0));
      }
    },
  });

  const { machine } = session;
  while (machine.pc !== main && machine.blocks < maxBlocks)
    if (session.advance(1)) return;

  for (const [{ place }, offset] of overwritten) {
    errors.attempt("load", place.name, () => {
      throw new DataError(
        `the start-up code overwrites its byte ${offset} before \`main\` runs`,
        "with `--call main`, no start-up code runs after the data is loaded",
      );
    });
  }
}
