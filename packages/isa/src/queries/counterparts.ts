/** The mnemonic to suggest in place of one that cannot do what was asked. It need not exist. */

/** `a > b` is `b < a`, and `a <= b` is `b >= a`. */
export function mirrorOf(mnemonic: string): string {
  return mnemonic.replace(/(?<=\.|\bf)(?:gt|le)(?=u?(?:\.|$))/, (order) =>
    order === "gt" ? "lt" : "ge",
  );
}

/** Other ISAs add a negative constant, where this one subtracts. */
export function subtractionFor(mnemonic: string): string | undefined {
  const opposite = mnemonic.replace("addi", "subi");
  return opposite === mnemonic ? undefined : opposite;
}

/** The lane instruction that does the work of a scalar one, for each lane or once. */
export function laneTwinOf(mnemonic: string, isPerLane: boolean): string {
  return (isPerLane ? "v." : "l.") + mnemonic.replace(/^(c|hl)\./, "");
}

/** The one-line form of a tile header has the name of its operation alone. */
export function withoutBstart(mnemonic: string): string {
  return mnemonic.replace(/^BSTART\./, "");
}
