/** What a report shows of the machine: the block with its bindings, the registers and the stack. */
import {
  type BlockState,
  type BoundRegister,
  type BoundTile,
  type CodePlace,
  hex,
  type MachineState,
} from "@linx/diagnostics";
import {
  ggprNames,
  inputTileNames,
  outputTileNames,
  tileName,
} from "@linx/isa";
import { matrixText } from "@linx/tile-model";
import type { ProgramPoint } from "../execute/ending.ts";
import { boundsOf } from "../execute/tiles/binding.ts";
import type { Machine } from "../state/machine.ts";
import { kindNameOf, type LoadedBlock } from "../state/program.ts";
import type { Tile } from "../state/tile-file.ts";
import {
  type CallStack,
  type ObservedProgram,
  unwind,
} from "./stack/unwind.ts";

export type SourceOf = (address: number) => CodePlace["source"];

type Locate = (address: number) => CodePlace;

const word = (value: bigint): string => hex(BigInt.asUintN(64, value));

export function stateOf(
  observed: ObservedProgram,
  place: ProgramPoint,
  sourceOf: SourceOf,
): MachineState {
  const { machine } = observed;
  const locate: Locate = (address) => {
    const symbol = machine.image.nameOf(address);
    const source = symbol === undefined ? undefined : sourceOf(address);
    return { address: word(BigInt(address)), symbol, source };
  };

  const { block, isCommitted = false } = place;
  const stack = unwind(observed, place);
  return {
    block: block && blockState(machine, block, isCommitted, locate),
    registers: registersOf(machine),
    stack: stack.frames.map(locate),
    stackNote: noteOn(stack),
  };
}

function registersOf({ registers }: Machine): Record<string, string> {
  const ggprs = ggprNames.map((name, at) => [name, word(registers.ggpr(at))]);
  const queues = registers.queues().map(([name, value]) => [name, word(value)]);
  return Object.fromEntries([...ggprs.slice(1), ...queues]);
}

function noteOn({ isCutShort, overwritten }: CallStack): string | undefined {
  if (isCutShort) return "there are more frames";
  if (!overwritten) return undefined;

  const { slot, value } = overwritten;
  return `the return address saved at ${hex(slot)} is now ${word(value)}, where no call returns`;
}

function blockState(
  machine: Machine,
  block: LoadedBlock,
  isCommitted: boolean,
  locate: Locate,
): BlockState {
  const identity = {
    kind: kindNameOf(block),
    branch: block.branch,
    ...locate(block.address),
    isCommitted,
  };
  if (isCommitted) return { ...identity, bounds: {}, registers: [], tiles: [] };

  const bounds = boundsOf(machine, block).flatMap((bound, at) => [
    [`lb${at}`, bound],
  ]);
  return {
    ...identity,
    bounds: Object.fromEntries(bounds),
    registers: boundRegisters(machine, block),
    tiles: boundTiles(machine, block, locate),
  };
}

function boundRegisters(
  { registers }: Machine,
  { bindings }: LoadedBlock,
): BoundRegister[] {
  const bind = (prefix: string, ggprs: readonly number[]): BoundRegister[] =>
    ggprs.map((index, at) => ({
      formal: `${prefix}${at}`,
      name: ggprNames[index] as string,
      value: word(registers.ggpr(index)),
    }));
  return [...bind("ri", bindings.inputs), ...bind("ro", bindings.outputs)];
}

function boundTiles(
  { tiles }: Machine,
  { bindings }: LoadedBlock,
  locate: Locate,
): BoundTile[] {
  // An illegal header may bind more tiles than there are formals.
  const inputs = bindings.inputTiles.map((input, at): BoundTile => {
    const tile = tiles.find(input);
    return {
      formal: inputTileNames[at] ?? `input ${at}`,
      name: tileName(input),
      ...(tile && {
        size: tile.size,
        holds: contentsOf(tile),
        producer: locate(tile.producer),
        isReleased: tile.releasedBy !== undefined,
      }),
    };
  });
  const outputs = bindings.outputTiles.flatMap((output, at) => {
    if (!output) return [];
    const formal =
      output.to === "s" ? "ts" : (outputTileNames[at] ?? `output ${at}`);
    return { formal, name: `->${output.to}`, size: output.bytes };
  });
  return [...inputs, ...outputs];
}

function contentsOf({ holds, storedBits }: Tile): string | undefined {
  if (holds) return matrixText(holds);
  return storedBits ? `${storedBits}-bit elements` : undefined;
}
