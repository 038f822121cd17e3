/**
 * One large program, as a compiler might write it, for Linx and for RISC-V.
 *
 * It has units of a thousand lines, each with ten functions and a hundred
 * relocations. A tenth of the lines are labels, and a tenth branch or call. It
 * runs, and writes a checksum that depends on every function: two tools have
 * done equal work, and done it right, if their products write the same bytes.
 */
import { Random } from "./random.ts";
import {
  addressOf,
  anyStatement,
  loadOf,
  type Machine,
  registers,
  scratchBytes,
  type Twin,
  twin,
} from "./statements.ts";

const functionsInUnit = 10;
/** The first functions of a unit call no other. */
const leaves = 5;
const blocksInFunction = 10;

/** The text of each unit. Joined end to end, they are one source file. */
export function unitsOf(machine: Machine, count: number): string[] {
  const writer = new UnitWriter(count);
  return Array.from({ length: count }, (_, unit) =>
    writer
      .unit(unit)
      .flatMap((lines) => lines[machine])
      .map((line) => (line.endsWith(":") ? `${line}\n` : `\t${line}\n`))
      .join(""),
  );
}

class UnitWriter {
  readonly #random = new Random(56);
  readonly #units: number;

  constructor(units: number) {
    this.#units = units;
  }

  unit(unit: number): Twin[] {
    return [
      twin([".text"]),
      ...(unit === 0 ? start(this.#units) : []),
      ...Array.from({ length: functionsInUnit }, (_, index) =>
        this.#function(unit, index),
      ).flat(),
      twin([".data", `.globl data_${unit}`, `data_${unit}:`]),
      twin([`.dword ${this.#random.below(2 ** 32)}`]),
    ];
  }

  #function(unit: number, index: number): Twin[] {
    const name = functionName(unit, index);
    const label = (block: number): string => `.L${unit}_${index}_${block}`;

    const blocks = Array.from({ length: blocksInFunction }, (_, block) => [
      twin([`${label(block)}:`]),
      ...this.#block(this.#calleeOf(unit, index, block), label, block),
    ]);
    return [
      twin([".p2align 1", `.globl ${name}`, `.type ${name}, @function`]),
      twin([`${name}:`]),
      twin(["FENTRY [ra ~ ra], sp!, 16"], ["addi sp, sp, -16", "sd ra, 8(sp)"]),
      ...blocks.flat(),
      twin([`${label(blocksInFunction)}:`]),
      twin(
        ["FRET.STK [ra ~ ra], sp!, 16"],
        ["ld ra, 8(sp)", "addi sp, sp, 16", "ret"],
      ),
      twin([`.size ${name}, . - ${name}`]),
    ];
  }

  /** A function that is no leaf calls the one before it, and then leaves of any unit. */
  #calleeOf(unit: number, index: number, block: number): string | undefined {
    if (index < leaves || block === blocksInFunction - 1) return undefined;
    return block === 0
      ? functionName(unit, index - 1)
      : functionName(
          this.#random.below(this.#units),
          this.#random.below(leaves),
        );
  }

  #block(
    callee: string | undefined,
    label: (block: number) => string,
    block: number,
  ): Twin[] {
    const random = this.#random;
    const work = this.#work();
    if (callee) return call(callee, label(block + 1), work);

    const isLoop = random.below(4) === 0;
    const target = label(
      isLoop ? random.below(block + 1) : Math.min(block + 2, blocksInFunction),
    );
    const [left, right] = [random.pick(registers), random.pick(registers)];
    // A backward branch is taken only if the checksum is zero, so in practice a loop runs once.
    const condition = isLoop
      ? twin(["setc.eq s8, zero"], ["seqz t0, s8"])
      : twin([`setc.lt ${left}, ${right}`], [`slt t0, ${left}, ${right}`]);
    return [
      twin([`BSTART.STD COND, ${target}`], []),
      ...work,
      condition,
      twin([], [`bnez t0, ${target}`]),
    ];
  }

  #work(): Twin[] {
    const random = this.#random;
    const work =
      random.below(10) < 3
        ? loadOf(`data_${random.below(this.#units)}`, random.pick(registers))
        : [];
    while (work.flatMap(({ linx }) => linx).length < 5)
      work.push(anyStatement(random));

    const result = random.pick(registers);
    return [
      ...work,
      twin([`add s8, ${result}, ->s8`], [`add s8, s8, ${result}`]),
    ];
  }
}

function functionName(unit: number, index: number): string {
  return `function_${unit}_${index}`;
}

function call(callee: string, after: string, work: Twin[] = []): Twin[] {
  return [
    twin([`BSTART.STD CALL, ${callee}`, `setret ${after}`], []),
    ...work,
    twin([], [`call ${callee}`]),
  ];
}

/** Calls the last function of each unit, writes the checksum, and exits. */
function start(units: number): Twin[] {
  const set = (register: string, value: number): Twin =>
    twin([`addi zero, ${value}, ->${register}`], [`li ${register}, ${value}`]);
  const systemCall = (number: number): Twin[] => [
    set("a7", number),
    twin(["BSTART.SYS", "acrc 1", "BSTART.STD"], ["ecall"]),
  ];

  return [
    twin([".globl _start", "_start:"]),
    twin(["BSTART.STD"], []),
    addressOf("scratch", "s0"),
    ...[...registers, "s8"].map((register, index) => set(register, index + 1)),
    ...Array.from({ length: units }, (_, unit) => [
      ...call(functionName(unit, functionsInUnit - 1), "1f"),
      twin(["1:"]),
    ]).flat(),
    twin(["BSTART.STD", "sdi s8, [s0, 0]"], ["sd s8, 0(s0)"]),
    ...[set("a0", 1), addressOf("scratch", "a1"), set("a2", 8)],
    ...systemCall(64),
    set("a0", 0),
    ...systemCall(93),
    twin([`.comm scratch, ${scratchBytes}, 8`]),
  ];
}
