/** Straight-line code, spelled for both machines, line for line. */
import type { Random } from "./random.ts";

export type Machine = "linx" | "riscv";

/** Lines that have the same effect on each machine. */
export type Twin = Readonly<Record<Machine, readonly string[]>>;

export function twin(linx: string[], riscv: string[] = linx): Twin {
  return { linx, riscv };
}

/** Both machines have these names. s0 points to `scratch`, and s8 holds the checksum. */
export const registers = "a0 a1 a2 a3 a4 a5 a6 a7 s1 s2 s3 s4 s5 s6".split(" ");
export const scratchBytes = 2048;

type Statement = (
  random: Random,
  to: string,
  left: string,
  right: string,
) => Twin;

const withRegister: Statement = (random, to, left, right) => {
  const name = random.pick(["add", "sub", "xor", "or", "addw", "subw", "mul"]);
  return twin(
    [`${name} ${left}, ${right}, ->${to}`],
    [`${name} ${to}, ${left}, ${right}`],
  );
};

const withConstant: Statement = (random, to, left) => {
  const name = random.pick(["addi", "addi", "addiw", "xori", "ori", "andi"]);
  const constant = random.below(2048);
  return twin(
    [`${name} ${left}, ${constant}, ->${to}`],
    [`${name} ${to}, ${left}, ${constant}`],
  );
};

const throughTemporary: Statement = (random, to, left, right) => {
  const name = random.pick(["slli", "srli", "srai"]);
  const count = random.below(64);
  return twin(
    [`${name} ${left}, ${count}, ->t`, `xor t#1, ${right}, ->${to}`],
    [`${name} t0, ${left}, ${count}`, `xor ${to}, t0, ${right}`],
  );
};

const load: Statement = (random, to) => {
  const name = random.pick(["ld", "lw"]);
  const offset = 8 * random.below(scratchBytes / 8);
  return twin(
    [`${name}i [s0, ${offset}], ->${to}`],
    [`${name} ${to}, ${offset}(s0)`],
  );
};

const store: Statement = (random, from) => {
  const name = random.pick(["sd", "sw"]);
  const offset = 8 * random.below(scratchBytes / 8);
  return twin(
    [`${name}i ${from}, [s0, ${offset}]`],
    [`${name} ${from}, ${offset}(s0)`],
  );
};

const mix = [
  ...[withRegister, withRegister, withConstant, withConstant],
  ...[throughTemporary, load, load, store],
];

export function anyStatement(random: Random): Twin {
  const register = (): string => random.pick(registers);
  return random.pick(mix)(random, register(), register(), register());
}

/** It takes two relocations. */
export function addressOf(symbol: string, to: string): Twin {
  return twin(
    [
      `addtpc %tpcrel_hi(${symbol}), ->t`,
      `addi t#1, %tpcrel_lo(${symbol}), ->${to}`,
    ],
    [`lui t0, %hi(${symbol})`, `addi ${to}, t0, %lo(${symbol})`],
  );
}

export function loadOf(symbol: string, to: string): Twin[] {
  return [
    addressOf(symbol, to),
    twin([`ldi [${to}, 0], ->${to}`], [`ld ${to}, 0(${to})`]),
  ];
}
