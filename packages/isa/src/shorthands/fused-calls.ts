/** A CALL header and its setret, written as one statement. */

/** One of the instructions: its mnemonic, a first word, and a slice of the statement's operands. */
export interface FusedPart {
  readonly mnemonic: string;
  readonly word?: string;
  readonly operands: readonly [from: number, to?: number];
}

/** The shortest, which the assembler grows if it must. */
const setret = "c.setret";

const callWith = (mnemonic: string): readonly FusedPart[] => [
  { mnemonic, word: "CALL", operands: [0, 1] },
  { mnemonic: setret, operands: [1] },
];

/** By mnemonic in lower case, what `BSTART.CALL target, return, ->ra` and its like stand for. */
export const fusedCalls: ReadonlyMap<string, readonly FusedPart[]> = new Map([
  ["bstart.call", callWith("C.BSTART")],
  ["hl.bstart.call", callWith("BSTART")],
]);

/** Any header may end in `ra=return`, which stands for a setret after it. */
export const returnKeyword = { headers: /\bbstart\b/i, key: "ra", setret };
