/** The machine as a trap or a limit found it. Addresses and 64-bit values are in hex. */

export interface MachineState {
  /** Absent where the program was in no block. */
  readonly block?: BlockState;
  /** Every GGPR but `zero`, then `t#1` to `u#4`. */
  readonly registers: Readonly<Record<string, string>>;
  /** The place itself, then each call that led there. */
  readonly stack: readonly CodePlace[];
  /** Why the stack ends before the program's first function, if that is known. */
  readonly stackNote?: string;
}

export interface CodePlace {
  readonly address: string;
  /** Such as `main+0x1c`. */
  readonly symbol?: string;
  readonly source?: { readonly file: string; readonly line: number };
}

export interface BlockState extends CodePlace {
  /** Such as `VPAR`, or the mnemonic of a template. */
  readonly kind: string;
  readonly branch: string;
  /** A block that has committed has no bindings any more. */
  readonly isCommitted: boolean;
  /** Those of `lb0` to `lb2` that the header sets. */
  readonly bounds: Readonly<Record<string, number>>;
  readonly registers: readonly BoundRegister[];
  readonly tiles: readonly BoundTile[];
}

export interface BoundRegister {
  readonly formal: string;
  readonly name: string;
  readonly value: string;
}

export interface BoundTile {
  readonly formal: string;
  /** `t#1` for an input, and `->t` for an output. */
  readonly name: string;
  /** In bytes. Absent for an input that no block has made. */
  readonly size?: number;
  /** For people: the shape, type and layout of what an input holds. */
  readonly holds?: string;
  readonly producer?: CodePlace;
  readonly isReleased?: boolean;
}
