/** Parsers for the values of flags. Commander turns what they throw into a usage error. */

import {
  bytesOf,
  checkLayout,
  DataError,
  type ElementType,
  parseElement,
  parseInteger,
} from "@linx/tensors";
import { InvalidArgumentError } from "commander";
import type { Binding } from "../run/data-files.ts";

function asUsage<Value>(parse: () => Value): Value {
  try {
    return parse();
  } catch (error) {
    if (!(error instanceof DataError)) throw error;
    const { message, help } = error;
    throw new InvalidArgumentError(`${message}${help ? `; ${help}` : ""}.`);
  }
}

function integer(text: string): bigint {
  return asUsage(() => parseInteger(text));
}

export function tolerance(text: string): number {
  return asUsage(() => Number(parseElement("f64", text)));
}

export function count(text: string): number {
  const value = integer(text);
  if (value < 0n) throw new InvalidArgumentError("A count is not negative.");
  return Number(value);
}

/** `--memory 512M` */
export function size(text: string): number {
  const [, count, unit] = /^(\d+)(?:([KMG])(?:iB)?)?$/i.exec(text) ?? [];
  if (!count) throw new InvalidArgumentError("Write it as 512M or 1G.");

  const power = unit ? 1 + "KMG".indexOf(unit.toUpperCase()) : 0;
  return Number(count) * 1024 ** power;
}

/** For a flag that looks as if it could be repeated, and whose last value would hide the others. */
export function once<Value>(
  parse: (text: string) => Value,
): (text: string, earlier?: Value) => Value {
  return (text, earlier) => {
    const value = parse(text);
    if (earlier === undefined || earlier === value) return value;
    throw new InvalidArgumentError(
      `A run has one value for this flag, and \`${earlier}\` is already given.`,
    );
  };
}

/** `-I one -I other` */
export function list(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, text];
}

/** As GNU ld reads one: with or without `0x`. */
export function hexAddress(text: string): bigint {
  const [, digits] = /^(?:0x)?([\da-f]{1,16})$/i.exec(text) ?? [];
  if (!digits) throw new InvalidArgumentError("Write it in hexadecimal.");
  return BigInt(`0x${digits}`);
}

/** `--allow A14 --allow A3,A4` */
export function ruleList(
  text: string,
  earlier: readonly string[] = [],
): string[] {
  return [...earlier, ...text.split(",").map((rule) => rule.trim())];
}

/** `--defsym NAME=VALUE` */
export function definition(
  text: string,
  earlier: Readonly<Record<string, bigint>> = {},
): Record<string, bigint> {
  const [, name, value] = /^([A-Za-z_.$][\w.$]*)=(.*)$/.exec(text) ?? [];
  if (!name || value === undefined)
    throw new InvalidArgumentError("Write it as NAME=VALUE.");
  return { ...earlier, [name]: integer(value) };
}

/** In a link, the value may be an expression of a linker script too. */
export function linkDefinition(
  text: string,
  earlier: Readonly<Record<string, bigint | string>> = {},
): Record<string, bigint | string> {
  const [, name, value] = /^([A-Za-z_.$][\w.$]*)=([^;]+)$/.exec(text) ?? [];
  const isExpression =
    name && value && !/^[-+]?(?:\d+|0[xbo]\w+)$/i.test(value);
  return {
    ...earlier,
    ...(isExpression ? { [name]: value } : definition(text)),
  };
}

function elementType(name: string): ElementType {
  const type = name as ElementType;
  asUsage(() => checkLayout({ type }));
  return type;
}

function namedTwice(place: string): InvalidArgumentError {
  return new InvalidArgumentError(`This flag already names \`${place}\`.`);
}

/** `--set PLACE:TYPE=VALUE` */
export function assignment(
  text: string,
  earlier: Readonly<Record<string, ArrayBufferView>> = {},
): Record<string, ArrayBufferView> {
  const [, place, name, value] = /^(.+):(\w+)=(.+)$/.exec(text) ?? [];
  if (!place || !name || !value)
    throw new InvalidArgumentError("Write it as PLACE:TYPE=VALUE.");
  if (Object.hasOwn(earlier, place)) throw namedTwice(place);

  const type = elementType(name);
  const bytes = asUsage(() =>
    bytesOf({ type, values: [parseElement(type, value)] }),
  );
  return { ...earlier, [place]: bytes };
}

/** `--load`, `--expect` and `--save` take `PLACE[:TYPE[:SHAPE]]=FILE`. */
export function binding(
  text: string,
  earlier: readonly Binding[] = [],
): Binding[] {
  const [, place, type, shape, path] =
    /^((?:[^:=]|::)+)(?::(\w+)(?::(\d+(?:x\d+)*))?)?=(.+)$/.exec(text) ?? [];
  if (!place || !path) {
    throw new InvalidArgumentError(
      "Write it as PLACE=FILE, PLACE:TYPE=FILE or PLACE:TYPE:SHAPE=FILE, such as c:f32:64x32=c.npy.",
    );
  }
  if (earlier.some((other) => other.place === place)) throw namedTwice(place);

  const layout = {
    type: type === undefined ? undefined : elementType(type),
    shape: shape?.split("x").map(Number),
  };
  return [...earlier, { place, layout, path }];
}
