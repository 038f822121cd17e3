/** The functions that start-up code would call before `main`. */
import type { Executable } from "@linx/elf";
import type { AddressRange, Memory } from "../state/memory.ts";

/** In the order of their calls. A null entry is padding. */
export function constructorsOf(
  executable: Executable,
  memory: Memory,
): number[] {
  const addresses: number[] = [];
  for (const { start, end } of ["preinit_array", "init_array"].flatMap((type) =>
    tablesOf(executable, type),
  )) {
    if (!memory.holds(start, end - start)) continue;

    const { buffer } = memory.bytes(BigInt(start), end - start).slice();
    for (const entry of new BigUint64Array(buffer, 0, (end - start) >> 3))
      if (entry !== 0n) addresses.push(Number(entry));
  }
  return addresses;
}

/** A linker script may put a table inside another section, and then marks it with symbols. */
function tablesOf(
  { sections, symbols }: Executable,
  type: string,
): AddressRange[] {
  const [start = 0, end = 0] = ["start", "end"].map((side) =>
    Number(symbols.find(({ name }) => name === `__${type}_${side}`)?.value),
  );
  if (start < end) return [{ start, end }];

  return sections
    .filter((section) => section.type === type)
    .map(({ address, size }) => ({ start: address, end: address + size }));
}
