/** Programs on bare metal. Each runs on both engines, which must agree. */
import { expect } from "vitest";
import {
  build,
  exit,
  loadAddress,
  registersOf,
  run,
} from "../scalar/programs.ts";

export { exit, loadAddress };

/** `TRAPNO`: E in bit 63, CAUSE from bit 24, TRAPNUM from bit 0. */
export const synchronous = (number, cause = 0) =>
  -(2n ** 63n) | (BigInt(cause) << 24n) | BigInt(number);

/** ECSTATE.BI. */
export const inside = 2n ** 62n;

export const set = (register, value) =>
  `hl.lis ${value}, ->t; hl.ssrset t#1, ${register}`;

export const point = (register, label) =>
  `${loadAddress(label, "t")}; hl.ssrset t#1, ${register}`;

export const install = (ring = 0, label = `report${ring}`) =>
  `BSTART.SYS; ${point(`EVBASE_ACR${ring}`, label)}`;

/** From ACR0, goes on at the next block in another level. */
export const descend = (ring) =>
  `BSTART.SYS; ${set("ECSTATE_ACR0", ring)}; ${point("EBPC_ACR0", "9f")}; acre 0
   9:`;

export const gistOf = ({ kind, status, finding }) => ({
  kind,
  status,
  finding,
});

const reported = "TRAPNO TRAPARG0 ECSTATE EBPC ETPC EBPCN EBARG".split(" ");

/** A handler that copies its trap registers to s0 to s6 and CSTATE to s7, and exits. */
const reporter = (ring) => `
  report${ring}: BSTART.SYS
  ${reported.map((name, at) => `hl.ssrget ${name}_ACR${ring}, ->s${at}`).join("; ")}
  ssrget CSTATE, ->s7
  ${exit}`;

/** `source` runs into an exit. `rest` holds its handlers and bodies, and `data` is 64 KB of zeros. */
export function boot(source, rest = "", options = {}) {
  const program = build(`
    ${source}
    last: ${exit}
    ${reporter(0)}
    ${reporter(1)}
    ${rest}
    .bss; .balign 64
    data: .zero 65536`);
  const at = (label) => BigInt(program.symbols.get(label));

  const [result, fast] = ["reference", "fast"].map((engine) => {
    const { ending, machine, output } = run(program, {
      engine,
      bareMetal: true,
      ...options,
    });
    const { blocks, instructions, memory } = machine;
    const words = (count, offset = 0) => [
      ...new BigInt64Array(
        memory.bytes(at("data") + BigInt(offset), 8 * count).slice().buffer,
      ),
    ];
    const registers = registersOf(machine);
    const state = {
      ending: gistOf(ending),
      blocks,
      instructions,
      output,
      registers,
    };
    return { state: { ...state, data: words(256) }, words };
  });
  expect(fast.state).toEqual(result.state);

  const { registers } = result.state;
  const trap = Object.fromEntries(
    [...reported, "CSTATE"].map((name, n) => [name, registers[`s${n}`]]),
  );
  return { ...result.state, words: result.words, trap, at };
}

/**
 * FUTO takes over every fault that a fixup would take. The handler folds all that it is
 * told into s8, and counts interrupts in TR1 and exceptions in TR2. It sets the timer
 * again, or leaves a block that has faulted for the one in EBPCN.
 */
export function underHandler(program, period) {
  const fold = (value) => `${value}; add s8, s8<<5, ->s8; xor s8, a0, ->s8`;
  const told = [
    "TRAPNO",
    "TRAPARG0",
    "ECSTATE",
    "EBPC",
    "ETPC",
    "EBPCN",
    "EBARG",
  ];
  const count = (register) =>
    `ssrget ${register}, ->a0; addi a0, 1, ->a0; ssrset a0, ${register}`;

  return `${install(0, "handler")}
    ${set("FUTO_ACR0", 31)}; ${set("ECONFIG_ACR0", 2)}; ${set("TIMER_TIMECMP_ACR0", period)}; ${set("CSTATE", 0x10)}
    ${program}

    handler: BSTART.STD COND, tick
    ssrset a0, ETEMP_ACR0
    ${told.map((name) => fold(`ssrget ${name}_ACR0, ->a0`)).join("; ")}
    ${fold("ssrget TIME, ->a0")}; ${fold("add t#1, u#4, ->a0")}
    ssrget TRAPNO_ACR0, ->a0; setc.ge a0, zero

    BSTART.STD COND, gone
    ${count("TR2")}
    ssrget ECSTATE_ACR0, ->a0; srli a0, 62, ->a0; setc.eq a0, zero

    BSTART.SYS
    ssrget EBPCN_ACR0, ->a0; ssrset a0, EBPC_ACR0; ssrset a0, ETPC_ACR0
    ssrget ETEMP_ACR0, ->a0; acre 1

    tick: BSTART.SYS
    ${count("TR1")}
    ssrget TIME, ->a0; hl.addi a0, ${period}, ->a0; ssrset a0, TIMER_TIMECMP_ACR0
    ssrget ETEMP_ACR0, ->a0; acre 1

    gone: ${exit}`;
}
