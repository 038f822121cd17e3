/** The writes to a group's own registers, and to its block's tiles. */
import {
  type Destination,
  type Matrix,
  outputName,
  type Shape,
  type Store,
  tileName,
  vectorHands,
} from "@linx/isa";
import type { Group } from "../../state/launch.ts";
import type { LoadedBlock } from "../../state/program.ts";
import type { Tile } from "../../state/tile-file.ts";
import {
  bytesOf,
  digitsOf,
  storedBytes,
  type TracedMatrix,
  type TraceWrite,
  wordOf,
} from "./records.ts";
import { scalarResults } from "./register-writes.ts";

/** What an instruction of a body has just put in its destinations. */
export function* groupResults(
  { launch, scalars, vectors, mask }: Group,
  destinations: readonly Destination[],
): Generator<TraceWrite> {
  for (const [to, value] of scalarResults(scalars, destinations)) {
    if (to.file === "queue")
      yield { to: "queue", name: to.queue, value: wordOf(value) };
  }

  for (const [at, to] of destinations.entries()) {
    if (to.file === "mask" || to.file === "maskBit")
      yield { to: "mask", name: "p", value: wordOf(mask) };

    // Under any other schedule, the outputs get their values only when all groups have run.
    if (to.file === "output" && launch.schedule === "forward") {
      const value = wordOf(launch.outputs[to.index] as bigint);
      yield { to: "output", name: outputName(to.index), value };
    }

    if (to.file === "vector") {
      const { hand, bits } = to;
      const { length: distance } = destinations
        .slice(at)
        .filter((later) => later.file === "vector" && later.hand === hand);
      const values = vectors.find({ hand, distance })?.lanes ?? [];
      const lanes = values.map((value) => digitsOf(value, bits));
      yield { to: "vector", name: vectorHands[hand] as string, bits, lanes };
    }
  }
}

export function localWrite(
  { launch }: Group,
  { size }: Store,
  address: bigint,
  lane: number | undefined,
  value: bigint,
): TraceWrite {
  const { formal, offset } = launch.spaces.local.locate(address, size, "store");
  const bytes = storedBytes(value, size);
  return { to: "local", name: formal, offset, bytes, lane };
}

/** The releases come first, since a push changes the names of the tiles in a hand. */
export function* tileWrites(
  { bindings }: LoadedBlock,
  outputs: readonly (Tile | undefined)[],
): Generator<TraceWrite> {
  for (const input of bindings.inputTiles)
    if (!input.reuse) yield { to: "release", name: tileName(input) };

  for (const [at, tile] of outputs.entries()) {
    const name = bindings.outputTiles[at]?.to;
    if (!tile || !name || tile.isScratch) continue;

    const holds = tile.holds && matrixOf(tile.holds);
    const bytes = bytesOf(tile.bytes.subarray(0, tile.size));
    yield { to: "tile", name, holds, bytes };
  }
}

function matrixOf(matrix: Matrix): TracedMatrix {
  const pair = ({ rows, columns }: Shape): [number, number] => [rows, columns];
  return {
    type: matrix.type.name,
    layout: matrix.layout,
    valid: pair(matrix.valid),
    extent: pair(matrix.extent),
    fractal: pair(matrix.fractal),
  };
}
