/**
 * The machine whose cycles are estimated, as data. Each name ends in its unit. The defaults are the
 * configuration of gfsim, the official cycle-accurate model.
 */
import { didYouMean } from "@linx/explain";
import { defaultLineBytes } from "@linx/simulator";

/** What a parameter may be. */
interface Range {
  readonly text: string;
  readonly has: (value: number) => boolean;
}

const largest = 1e6;

// biome-ignore format: a table
const ranges = {
  count: { text: "a whole number from 1 to 4,096", has: (n) => Number.isInteger(n) && n >= 1 && n <= 4096 },
  slots: { text: "a whole number from 1 to 64", has: (n) => Number.isInteger(n) && n >= 1 && n <= 64 },
  size:  { text: "a power of two from 8 to 65,536", has: (n) => Number.isInteger(Math.log2(n)) && n >= 8 && n <= 65536 },
  rate:  { text: "a number from 0.001 to a million", has: (n) => n >= 0.001 && n <= largest },
  time:  { text: "a number from 0 to a million", has: (n) => n >= 0 && n <= largest },
} satisfies Record<string, Range>;

const { count, slots, size, rate, time } = ranges;

// biome-ignore format: a table
const parameters = {
  // From gfsim's configuration and counters
  decodeInstructionsPerCycle:       [4,    rate],
  windowBlocks:                     [256,  count],
  queueBlocks:                      [32,   count],
  lineBytes:                        [defaultLineBytes, size],
  memoryRequestsPerCycle:           [1,    rate],
  memoryLatencyCycles:              [32,   time],
  tileLinesPerCycle:                [1,    rate],
  cubeStepsPerCycle:                [1,    rate],
  scaledProductCyclesPerStep:       [3,    rate],
  vectorDecodeInstructionsPerCycle: [4,    rate],
  vectorAluInstructionsPerCycle:    [2,    rate],
  vectorScalarInstructionsPerCycle: [2,    rate],
  vectorAccessesPerCycle:           [2,    rate],
  vectorParallelGroups:             [4,    slots],
  // Fitted to gfsim's total cycles
  startCycles:                      [228,  time],
  tmaLatencyCycles:                 [19,   time],
  cubeLatencyCycles:                [18,   time],
  vectorLatencyCycles:              [73,   time],
  vectorGroupCycles:                [1.84, time],
  vectorChainCyclesPerInstruction:  [1.45, time],
  vectorCyclesPerIdealCycle:        [1.07, rate],
} as const satisfies Record<string, readonly [number, Range]>;

export type Machine = { readonly [Name in keyof typeof parameters]: number };

export const defaultMachine = Object.fromEntries(
  Object.entries(parameters).map(([name, [value]]) => [name, value]),
) as Machine;

export interface MachineError {
  readonly message: string;
  readonly help?: string;
}

/** What is wrong with each parameter that is unknown or impossible. */
export function machineErrors(given: object): MachineError[] {
  return Object.entries(given).flatMap(([name, value]) => {
    if (!Object.hasOwn(parameters, name)) {
      const message = `the machine has no parameter \`${name}\``;
      return { message, help: didYouMean(name, Object.keys(parameters)) };
    }

    const [, { text, has }] = parameters[name as keyof Machine];
    if (typeof value === "number" && has(value)) return [];
    const shown = ["string", "object"].includes(typeof value)
      ? JSON.stringify(value)
      : String(value);
    return { message: `the machine's \`${name}\` is ${text}, not ${shown}` };
  });
}
