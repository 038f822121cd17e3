/** The files of `--load`, `--expect` and `--save`. */
import {
  DataError,
  type Layout,
  readDataFile,
  type Tensor,
  writeNpy,
} from "@linx/tensors";
import type { RunOptions, RunResult } from "@linx/toolchain";
import { FileError, readBytes } from "../host/files.ts";
import { isNpz, npzMember } from "./npz.ts";

/** One `--load`, `--expect` or `--save`, such as `c:f32:64x32=c.npy`. */
export interface Binding {
  readonly place: string;
  readonly layout: Layout;
  readonly path: string;
}

export interface DataFlags {
  readonly load?: readonly Binding[];
  readonly expect?: readonly Binding[];
  readonly save?: readonly Binding[];
}

export function dataOptionsOf({
  load = [],
  expect,
  save = [],
}: DataFlags): Pick<RunOptions, keyof DataFlags> {
  return {
    load: byPlace(load, readTensor),
    expect: expect && byPlace(expect, readTensor),
    save: byPlace(save, ({ layout }): Layout => layout),
  };
}

function byPlace<Value>(
  bindings: readonly Binding[],
  make: (binding: Binding) => Value,
): Record<string, Value> {
  return Object.fromEntries(bindings.map((each) => [each.place, make(each)]));
}

function readTensor({ place, path, layout }: Binding): Tensor {
  try {
    const file = readBytes(path);
    return readDataFile(isNpz(file) ? npzMember(file, place) : file, layout);
  } catch (error) {
    if (!(error instanceof DataError)) throw error;
    throw new FileError(`cannot read ${path}: ${error.message}`, {
      help: error.help,
    });
  }
}

/** There are none unless the program exited. */
export function savedFiles(
  { save = [] }: DataFlags,
  { saved, ending }: RunResult,
): { path: string; bytes: Uint8Array }[] {
  return save.flatMap(({ place, path }) => {
    const tensor = saved[place];
    if (ending !== "exit" || !tensor) return [];
    return { path, bytes: writeNpy(tensor.type, tensor.shape, tensor.bytes) };
  });
}
