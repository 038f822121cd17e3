/** One plain use of each instruction of SYS blocks. ../../system tries them in depth. */
import { loadAddress } from "../programs.ts";
import { scenario, testCase } from "../test-cases.ts";

const inSystemBlock = { before: "BSTART.SYS" };

const set = (register, value) =>
  `hl.lis ${value}, ->t; hl.ssrset t#1, ${register}`;
const point = (register, label) =>
  `${loadAddress(label, "t")}; hl.ssrset t#1, ${register}`;

/** With one core, no cache and no translation, registers and memory stay as they are. */
export function* maintenance(random, dialect) {
  const rows = [[random.address(64) + 5n, random.address(64)]];
  const line = (address) => address - (address % 64n);
  const nothing = ([address], { memory }) => {
    memory.load(line(address), 64);
    return [];
  };

  const inert = {
    a0: "bc.iva ic.iva dc.iva dc.cva dc.civa dc.isw dc.csw dc.cisw tlb.ia tlb.iv tlb.iav",
    "iorw, iorw": "fence.d",
    "": "bc.iall ic.iall dc.iall tlb.iall fence.i",
  };
  for (const [operands, mnemonics] of Object.entries(inert)) {
    for (const mnemonic of mnemonics.split(" "))
      yield testCase(mnemonic, operands, rows, nothing, inSystemBlock);
  }

  const zero = ([address], { memory }) => memory.store(line(address), 64, 0n);
  yield testCase("dc.zva", "a0", rows, zero, inSystemBlock);

  if (dialect !== "manual") return;
  const copy = ([from, to], { memory }) =>
    memory.store(to, 64, memory.load(from, 64));
  const lines = [[random.address(64), random.address(64)]];
  yield testCase("dma", "a0, a1", lines, copy, inSystemBlock);
}

/** The handler gives TRAPNO, whose bit 63 marks an exception, and ETPC. */
export function* traps() {
  const handled = (lines, number, cause, offset = 0n) =>
    scenario(
      `BSTART.SYS; ${point("EVBASE_ACR0", "2f")}
       ${lines}
       BSTART.STD DIRECT, 3f
       2: BSTART.SYS; ssrget TRAPNO_ACR0, ->x0; ssrget ETPC_ACR0, ->x1
       ${set("EVBASE_ACR0", 0)}
       3:`,
      [[]],
      (_, { pc }) => [2n ** 63n + (cause << 24n) + number, pc + offset],
    );

  yield* handled("assert s1\n > assert zero", 15n, 0n);
  yield* handled("> ebreak 3", 17n, 3n);
  yield* handled("> c.ebreak 5", 17n, 5n);

  // Only from the lower level is the request legal, so that shows what `acre` did.
  const descend = `${set("ECSTATE_ACR0", 2)}; ${point("EBPC_ACR0", "1f")}`;
  const call = "acrc SCT_SEC";
  yield* handled(`${descend}; acre 0\n 1: BSTART.SYS\n > ${call}`, 16n, 2n);
  yield* handled(`${descend}\n > acre 0\n 1: BSTART.SYS; ${call}`, 16n, 2n, 8n);

  yield* scenario(
    `BSTART.SYS; ${point("XBINFO_ACR0", "1f")}
     > XB 0, 1
     BSTART.STD DIRECT, 2f; BSTOP
     .balign 4096
     1: BSTART.STD; c.movi 1, ->x0; BSTOP
     .balign 32; BSTART.STD; c.movi 2, ->x0; BSTOP
     2:`,
    [[]],
    () => 2n,
  );
}

/** x0 is the whole thousands of ticks that have passed. */
export function* waits() {
  const waiting = (setUp, wait) =>
    scenario(
      `BSTART.SYS; ssrget TIME, ->a1; ${set("TIMER_TIME_ACR0", 0)}; ${setUp}
       BSTART.SYS
       > ${wait}
       1: BSTART.SYS; ${set("TIMER_TIMECMP_ACR0", 0)}; ${set("EVBASE_ACR0", 0)}
       ssrget TIME, ->t; sub t#1, a1, ->t; addi zero, 1000, ->t; div t#2, t#1, ->x0`,
      [[7000n]],
      () => 7n,
    );
  const armed = `ssrset a0, TIMER_TIMECMP_ACR0; ${set("ECONFIG_ACR0", 2)}`;
  const enabled = `${point("EVBASE_ACR0", "1f")}; ${set("CSTATE", 0x10)}`;

  yield* waiting("", "bwt a0");
  yield* waiting(armed, "bwi zero");
  yield* waiting(`${armed}; ${enabled}`, "bwe zero");
  yield testCase("bse", "a0", [[9n]], () => 9n, {
    ...inSystemBlock,
    after: "BSTART.SYS; ssrget MSGBCR, ->x0",
  });
}

/** T and U go to memory and come back, and the memory is then cleared. */
export function* contexts(random) {
  yield* scenario(
    `BSTART.STD; addi zero, 64, ->a3; addi a1, 0, ->t; addi a2, 0, ->u
     > ESAVE [a0, a3, zero]
     BSTART.STD; c.movi 0, ->t; c.movi 0, ->u
     > ERCOV [a0, a3, zero]
     BSTART.STD; addi t#1, 0, ->x0; addi u#1, 0, ->x1
     MSET [a0, zero, a3]`,
    [[random.address(8), random.signed(64), random.signed(64)]],
    ([to, a1, a2], { memory }) => {
      memory.store(to, 64, 0n);
      return [a1, a2];
    },
  );
}

/** A queue of two takes a1 at its back and a2 at its front, and then no more. */
export function* hardwareQueues(random) {
  const [failed, damaged] = [1n << 62n, 2n << 62n];
  const made = "hl.qmt.i a0, a3, ->t";
  const one = `${made}; hl.qpush a0, a1, ->t`;
  const full = `${one}; hl.qpush.h a0, a2, ->t`;
  const pop = "hl.qpop a0, ->x0, x1";

  // biome-ignore format: a table
  const table = [
    ["",                                    "hl.qmt.i a0, a3, ->x0",  () => 24n],
    [one,                                   "hl.qmt a0, zero, ->x0",  () => 1n],
    ["",                                    "hl.qmt a0, zero, ->x0",  () => failed],
    [made,                                  "hl.qpush a0, a1, ->x0",  () => 1n],
    [full,                                  "hl.qpush a0, a1, ->x0",  () => failed],
    [`${made}; hl.qmt.s a0, zero, ->t`,     "hl.qpush a0, a1, ->x0",  () => failed + 2n],
    ["hl.qmt.is a0, a3, ->t; hl.qmt.r a0, zero, ->t", "hl.qpush a0, a1, ->x0", () => 1n],
    ["",                                    "hl.qpush a0, a1, ->x0",  () => damaged],
    [full,                                  pop,                      ([, , a2]) => [a2, 1n]],
    [`${full}; hl.qpop a0, ->t, u`,         pop,                      ([, a1]) => [a1, 0n]],
    [`${one}; hl.qmt.s a0, zero, ->t`,      pop,                      ([, a1]) => [a1, 0n]],
    [made,                                  pop,                      () => [0n, failed]],
    ["",                                    pop,                      () => [0n, damaged]],
  ];

  for (const [setUp, instruction, model] of table) {
    // Only the low ten bits of the capacity count.
    const rows = [[random.address(8), random.word(), random.word(), 0x402n]];
    yield* scenario(`BSTART.SYS; ${setUp}\n > ${instruction}`, rows, model);
  }
}
