/** The 16-bit forms. Those with no bits for a destination push onto T. */

import { alsoSpelled, type Form, family } from "../encoding/form.ts";
import * as op from "../meaning/expressions.ts";
import { immediate } from "../operands/numbers.ts";
import {
  both,
  inBrackets,
  left,
  newestT,
  pushT,
  result,
  right,
} from "../operands/scalar.ts";
import { bankedNumbers } from "../registers/system-registers.ts";
import { namedNumber } from "./system.ts";

const twoRegisters = "SrcR:5 SrcL:5 opcode:6";
const withImmediate = "imm:5 SrcL:5 opcode:6";
const oneRegister = "funct:5 SrcL:5 011100";
const onNewestT = "funct:5 imm:5 101100";

const shortNumbers = { TP: 0, GP: 1, EBSTATEP: 2 };
const ebstatep = bankedNumbers.EBSTATEP as number;

export function compressedForms(): Form[] {
  const signed = immediate("imm", "signed");
  const unsigned = immediate("imm");
  const shortRegister = namedNumber("imm", shortNumbers);

  // biome-ignore format: tables
  return [
    ...family({ bits: twoRegisters, operands: [left, right, pushT] }, [
      ["c.add", { opcode: 0b001000 }, "Add",         (l, r, to) => to(op.add(l, r))],
      ["c.sub", { opcode: 0b011000 }, "Subtract",    (l, r, to) => to(op.sub(l, r))],
      ["c.and", { opcode: 0b101000 }, "Bitwise and", (l, r, to) => to(op.and(l, r))],
      ["c.or",  { opcode: 0b111000 }, "Bitwise or",  (l, r, to) => to(op.or(l, r))],
    ]),
    ...family({ bits: withImmediate, operands: [left, signed, pushT] }, [
      ["c.addi", { opcode: 0b001100 }, "Add a signed constant", (l, n, to) => to(op.add(l, n))],
    ]),
    ...family({ bits: "RegDst:5 SrcL:5 000110", operands: [left, result] }, [
      ["c.movr", {}, "Copy a register", (l, to) => to(l)],
    ]),
    ...family({ bits: oneRegister, operands: [left, pushT] }, [
      ["c.sext.b", { funct: 0b01000 }, "Sign-extend a byte",     (l, to) => to(op.sext(l, 8))],
      ["c.sext.h", { funct: 0b01001 }, "Sign-extend a halfword", (l, to) => to(op.sext(l, 16))],
      ["c.sext.w", { funct: 0b01010 }, "Sign-extend a word",     (l, to) => to(op.sext(l, 32))],
      ["c.zext.b", { funct: 0b01011 }, "Zero-extend a byte",     (l, to) => to(op.zext(l, 8))],
      ["c.zext.h", { funct: 0b01100 }, "Zero-extend a halfword", (l, to) => to(op.zext(l, 16))],
      ["c.zext.w", { funct: 0b01101 }, "Zero-extend a word",     (l, to) => to(op.zext(l, 32))],
    ]),
    ...family({ bits: onNewestT, operands: [newestT, signed, pushT] }, [
      ["c.cmp.eqi", { funct: 0b00000 }, "Test for equal",     (t, n, to) => to(op.eq(t, n))],
      ["c.cmp.nei", { funct: 0b00001 }, "Test for not equal", (t, n, to) => to(op.ne(t, n))],
    ]),
    ...family({ bits: onNewestT, operands: [newestT, unsigned, pushT] }, [
      ["c.slli", { funct: 0b00010 }, "Shift left",            (t, n, to) => to(op.shl(t, n))],
      ["c.srli", { funct: 0b00011 }, "Shift right logically", (t, n, to) => to(op.shrU(t, n))],
    ]),
    ...family({ bits: onNewestT, mayRefuse: true, operands: [shortRegister, pushT] }, [
      ["c.ssrget", { funct: 0b10000 }, "Read a system register", (id, to) => [
        ...op.reservedAbove(shortNumbers.EBSTATEP, id, "register"),
        to(op.intrinsic("readSystemRegister", id === shortNumbers.EBSTATEP ? op.intrinsic("ownSystemRegister", ebstatep) : id)),
      ]],
    ]),
    ...alsoSpelled({ "c.ebreak": "c.break" }, family({ bits: onNewestT, operands: [unsigned] }, [
      ["c.ebreak", { funct: 0b11000 }, "Breakpoint", (n) => op.perform("breakpoint", n)],
    ])),
    ...family({ bits: twoRegisters, role: "setCondition", operands: [left, right] }, [
      ["c.setc.eq", { opcode: 0b100110 }, "Branch at commit if equal",     (l, r) => op.setCondition(op.eq(l, r))],
      ["c.setc.ne", { opcode: 0b110110 }, "Branch at commit if not equal", (l, r) => op.setCondition(op.ne(l, r))],
    ]),
    ...family({ bits: oneRegister, role: "setTarget", operands: [left] }, [
      ["c.setc.tgt", { funct: 0b00000 }, "Set the block's target", op.setTarget],
    ]),
    ...accesses("w", 4, 0b001010, 0b101010),
    ...accesses("d", 8, 0b011010, 0b111010),
  ];
}

function accesses(
  letter: string,
  size: number,
  loadOpcode: number,
  storeOpcode: number,
): Form[] {
  const offset = immediate("imm", "signed", { unit: size });
  const address = inBrackets(both(left, offset));

  // biome-ignore format: tables
  return [
    ...family({ bits: withImmediate, operands: [address, pushT] }, [
      [`c.l${letter}i`, { opcode: loadOpcode }, `Load ${size} bytes`, (at, to) => to(op.load(op.add(...at), size, true))],
    ]),
    ...family({ bits: withImmediate, operands: [newestT, address] }, [
      [`c.s${letter}i`, { opcode: storeOpcode }, `Store ${size} bytes`, (t, at) => op.store(op.add(...at), size, t)],
    ]),
  ];
}
