/** Running one function, in place of a whole program. */
import type { ElfSymbol, Executable } from "@linx/elf";
import type { LinkInput } from "@linx/linker";
import type { Call } from "@linx/simulator";
import {
  bytesOf,
  checkLayout,
  DataError,
  type Element,
  type ElementType,
  elementTypes,
  parseElement,
  parseInteger,
} from "@linx/tensors";
import type { RunOptions } from "../options.ts";
import type { OptionErrors } from "./option-errors.ts";
import { findFunction, findSymbol, symbolsNamed } from "./symbols.ts";

/**
 * Makes a function the entry point. A C++ name stands for its mangled one, and `planCall` refuses it
 * if that is ambiguous. A sole local definition acts as if it had `.globl`.
 */
export function withEntryAt(
  inputs: readonly LinkInput[],
  name: string,
): { entry: string; objects: LinkInput[] } {
  const all = inputs.flatMap(({ object }) => object.symbols);
  const named = symbolsNamed(all, name);
  const entry = named[0]?.name ?? name;
  const definitions = named.filter((symbol) => symbol.name === entry);
  const [sole] = definitions;
  const isSoleLocal = definitions.length === 1 && sole?.binding === "local";

  const objects = inputs.map((input) => {
    const { object } = input;
    if (!isSoleLocal || !object.symbols.includes(sole)) return input;

    const exported: ElfSymbol = { ...sole, binding: "global" };
    const symbols = [...object.symbols, exported];
    return { ...input, object: { ...object, symbols } };
  });
  return { entry, objects };
}

export function planCall(
  executable: Executable,
  { call: name, arguments: given = [] }: RunOptions,
  errors: OptionErrors,
): Call | undefined {
  if (name === undefined) return undefined;

  const [address = 0] = errors.attempt("call", name, () =>
    findFunction(executable, name),
  );
  const words = given.flatMap((argument) =>
    errors.attempt("pass", String(argument), () =>
      wordOf(executable, argument),
    ),
  );
  return { address, arguments: words };
}

/** The parts of an argument such as `x` or `x+64`. Undefined for a number, with or without a type. */
export function addressIn(
  argument: string | Element,
): { name: string; offset: string } | undefined {
  if (typeof argument !== "string" || /^([-+]?\.?\d|\w+=)/.test(argument))
    return undefined;

  const [, name = argument, offset = "0"] =
    /^(.+)([-+]\d\w*)$/.exec(argument) ?? [];
  return { name, offset };
}

/** An argument is `-3`, `f32=0.5`, `x` or `x+64`. */
function wordOf(executable: Executable, argument: string | Element): bigint {
  if (typeof argument === "number" && !Number.isSafeInteger(argument)) {
    throw new DataError(
      "it is not an integer that a number holds exactly",
      `write a float with its type, as in "f32=${argument}", and a large integer as a BigInt`,
    );
  }

  const address = addressIn(argument);
  if (address) {
    const { value } = findSymbol(executable, address.name);
    return fitted(value + parseInteger(address.offset));
  }

  const text = String(argument);
  const [, type, value] = /^(\w+)=(.*)$/.exec(text) ?? [];
  if (type && value !== undefined) return typedWord(type as ElementType, value);
  return integerWord(text);
}

function integerWord(text: string): bigint {
  if (!/^[-+]?[\d.]*(\.\d*|[\d.]e[-+]?\d+)$/i.test(text))
    return fitted(parseInteger(text));

  throw new DataError(
    "a float needs a type",
    `write it as \`f32=${text}\` or \`f64=${text}\``,
  );
}

function fitted(value: bigint): bigint {
  if (value >= -(2n ** 63n) && value < 2n ** 64n) return value;
  throw new DataError("it does not fit in 64 bits");
}

/** As in the calling convention, a float is passed as its bits, and a 32-bit integer is sign-extended even if it is unsigned. */
function typedWord(type: ElementType, text: string): bigint {
  checkLayout({ type });
  const value = parseElement(type, text);
  const bytes = bytesOf({ type, values: [value] });

  if (elementTypes[type].format)
    return bytes.reduceRight((word, byte) => (word << 8n) | BigInt(byte), 0n);
  return type === "u32" ? BigInt.asIntN(32, BigInt(value)) : BigInt(value);
}
