import type { InstructionSet } from "@linx/isa";
import { unsliced } from "./unsliced.ts";

type Finder<Found> = (
  isa: InstructionSet,
  mnemonic: string,
) => Found | undefined;

/** The cache is bounded, because the language server looks up every word that is typed. */
const maxRemembered = 10_000;

/** Memoizes a look-up by instruction set and by mnemonic, as it is written. */
export function perMnemonic<Found>(find: Finder<Found>): Finder<Found> {
  const tables = new Map<InstructionSet, Map<string, Found>>();
  let lastIsa: InstructionSet | undefined;
  let table = new Map<string, Found>();

  return (isa, written) => {
    if (isa !== lastIsa) {
      lastIsa = isa;
      table = tables.get(isa) ?? new Map();
      tables.set(isa, table);
    }

    const known = table.get(written);
    if (known) return known;

    const mnemonic = unsliced(written);
    const found = find(isa, mnemonic);
    if (table.size >= maxRemembered) table.clear();
    if (found) table.set(mnemonic, found);
    return found;
  };
}
