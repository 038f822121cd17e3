import { describe, expect, it } from "vitest";
import {
  boot,
  descend,
  inside,
  install,
  loadAddress,
  point,
  set,
  synchronous,
} from "./board.ts";

const odd = "addi zero, 0x101, ->a1";

describe("an exception", () => {
  // biome-ignore format: a table
  it.each([
    ["ldi [a1, 0], ->a0",       1,  0, 0x101],
    ["lr.w [a1], ->a0",         1,  1, 0x101],
    ["sdi a0, [a1, 8]",         1,  3, 0x109],
    ["sc.w a0, [a1], ->a0",     1,  4, 0x101],
    ["swapd [a1], a0, ->a0",    1,  4, 0x101],
    ["assert zero",             15, 0, 0],
    ["ebreak 9",                17, 9, 0],
    ["c.ebreak 21",             17, 21, 0],
    ["acrc SCT_SYS",            0,  3, 0],
    ["acre 2",                  0,  3, 0],
  ])("at `%s` is %i(%i), and the instruction has no effect", (culprit, number, cause, argument) => {
    const { trap, registers, at } = boot(`${install()}; ${set("CSTATE", 0x10)}
      block: BSTART.SYS; ${odd}; c.movi 1, ->a0
      culprit: ${culprit}
      c.movi 1, ->a2`);

    expect(trap).toEqual({
      TRAPNO: synchronous(number, cause),
      TRAPARG0: BigInt(argument),
      ECSTATE: inside | 0x10n,
      EBPC: at("block"),
      ETPC: at("culprit"),
      EBPCN: at("last"),
      EBARG: 1n,
      CSTATE: 0n,
    });
    expect(registers).toMatchObject({ a0: 1n, a2: 0n });
  });

  // biome-ignore format: a table
  it.each([
    ["an illegal block",   "BSTART.STD COND, last",                    4, 2],
    ["unknown bits",       "BSTART.STD; .word 0xffffffff, 0xffffffff", 0, 3],
    ["a template",         "MSET [zero, zero, a1]",                    1, 3],
    ["a tile block",       "TLOAD <LB0:8, LB1:8, FP32>, [a1], ->T<256B>", 1, 0],
  ])("of %s is at the header", (_, block, number, cause) => {
    const { trap, at } = boot(`${install()}; ${odd}; block: ${block}`);

    expect(trap).toMatchObject({ TRAPNO: synchronous(number, cause), ECSTATE: 0n, EBPC: at("block") });
  });

  it.each([
    [0x100, 0],
    [0x101, 2],
  ])("for a jump to %i is E_INST(%i)", (target, cause) => {
    const { trap } = boot(
      `${install()}; BSTART.STD IND; addi zero, ${target}, ->t; setc.tgt t#1`,
    );

    const address = BigInt(target);
    expect(trap).toMatchObject({
      TRAPNO: synchronous(0, cause),
      TRAPARG0: address,
      EBPC: address,
    });
  });

  it.each([
    [0, 0n],
    [1, 1n],
    [2, 1n],
  ])("in ACR%i goes to ACR%i", (from, to) => {
    const { trap } = boot(
      `${install(0)}; ${install(1)}; ${descend(from)} BSTART.STD; ebreak 0`,
    );

    expect(trap).toMatchObject({ ECSTATE: inside | BigInt(from), CSTATE: to });
  });

  it("ends the run if its own level has no handler", () => {
    const { ending } = boot(
      `${install(0)}; ${descend(2)} BSTART.STD; ebreak 0`,
    );

    expect(ending.finding.code).toBe("breakpoint");
  });

  it("ends a reservation", () => {
    const { registers } = boot(
      `${install(0, "skip")}; ${loadAddress("data", "a0")}
       lr.d [a0], ->t; ebreak 0; sc.d zero, [a0], ->a1`,
      skipping(1),
    );

    expect(registers.a1).toBe(1n);
  });

  it.each([
    ["VPAR body", 0n],
    ["TMATMUL <M:16, N:16, K:16, FP16>, T#1, T#2, ->ACC<1KB>", 1n],
  ])("tells ACR1 when ACR2 first runs `%s`", (block, argument) => {
    const { trap, at } = boot(
      `${install(1)}; ${descend(2)} block: ${block}`,
      "body: BSTOP",
    );

    expect(trap).toMatchObject({
      TRAPNO: synchronous(0, 4),
      TRAPARG0: argument,
      ECSTATE: 2n,
      EBPC: at("block"),
    });
  });

  it("comes after the commit of a block with the trap attribute", () => {
    const { trap, registers, at } = boot(`${install()}
      block: BSTART.STD DIRECT, last; B.CATR trap; c.movi 1, ->a0
      BSTART.STD`);

    expect(trap).toMatchObject({
      TRAPNO: synchronous(17),
      TRAPARG0: at("block"),
      ECSTATE: 0n,
      EBPC: at("last"),
    });
    expect(registers.a0).toBe(1n);
  });
});

/** Goes on after a 32-bit instruction, and pushes nothing. */
function skipping(request) {
  return `skip: BSTART.SYS
    ssrget ETPC_ACR0, ->x0; addi x0, 4, ->x0; ssrset x0, ETPC_ACR0; acre ${request}`;
}

describe("a block that is resumed", () => {
  const branching = (header, setc) => `${install(0, "skip")}
    BSTART.STD ${header}
    addi a0, 1, ->a0; ${setc}; c.movi 5, ->u; ebreak 0; addi u#1, 1, ->a1
    BSTART.STD; c.movi 1, ->a2`;

  it.each([
    ["COND, last", "setc.eq zero, zero"],
    ["IND", `${loadAddress("last", "t")}; setc.tgt t#1`],
  ])(
    "keeps what %s has set with `acre 1`, and loses it with `acre 0`",
    (header, setc) => {
      const after = (request) =>
        boot(branching(header, setc), skipping(request)).registers;

      expect(after(1)).toMatchObject({ a0: 1n, a1: 6n, a2: 0n });
      expect(after(0)).toMatchObject({ a0: 1n, a1: 6n, a2: 1n });
    },
  );

  it("only commits if its last instruction is skipped", () => {
    const { ending } = boot(
      `${install(0, "skip")}; BSTART.STD; ebreak 0; C.BSTOP`,
      skipping(1),
    );

    expect(ending).toEqual({ kind: "exit", status: 0 });
  });

  it("says so if ETPC is none of its instructions", () => {
    const { ending } = boot(
      `${install(0, "skip")}; BSTART.STD; c.ebreak 0; addi a0, 1, ->a0`,
      skipping(1),
    );

    expect(ending.finding.code).toBe("context");
  });

  const repairing = (register) => `repair: BSTART.SYS
    ${loadAddress("data+64", register)}; addi a7, 1, ->a7; acre 1`;

  it("runs a template again from its inputs (A11)", () => {
    const { words, registers, at } = boot(
      `${install(0, "repair")}
      c.movi 3, ->a0; c.movi 4, ->a1; c.movi 0, ->sp
      FENTRY [a0 ~ a1], sp!, 16`,
      repairing("sp"),
    );

    expect(words(2, 48)).toEqual([4n, 3n]);
    expect(registers).toMatchObject({ sp: at("data") + 48n, a7: 1n });
  });

  it("runs a tile block again, and has lost no room for tiles", () => {
    const { words, registers } = boot(
      `${install(0, "repair")}
      ${loadAddress("data", "a1")}; c.movi 9, ->t; sdi t#1, [a1, 64]; c.movi 3, ->a2
      again: BSTART.STD; c.movi 0, ->a0
      TLOAD <LB0:1, LB1:1, LB2:32, S64>, [a0], ->T<256KB>
      TSTORE <LB0:1, LB1:1, LB2:32, S64>, T#1, [a1]
      BSTART.STD COND, again; subi a2, 1, ->a2; setc.ne a2, zero`,
      repairing("a0"),
    );

    expect(words(1)).toEqual([9n]);
    expect(registers.a7).toBe(3n);
  });
});

describe("FUTO", () => {
  const faults = [
    "ldi [a1, 0], ->t",
    "lr.w [a1], ->t",
    "sdi a1, [a1, 0]",
    "swapw [a1], a1, ->t",
    "assert zero",
  ];

  it.each(faults.map((fault, bit) => [bit, fault]))(
    "bit %i alone takes `%s` from a fixup",
    (bit, fault) => {
      const isHandled = (futo) =>
        boot(
          `${install()}; ${set("FUTO_ACR0", futo)}; BSTART.SYS FALL, last; ${odd}; ${fault}`,
        ).trap.TRAPNO !== 0n;

      expect([isHandled(1 << bit), isHandled(31 ^ (1 << bit))]).toEqual([
        true,
        false,
      ]);
    },
  );
});

describe("an atomic block", () => {
  const atomic = (
    header,
    rest,
  ) => `${install()}; ${loadAddress("data", "a0")}; c.movi 1, ->t
    block: BSTART.SYS ${header}; B.CATR atomic
    c.movi 7, ->a1; c.movi 8, ->t; sdi a1, [a0, 8]; ${rest}`;

  it("may use all of one aligned unit of 16 bytes", () => {
    expect(boot(atomic("FALL", "sdi t#1, [a0, 0]")).words(2)).toEqual([8n, 7n]);
  });

  it.each([
    ["ldi [a0, 16], ->t", 16n],
    ["hl.sdi.u a1, [a0, 9]", 9n],
  ])("is undone by `%s`, which raises EC_RANGE", (access, offset) => {
    const { trap, registers, words, at } = boot(atomic("FALL", access));

    expect(trap).toMatchObject({
      TRAPNO: synchronous(1, 6),
      TRAPARG0: at("data") + offset,
      ECSTATE: 0n,
      EBPC: at("block"),
    });
    expect(registers).toMatchObject({ a1: 0n, "t#1": 1n });
    expect(words(3)).toEqual([0n, 0n, 0n]);
  });

  it("is undone before its fixup", () => {
    const { trap, registers, words } = boot(
      atomic("FALL, last", "assert zero"),
    );

    expect([trap.TRAPNO, registers.a1, ...words(2)]).toEqual([0n, 0n, 0n, 0n]);
  });

  it("prints only if it commits", () => {
    const printed = (value) =>
      boot(
        `BSTART.SYS FALL, last; B.CATR atomic; lui 0x10000, ->t; sbi zero, [t#1, 0]; assert ${value}`,
      ).output;

    expect([printed("sp"), printed("zero")]).toEqual([[0], []]);
  });

  it("holds no tlb instruction", () => {
    expect(
      boot("BSTART.SYS; B.CATR atomic; tlb.iall").ending.finding.code,
    ).toBe("atomic-block");
  });

  it("is undone in all its lanes", () => {
    const { trap, words } = boot(
      `${install()}; ${loadAddress("data", "a0")}
      BSTART.MPAR VS8; B.CATR atomic; B.DIM zero, 3, ->lb0; B.IOR [a0], []; B.TEXT body`,
      "body: v.sdi ri0.ud, [ri0.ud, lc0<<3, 0]; BSTOP",
    );

    expect([trap.TRAPNO, ...words(3)]).toEqual([synchronous(1, 6), 0n, 0n, 0n]);
  });
});

describe("acrc", () => {
  // biome-ignore format: a table
  it.each([
    [2, "SCT_MAC", 0, 0n], [2, "SCT_SYS", 1, 1n], [2, "SCT_SEC", 2, 0n],
    [1, "SCT_MAC", 0, 0n], [1, "SCT_SEC", 2, 0n],
  ])("in ACR%i routes %s", (from, request, cause, to) => {
    const { trap, at } = boot(`${install(0)}; ${install(1)}; ${descend(from)}
      block: BSTART.SYS; call: acrc ${request}`);

    expect(trap).toMatchObject({
      TRAPNO: synchronous(16, cause), ECSTATE: inside | BigInt(from), CSTATE: to, EBPC: at("block"), ETPC: at("call"),
    });
  });

  it.each([
    [0, 0],
    [1, 1],
    [2, 3],
  ])("in ACR%i has no request %i", (from, request) => {
    const { trap } = boot(
      `${install(0)}; ${install(1)}; ${descend(from)} BSTART.SYS; acrc ${request}`,
    );

    expect(trap.TRAPNO).toBe(synchronous(0, 3));
  });

  it("is made again if the handler changes nothing", () => {
    const { registers } = boot(
      `${install(1, "count")}; ${descend(2)} BSTART.SYS; addi a0, 1, ->a0; acrc 1`,
      `count: BSTART.STD COND, last; addi a1, 1, ->a1; setc.eqi a1, 3
       BSTART.SYS; acre 1`,
    );

    expect(registers).toMatchObject({ a0: 1n, a1: 3n });
  });
});

describe("acre", () => {
  it("gives CSTATE what ECSTATE holds", () => {
    expect(
      boot(`${descend(0x11)} BSTART.SYS; ssrget CSTATE, ->a0`).registers.a0,
    ).toBe(0x11n);
  });

  // biome-ignore format: a table
  it.each([
    [1, 0, 7], [1, 3, 7], [2, 2, 4],
  ])("in ACR%i does not enter ACR%i", (from, to, cause) => {
    const { trap } = boot(`${install(1)}; ${set("ECSTATE_ACR1", to)}; ${descend(from)} BSTART.SYS; acre 0`);

    expect(trap.TRAPNO).toBe(synchronous(0, cause));
  });
});

describe("XB", () => {
  const table = `
    .balign 256
    table: BSTART.SYS; ssrget CSTATE, ->a0; ssrget ETEMP_ACR0, ->a1; BSTOP
    .balign 32; BSTART.SYS; addi a0, 1, ->a0; stop: ebreak 0; ssrget CSTATE, ->a1; BSTOP
    .balign 32; VSEQ sum, <LB0:10>, ->[a0]
    .balign 32; BSTART.STD DIRECT, last
    sum: v.rdadd lc0.uh, ->ro0.d; BSTOP
    ${skipping(1)}`;
  const calling = (index, setUp = "") =>
    boot(
      `BSTART.SYS
    ${point("XBINFO_ACR0", "table")}; ${set("ETEMP_ACR0", 33)}; ${set("ECONFIG_ACR1", 0)}; ${setUp}
    ${descend(2)} call: XB 0, ${index}
    BSTART.SYS; ssrget CSTATE, ->a2`,
      table,
    );

  it("runs one block at the higher level, and comes back", () => {
    expect(calling(0).registers).toMatchObject({ a0: 0n, a1: 33n, a2: 2n });
  });

  it("runs a separated block too", () => {
    expect(calling(2).registers).toMatchObject({ a0: 45n, a2: 2n });
  });

  it("reports an exception to the called level, as one of the caller's XB", () => {
    const { trap, at } = calling(1, install(0));

    expect(trap).toMatchObject({
      CSTATE: 0n,
      ECSTATE: inside | 2n,
      EBPC: at("call"),
      ETPC: at("stop"),
      EBARG: 31n,
    });
  });

  it("is resumed at the called level", () => {
    expect(calling(1, install(0, "skip")).registers).toMatchObject({
      a0: 1n,
      a1: 0n,
      a2: 2n,
    });
  });

  it.each([3, 127])("has no block %i", (index) => {
    expect(calling(index, install(1)).trap.TRAPNO).toBe(synchronous(0, 7));
  });

  it("does not call a lower level", () => {
    expect(boot(`${install()}; XB 1, 0`).trap.TRAPNO).toBe(synchronous(0, 4));
  });
});
