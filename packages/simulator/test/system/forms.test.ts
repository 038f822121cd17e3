import { classOf, instructionSet } from "@linx/isa";
import { describe, expect, it } from "vitest";
import { testCasesOf } from "../scalar/subjects.ts";
import { boot, loadAddress } from "./board.ts";

/** With one core, no cache and no translation, memory stays as it is. */
const inert = [
  ..."bc.iva ic.iva dc.iva dc.cva dc.civa dc.isw dc.csw dc.cisw tlb.ia tlb.iv tlb.iav"
    .split(" ")
    .map((name) => `${name} a0`),
  ..."bc.iall ic.iall dc.iall tlb.iall fence.i".split(" "),
  "fence.d iorw, iorw",
];

const elsewhere = [
  ...["acrc", "acre", "assert"], // exceptions.test.ts
  ...["bse", "bwe", "bwi", "bwt"], // timers.test.ts
  ...["hl.qmt", "hl.qpush", "hl.qpop"], // ../scalar/queues.test.ts
];

/** Three lines of 64 bytes, of which the first two are filled with ones. */
const after = (instructions) =>
  boot(`BSTART.STD
  ${loadAddress("data", "a0")}; c.movi -1, ->a1; addi zero, 128, ->a2
  MSET [a0, a1, a2]
  BSTART.SYS; ${instructions}`);

const lines = (...values) => values.flatMap((value) => Array(8).fill(value));

describe("system instructions", () => {
  it("barriers and maintenance change no register and no memory", () => {
    const [plain, changed] = [after(""), after(inert.join("; "))];

    expect(changed.registers).toEqual(plain.registers);
    expect(changed.words(24)).toEqual(lines(-1n, -1n, 0n));
    expect(changed.instructions - plain.instructions).toBe(inert.length);
  });

  it("dc.zva zeroes the whole line of its address", () => {
    expect(after("addi a0, 100, ->t; dc.zva t#1").words(24)).toEqual(
      lines(-1n, 0n, 0n),
    );
  });

  it("dma copies one line", () => {
    expect(after("addi a0, 128, ->t; dma a0, t#1").words(32)).toEqual(
      lines(-1n, -1n, -1n, 0n),
    );
  });

  it("are all executed by some test", () => {
    const modelled = ["atomics", "pairedAtomics"].flatMap((subject) =>
      testCasesOf(subject, "manual"),
    );
    const tested = new Set([
      ...inert.map((line) => line.split(" ")[0]),
      ...["dc.zva", "dma", ...elsewhere],
      ...modelled.map(({ mnemonic }) => mnemonic),
    ]);
    const missing = instructionSet("manual").forms.filter(
      (form) => classOf(form) === "system" && !tested.has(form.mnemonic),
    );

    expect(missing.map(({ mnemonic }) => mnemonic)).toEqual([]);
  });
});
