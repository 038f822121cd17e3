/** Constants and addresses: upper immediates, distances, and the return address. */

import type { Dialect } from "../dialects.ts";
import {
  type Form,
  family,
  type Operand,
  type Written,
} from "../encoding/form.ts";
import type { RelocationRole } from "../encoding/relocation-roles.ts";
import { literal } from "../encoding/spelling.ts";
import {
  arrow,
  choice,
  type Immediate,
  implied,
  refused,
} from "../encoding/syntax.ts";
import * as op from "../meaning/expressions.ts";
import type { Expression } from "../meaning/meaning.ts";
import { immediate, label } from "../operands/numbers.ts";
import {
  destination,
  destinationWords,
  left,
  result,
  type To,
  writeScalar,
} from "../operands/scalar.ts";
import { ggpr } from "../registers/registers.ts";
import type { RuleCode } from "../rules/index.ts";

const upperBits = "imm[19:0] RegDst:5 opcode:7";
const longUpperBits = `${upperBits} | imm[31:20] 1110`;

const toRa = arrow(literal("ra|r10"));

/** With ra for a destination, these bits would be a setret. */
function resultButRa(rule: RuleCode, help: string): Written<To> {
  const words = destinationWords.map((word, code) =>
    code === ggpr.ra ? undefined : word,
  );
  const { syntax, value } = destination("RegDst", words);
  return { syntax: choice(syntax, refused(toRa, rule, help)), value };
}

const returnAddress: Written<To> = {
  syntax: choice(
    toRa,
    implied(),
    refused(
      result.syntax,
      "C2",
      "leave the destination out; for an address in another register, use addtpc and addi",
    ),
  ),
  value: () => writeScalar(ggpr.ra),
};

const page = op.constantFunction("page", (address) => address & ~0xfffn);

/** A distance in units of 4 KiB. Its value is the address that it leads to. */
function upperDistance(
  { addtpcBase }: Dialect,
  relocations: Immediate["relocations"],
): Operand<Expression> {
  const { syntax, value } = immediate("imm", "either", { relocations });
  return {
    syntax,
    value: (instruction) => {
      const pc = instruction.isSymbolic ? op.symbol("pc") : instruction.address;
      const base = addtpcBase === "page" ? page(pc) : pc;
      return op.folded(op.add(base, op.shl(value(instruction), 12)));
    },
  };
}

export function constantForms(dialect: Dialect): Form[] {
  const pattern = immediate("imm", "either");
  const addressResult = resultButRa(
    "C2",
    "with ra for its destination, addtpc has the bits of setret; go through another register",
  );
  const smallResult = resultButRa("C1", "use `addi zero, N, ->ra`");
  const highPart = upperDistance(dialect, {
    "": "high20",
    "%tpcrel_hi": "high20",
    "@got": "gotHigh",
  });

  // biome-ignore format: tables
  return [
    ...family({ bits: "RegDst:5 imm:5 010110", operands: [immediate("imm", "signed"), smallResult] }, [
      ["c.movi", {}, "Load a small constant", (n, to) => to(n)],
    ]),
    ...family({ bits: upperBits, operands: [pattern, result] }, [
      ["lui", { opcode: 0b0010111 }, "Load bits 31 to 12, sign-extended", (n, to) => to(op.folded(op.shl(n, 12)))],
    ]),
    ...family({ bits: longUpperBits, operands: [pattern, result] }, [
      ["hl.lui", { opcode: 0b0010111 }, "Load the upper word", (n, to) => to(op.folded(op.shl(n, dialect.hlLuiShift)))],
    ]),
    ...family({ bits: longUpperBits, operands: [immediate("imm", "signed"), result] }, [
      ["hl.lis", { opcode: 0b0001101 }, "Load a signed word", (n, to) => to(n)],
    ]),
    ...family({ bits: longUpperBits, operands: [immediate("imm"), result] }, [
      ["hl.liu", { opcode: 0b0011101 }, "Load an unsigned word", (n, to) => to(n)],
    ]),
    ...family({ bits: upperBits, operands: [highPart, addressResult] }, [
      ["addtpc", { opcode: 0b0000111 }, "Add a multiple of 4 KiB to this address", (address, to) => to(address)],
    ]),
    ...family({ bits: longUpperBits, operands: [upperDistance(dialect, { "": "high32", "%tpcrel_hi32": "high32" }), addressResult] }, [
      ["hl.addtpc", { opcode: 0b0000111 }, "Add a large multiple of 4 KiB to this address", (address, to) => to(address)],
    ]),
    ...setret("c.setret",  "01010 offset:5 010110",                          "setret5",  "setret"),
    ...setret("setret",    "offset:20 010100000111",                         "setret20", "hl.setret"),
    ...setret("hl.setret", "offset[19:0] 010100000111 | offset[31:20] 1110", "setret32"),
    ...(dialect.encoding.hasLongForms ? family({
      bits: "imm[11:0] SrcL:5 000 RegDst:5 0010101 | imm[31:12] 000000001111",
      operands: [left, immediate("imm"), result],
    }, [
      ["l.addli", {}, "Add an unsigned word", (l, n, to) => to(op.add(l, n))],
    ]) : []),
  ];
}

function setret(
  mnemonic: string,
  bits: string,
  relocation: RelocationRole,
  wider?: string,
): Form[] {
  return family(
    {
      bits,
      role: "setret",
      operands: [label(relocation), returnAddress],
      wider: () => wider,
    },
    [[mnemonic, {}, "Set the return address", (address, to) => to(address)]],
  );
}
