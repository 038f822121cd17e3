/** Parsers for the values of flags. Commander turns what they throw into a usage error. */
import { InvalidArgumentError } from "commander";

function integer(text: string): bigint {
  const found = /^([-+]?)(\d+|0x[\da-f]+|0b[01]+)$/i.exec(text);
  if (!found) throw new InvalidArgumentError(`\`${text}\` is not an integer.`);
  return BigInt(found[2] as string) * (found[1] === "-" ? -1n : 1n);
}

export function count(text: string): number {
  const value = integer(text);
  if (value < 0n) throw new InvalidArgumentError("A count is not negative.");
  return Number(value);
}

/** `--allow A14 --allow A3,A4` */
export function ruleList(
  text: string,
  earlier: readonly string[] = [],
): string[] {
  return [...earlier, ...text.split(",")];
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

/** `--set SYMBOL:TYPE=VALUE` */
export function assignment(
  text: string,
  earlier: Readonly<Record<string, ArrayBufferView>> = {},
): Record<string, ArrayBufferView> {
  const [, symbol, type, value] =
    /^(.+):([iu](?:8|16|32|64)|f32|f64)=(.+)$/.exec(text) ?? [];
  if (!symbol || !type || !value) {
    throw new InvalidArgumentError(
      "Write it as SYMBOL:TYPE=VALUE, where TYPE is i8 to i64, u8 to u64, f32 or f64.",
    );
  }
  return {
    ...earlier,
    [symbol]: type.startsWith("f")
      ? floatData(type, value)
      : integerData(type, value),
  };
}

function floatData(type: string, text: string): ArrayBufferView {
  const value = Number(text);
  if (Number.isNaN(value) && text !== "NaN")
    throw new InvalidArgumentError(`\`${text}\` is not a number.`);
  return type === "f32" ? Float32Array.of(value) : Float64Array.of(value);
}

function integerData(type: string, text: string): ArrayBufferView {
  const bits = Number(type.slice(1));
  const value = integer(text);
  const wrapped = type.startsWith("i")
    ? BigInt.asIntN(bits, value)
    : BigInt.asUintN(bits, value);
  if (wrapped !== value)
    throw new InvalidArgumentError(`${text} does not fit in ${type}.`);
  return new Uint8Array(BigInt64Array.of(value).buffer, 0, bits / 8);
}
