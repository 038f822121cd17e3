/** An address is formed by a pair of instructions: `addtpc` gives its high part, and another adds the low part. */
import type { Form } from "../encoding/form.ts";

export function givesHighPart({ mnemonic }: Form): boolean {
  return mnemonic.endsWith("addtpc");
}

/** A load or store that scales its offset cannot add a low part. This names the one that can: `lwi.u` for `lwi`. */
export function unscaledMnemonicOf({ mnemonic }: Form): string | undefined {
  return /^[ls][hwd]u?i$/.test(mnemonic) ? `${mnemonic}.u` : undefined;
}
