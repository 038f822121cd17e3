import type { Image } from "@linx/blocks";
import type { Executable } from "@linx/elf";
import { ggpr, maxLanes } from "@linx/isa";
import type { Finding, Policy } from "@linx/validator";
import {
  type Call,
  LoadError,
  load,
  type Patch,
  returnAddress,
} from "./environment/loader.ts";
import type { Output } from "./environment/process.ts";
import { FastEngine } from "./fast/engine.ts";
import type { Machine } from "./machine.ts";
import { Program } from "./program.ts";
import { Interpreter } from "./reference/interpreter.ts";
import { Sanitizer, type SanitizerOptions } from "./sanitizer/sanitizer.ts";
import type { Schedule } from "./schedule.ts";
import { Exit, OutOfBlocks } from "./stops.ts";
import { takeInterrupt } from "./system/timers.ts";
import { describe, Trapped } from "./trapped.ts";

export type Engine = "fast" | "reference";

export interface SimulateOptions {
  readonly output: Output;
  /** `argv`, the program's name included. */
  readonly arguments?: readonly string[];
  /** The run ends when this function returns. */
  readonly call?: Call;
  /** Starts in ACR0 with no arguments, as a program that defines `__end_init_stack` always does. */
  readonly bareMetal?: boolean;
  readonly patches?: readonly Patch[];
  readonly engine?: Engine;
  readonly lanes?: number;
  readonly schedule?: Schedule;
  /** With a sanitizer, every block is interpreted. */
  readonly sanitizer?: SanitizerOptions;
  readonly maxBlocks?: number;
  /** Decides which illegal blocks trap. */
  readonly policy?: Policy;
  /** How often the fast engine interprets a block before it translates it. */
  readonly hotAfter?: number;
}

export type Ending =
  | {
      readonly kind: "exit";
      readonly status: number;
      /** a0, if a called function returned. */
      readonly returned?: bigint;
    }
  | { readonly kind: "trap" | "limit"; readonly finding: Finding<string> };

/** How a run ended and the machine as it was then, or why the program could not be started. */
export type Simulation =
  | { readonly ending: Ending; readonly machine: Machine }
  | { readonly error: string };

/** Translating a region costs about as much as interpreting its blocks this often. */
const defaultHotAfter = 50;

/** So that a small limit on blocks still lets an ordinary body run to its end. */
const minGroupLimit = 1_000_000;

export function simulate(
  executable: Executable,
  image: Image,
  options: SimulateOptions,
): Simulation {
  const {
    output,
    lanes = maxLanes,
    maxBlocks = Infinity,
    patches = [],
  } = options;
  const groupLimit = Math.max(maxBlocks, minGroupLimit);
  try {
    const machine = load(executable, image, {
      arguments: options.arguments ?? [],
      call: options.call,
      bareMetal: options.bareMetal,
      patches,
      output,
      lanes,
      schedule: options.schedule ?? "forward",
      groupLimit,
    });
    if (options.sanitizer) {
      machine.observer = new Sanitizer(executable, machine, options.sanitizer);
      machine.memory.observer = machine.observer;
    }

    const ending = run(machine, maxBlocks, options);
    // What the host reads from now on is no access of the program's.
    machine.memory.observer = undefined;
    return { ending, machine };
  } catch (error) {
    if (error instanceof LoadError) return { error: error.message };
    throw error;
  }
}

function run(
  machine: Machine,
  maxBlocks: number,
  options: SimulateOptions,
): Ending {
  const { engine = "fast", policy = {}, hotAfter = defaultHotAfter } = options;
  const program = new Program(machine.image, policy);
  const interpreter = new Interpreter(machine, program);
  const fast =
    engine === "fast" && !machine.observer
      ? new FastEngine(machine, program, interpreter, hotAfter)
      : undefined;

  const end = options.call && returnAddress(machine.memory);

  try {
    while (machine.blocks < maxBlocks) {
      takeInterrupt(machine);
      if (fast) fast.advance(maxBlocks - machine.blocks);
      else interpreter.step();

      if (machine.pc === end) {
        const returned = machine.registers.ggpr(ggpr.a0);
        return { kind: "exit", status: 0, returned };
      }
    }
    return atLimit(machine, `stopped after ${machine.blocks} blocks`);
  } catch (stop) {
    if (stop instanceof Exit) return { kind: "exit", status: stop.status };
    if (stop instanceof Trapped) return { kind: "trap", finding: stop.finding };
    if (!(stop instanceof OutOfBlocks)) throw stop;
    return atLimit(
      machine,
      `stopped a group after ${machine.groupLimit} instructions of its body`,
    );
  }
}

function atLimit(machine: Machine, message: string): Ending {
  const address = Number(BigInt.asUintN(64, machine.pc));
  const notes = [`the program was at ${describe(machine, address)}`];
  return {
    kind: "limit",
    finding: { code: "max-blocks", message, marks: [[address]], notes },
  };
}
