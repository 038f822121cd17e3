import type { InstructionSet } from "@linx/isa";

type Finder<Found> = (
  isa: InstructionSet,
  mnemonic: string,
) => Found | undefined;

/** An editor runs for days, and meets every word that is typed. */
const maxRemembered = 10_000;

/** Makes a function remember what it finds for each mnemonic, as it is written. */
export function perMnemonic<Found>(find: Finder<Found>): Finder<Found> {
  const tables = new Map<InstructionSet, Map<string, Found>>();

  return (isa, mnemonic) => {
    const known = tables.get(isa)?.get(mnemonic);
    if (known) return known;

    const found = find(isa, mnemonic);
    const table = tables.get(isa) ?? new Map<string, Found>();
    if (table.size >= maxRemembered) table.clear();
    if (found) tables.set(isa, table.set(mnemonic, found));
    return found;
  };
}
