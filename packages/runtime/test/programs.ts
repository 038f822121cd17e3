/** Builds and runs programs that call the library. */
import { assemble } from "@linx/assembler";
import { Image } from "@linx/blocks";
import { SourceFile } from "@linx/diagnostics";
import { link } from "@linx/linker";
import { simulate } from "@linx/simulator";
import { expect } from "vitest";
import { runtimeLibrary } from "../src/index.ts";

export const dialects = ["manual", "linxv5", "llvm"];

export function build(text, dialect) {
  const name = "program.s";
  const { object, diagnostics } = assemble(new SourceFile(name, text), {
    dialect,
  });
  expect(diagnostics).toEqual([]);

  const linked = link([{ name, object }], { library: runtimeLibrary(dialect) });
  expect(linked.diagnostics).toEqual([]);
  return linked;
}

/** An argument: the address of a byte of the data given to `runCalls`. */
export const dataAt = (offset) => ({ value: `data + ${offset}` });

/** An argument: what an earlier call returned. */
export const resultOf = (index) => ({ cell: `results + ${8 * index}` });

const kept = ["s2", "s3", "s4", "s5", "s6", "s7", "s8"];

/**
 * Walks a table whose rows hold a function and the addresses of its three arguments.
 * s0, s1 and sp must survive for it to finish, and it records the other saved registers.
 */
const driver = `
        .globl  main
main:   FENTRY  [ra ~ s8], sp!, 88              # leaves sp at an odd multiple of 8
        BSTART.STD FALL
        ld.pcr  [table_address], ->s0
        ld.pcr  [results_address], ->s1
        ${kept.map((name, at) => `addi zero, ${100 + at}, ->${name}`).join("\n")}

1:      BSTART.STD ICALL
        setret  2f
        ldi     [s0, 0], ->t
        setc.tgt t#1
        ${[0, 1, 2].map((at) => `ldi [s0, ${8 + 8 * at}], ->t; ldi [t#1, 0], ->a${at}`).join("\n")}

2:      BSTART.STD COND, 1b
        sdi     a0, [s1, 0]
        addi    s1, 8, ->s1
        addi    s0, 32, ->s0
        ldi     [s0, 0], ->t
        setc.ne t#1, zero

        BSTART.STD FALL
        ${kept.map((name, at) => `sdi ${name}, [s1, ${8 * at}]`).join("\n")}
        addi    zero, 0, ->a0
        FRET.STK [ra ~ s8], sp!, 88

# Tests may call these too. One counts a0 down to zero, and the other adds 1 to it.
wait:   BSTART.STD COND, wait
        subi    a0, 1, ->a0
        setc.ne a0, zero
        BSTART.STD RET
        setc.tgt ra

after:  BSTART.STD RET
        addi    a0, 1, ->a0
        setc.tgt ra

# Gives the int that a0 points at.
int_at: BSTART.STD RET
        lwi     [a0, 0], ->a0
        setc.tgt ra
        BSTOP
`;

function programFor(calls, data) {
  const cells = [];
  const cellOf = (argument) => {
    if (argument.cell) return argument.cell;
    cells.push(`.dword ${argument.value ?? argument}`);
    return `cells + ${8 * (cells.length - 1)}`;
  };
  const rows = calls.map(
    ([name, a0 = 0, a1 = 0, a2 = 0]) =>
      `.dword ${name}, ${[a0, a1, a2].map(cellOf).join(", ")}`,
  );

  return `${driver}
        .data
        .balign 8
table_address:   .dword table
results_address: .dword results
table:  ${rows.join("\n")}
        .dword  0
cells:  ${cells.join("\n")}
results: .zero ${8 * (calls.length + kept.length)}
data:   .byte   ${[...data, 0].join(", ")}
`;
}

/** Makes each call, written `[name, ...arguments]`, in order. Results are signed. */
export function runCalls(dialect, calls, data = []) {
  const { executable } = build(programFor(calls, data), dialect);
  const addressOf = (symbol) =>
    executable.symbols.find(({ name }) => name === symbol).value;

  const output = [];
  const { ending, machine } = simulate(executable, new Image(executable), {
    output: (stream, bytes) => output.push([stream, ...bytes]),
    maxBlocks: 5e8,
  });
  expect(ending).toEqual({ kind: "exit", status: 0 });

  const read = (address, length) =>
    machine.memory.bytes(address, length).slice();
  const words = [
    ...new BigInt64Array(
      read(addressOf("results"), 8 * (calls.length + kept.length)).buffer,
    ),
  ];
  expect(words.slice(calls.length)).toEqual(
    kept.map((_, at) => BigInt(100 + at)),
  );

  return {
    results: words.slice(0, calls.length),
    dataAddress: addressOf("data"),
    data: read(addressOf("data"), data.length),
    read,
    output,
  };
}
