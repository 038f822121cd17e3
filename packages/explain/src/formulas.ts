/** Tells a constant of a meaning by the operands that it was computed from. */
import { atom, compound, numberText, type Printed } from "./pseudo-code.ts";

interface Formula {
  readonly printed: Printed;
  /** In each probe. */
  readonly values: readonly bigint[];
}

type Numbers = ReadonlyMap<string, readonly bigint[]>;

const ones = (count: bigint): bigint =>
  count >= 0n && count <= 64n ? (1n << count) - 1n : 0n;

function field(first: bigint, length: bigint): bigint {
  const mask = ones(length) << (first & 63n);
  return mask | (mask >> 64n);
}

/** The simplest formula that has these values in the probes, if any has. */
export function formulaFor(
  values: readonly bigint[],
  numbers: Numbers,
  addresses: readonly bigint[],
): Printed | undefined {
  const [first = 0n] = values;
  if (values.every((value) => value === first)) return atom(numberText(first));

  const fits = (formula: Formula): boolean =>
    formula.values.every(
      (value, at) => BigInt.asIntN(64, value) === values[at],
    );
  const formulas = [...numbers].flatMap(([name, own]) => [
    ...formulasOf(name, own, first, addresses),
    ...masksOf(name, own, numbers),
  ]);
  return formulas.find(fits)?.printed;
}

/** `wanted` is the value in the first probe, from which an added constant follows. */
function formulasOf(
  name: string,
  own: readonly bigint[],
  wanted: bigint,
  addresses: readonly bigint[],
): Formula[] {
  const of = (
    printed: Printed,
    compute: (value: bigint, at: number) => bigint,
  ): Formula => ({ printed, values: own.map(compute) });
  const [first = 0n] = own;
  const [plus, minus] = [wanted - first, wanted + first];
  const page = (at: number): bigint => (addresses[at] ?? 0n) & ~0xfffn;

  return [
    of(atom(name), (x) => x),
    of(atom(`-${name}`), (x) => -x),
    of(compound(`${name} + ${plus}`), (x) => x + plus),
    of(compound(`${minus} - ${name}`), (x) => minus - x),
    of(compound(`${name} << 12`), (x) => x << 12n),
    of(compound(`${name} << 32`), (x) => x << 32n),
    of(
      compound(`page(pc) + (${name} << 12)`),
      (x, at) => page(at) + (x << 12n),
    ),
    of(
      compound(`pc + (${name} << 12)`),
      (x, at) => (addresses[at] ?? 0n) + (x << 12n),
    ),
    of(atom(`ones(${name})`), ones),
    of(atom(`~ones(${name})`), (x) => ~ones(x)),
    of(atom(`ones(64 - ${name})`), (x) => ones(64n - x)),
  ];
}

function masksOf(
  name: string,
  own: readonly bigint[],
  numbers: Numbers,
): Formula[] {
  return [...numbers].flatMap(([other, lengths]) => {
    const values = own.map((first, at) => field(first, lengths[at] ?? 0n));
    const text = `field(${name}, ${other})`;
    return [
      { printed: atom(text), values },
      { printed: atom(`~${text}`), values: values.map((mask) => ~mask) },
    ];
  });
}
