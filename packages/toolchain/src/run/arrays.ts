/**
 * The arrays of a call: names among its arguments that the program does not define. They become
 * symbols in segments after the program's own, so places and the debugger find them like any other.
 */
import {
  alignUp,
  type ElfSymbol,
  type Executable,
  type Section,
} from "@linx/elf";
import { type HostArray, loadRefusal } from "@linx/simulator";
import {
  checkLayout,
  countOf,
  DataError,
  elementTypes,
  layoutOf,
} from "@linx/tensors";
import type { RunOptions } from "../options.ts";
import { addressIn } from "./call.ts";
import type { OptionErrors } from "./option-errors.ts";
import { symbolsNamed } from "./symbols.ts";

const alignment = 256;

export function allocateArrays(
  program: Executable,
  options: RunOptions,
  errors: OptionErrors,
): { executable: Executable; arrays: HostArray[] } {
  const passed = options.call === undefined ? [] : (options.arguments ?? []);
  const names = [
    ...new Set(passed.flatMap((argument) => addressIn(argument)?.name ?? [])),
  ].filter((name) => symbolsNamed(program.symbols, name).length === 0);

  let executable = program;
  const arrays = names.flatMap((name) =>
    errors.attempt("pass", name, (): HostArray => {
      const size = sizeOf(name, options);
      const start = nextAddress(executable);
      executable = withArray(executable, name, start, size);
      const isUnwritten = !entryOf(options.load, name);
      return { name, start, end: start + size, isUnwritten };
    }),
  );
  return { executable, arrays };
}

/** A name such as `constructor` is a property of every object. */
function entryOf<Value>(
  record: Readonly<Record<string, Value>> = {},
  name: string,
): Value | undefined {
  return Object.hasOwn(record, name) ? record[name] : undefined;
}

function sizeOf(name: string, { load, expect, save }: RunOptions): number {
  const data = entryOf(load, name) ?? entryOf(expect, name);
  if (data) return layoutOf(data).byteLength;

  const { type, shape } = entryOf(save, name) ?? {};
  checkLayout({ type, shape });
  if (type && shape) return countOf(shape) * elementTypes[type].size;

  throw new DataError(
    "the program has no such symbol, and nothing gives a size for an array",
    `for an array, load or expect \`${name}\`, or save it with a type and a shape, as in \`${name}:f32:64x32\``,
  );
}

/** After a gap, so that the start of an array is never taken for the end of another object. */
function nextAddress({ segments }: Executable): number {
  const ends = segments.map(
    ({ address, loadAddress = 0, size }) =>
      Math.max(address, loadAddress) + size,
  );
  return alignUp(Math.max(...ends) + alignment, alignment);
}

function withArray(
  executable: Executable,
  name: string,
  address: number,
  size: number,
): Executable {
  const bytes = new Uint8Array();
  const section: Section = {
    name: `.bss.${name}`,
    type: "nobits",
    flags: { alloc: true, write: true, execute: false },
    address,
    alignment,
    size,
    bytes,
    relocations: [],
  };
  const symbol: ElfSymbol = {
    name,
    binding: "global",
    type: "object",
    visibility: "default",
    section,
    value: BigInt(address),
    size,
  };
  const segment = { address, size, bytes, write: true, execute: false };

  const extended = {
    ...executable,
    sections: [...executable.sections, section],
    symbols: [...executable.symbols, symbol],
    segments: [...executable.segments, segment],
  };
  if (!loadRefusal(extended)) return extended;
  throw new DataError(
    `with its ${size} bytes, the program and its arrays take more than 1 GiB`,
  );
}
