/** `print`, `x`, `set` and `save`. */
import {
  addressIn,
  assign,
  bytesAt,
  elementsIn,
  escaped,
  evaluate,
  npyOf,
  numberFormats,
  numberText,
  refuse,
  resolved,
  splitAssignment,
  typeNamed,
  valueLines,
} from "@linx/debugger";
import { aligned, hex } from "@linx/diagnostics";
import { pendingSignals, writeOutputs } from "../host/outputs.ts";
import type { Context } from "./context.ts";
import { instructionLine } from "./listing.ts";

const sizes: Readonly<Record<string, number>> = { b: 1, h: 2, w: 4, g: 8 };
const maxExamined = 2 ** 16;
const maxStringLength = 200;

/** `/8xw rest`. */
function splitFormat(text: string): { letters: string; rest: string } {
  const [, letters = "", rest = ""] = /^(?:\/(\w*))?\s*(.*)$/.exec(text) ?? [];
  return { letters, rest };
}

export function splitPrint(text: string): {
  format?: string;
  expression: string;
} {
  const { letters, rest } = splitFormat(text);
  if (letters.length > 1 || !numberFormats.includes(letters))
    refuse(
      `the format of \`print\` is one of ${[...numberFormats].join(", ")}, not \`${letters}\``,
    );
  return { format: letters || undefined, expression: rest };
}

export function printValue(context: Context, text: string, prefix = ""): void {
  const { format, expression } = splitPrint(text);
  const value = resolved(evaluate(context, expression), context.state);
  const [first, ...others] = valueLines(context, value, format);
  context.print(`${prefix}${expression} = ${first}`, ...others);
}

/** gdb's `set var` is accepted too. */
export function setValue(context: Context, text: string): void {
  const [target, value] =
    splitAssignment(text.replace(/^var(iable)?\s+(?![\s=])/, "")) ??
    refuse("`set` takes a place and a value, as in `set $a0 = 1`");
  assign(context, target, value);
}

export async function saveValue(context: Context, text: string): Promise<void> {
  const [, path = "", expression = ""] =
    /^(.+?\.npy)\s+(.+)$/.exec(text) ??
    refuse(
      "`save` takes a .npy file and an expression, as in `save y.npy y:f32`",
    );
  const value = evaluate(context, expression);
  if (value.kind === "symbol")
    refuse(
      `\`${expression}\` is an address: give it a type, as in \`${expression}:f32\``,
    );
  const bytes = npyOf(resolved(value, context.state));

  // At a terminal SIGINT is not fatal, and a listener would replace the handler that sees to that.
  const signals = context.isAtTerminal
    ? (["SIGTERM", "SIGHUP"] as const)
    : undefined;
  try {
    writeOutputs([{ path, bytes }], [], signals);
  } finally {
    await pendingSignals();
  }
}

export function examine(context: Context, text: string): void {
  const { letters, rest } = splitFormat(text);
  const [, digits, given = ""] =
    /^(\d*)([bhwgxdutcfasi]{0,2})$/.exec(letters) ??
    refuse(
      `\`/${letters}\` is no format: give a count, one of ${numberFormats}si, and a size of b, h, w or g`,
    );

  const last = context.examined;
  const count = digits ? Number(digits) : letters || rest ? 1 : last.count;
  if (count < 1 || count > maxExamined)
    refuse(`\`x\` shows 1 to ${maxExamined} items, not ${digits}`);

  const format = [...given].find((letter) => !sizes[letter]) ?? last.format;
  const implied = format === "a" ? "g" : format === "c" ? "b" : last.size;
  const size = [...given].find((letter) => sizes[letter]) ?? implied;
  const start = rest
    ? addressIn(context, evaluate(context, rest))
    : (last.address ?? refuse("`x` needs an address"));

  const show = { i: showInstructions, s: showStrings }[format] ?? showNumbers;
  const address = show(context, {
    start,
    count,
    format,
    size: sizes[size] ?? 4,
  });
  context.examined = { address, count, format, size };
}

interface Request {
  readonly start: number;
  readonly count: number;
  readonly format: string;
  readonly size: number;
}

/** Each of these three gives the address after what it has shown. */
function showNumbers(
  context: Context,
  { start, count, format, size }: Request,
): number {
  const type = typeNamed(`i${8 * size}`);
  const element = elementsIn(bytesAt(context.state, start, count * size), type);
  const perLine = Math.min(8, 16 / size);
  const cell = (index: number): string =>
    format === "x"
      ? `0x${element(index)
          .toString(16)
          .padStart(2 * size, "0")}`
      : numberText(context, type, element(index), format);

  const firsts = Array.from(
    { length: Math.ceil(count / perLine) },
    (_, line) => line * perLine,
  );
  const labels = aligned(
    firsts.map((first) => [`${context.describe(start + first * size)}:`]),
  );
  const rows = aligned(
    firsts.map((first) =>
      Array.from({ length: Math.min(perLine, count - first) }, (_, at) =>
        cell(first + at),
      ),
    ),
    0,
  );
  context.print(...rows.map((row, line) => `${labels[line]}  ${row}`));
  return start + count * size;
}

function showStrings(context: Context, { start, count }: Request): number {
  const { state } = context;
  let address = start;
  for (let shown = 0; shown < count; shown++) {
    let length = 0;
    while (
      length < maxStringLength &&
      bytesAt(state, address + length, 1)[0] !== 0
    )
      length++;

    const isWhole = length < maxStringLength;
    const text = escaped(bytesAt(state, address, length));
    context.print(
      `${context.describe(address)}:  "${text}"${isWhole ? "" : "..."}`,
    );
    address += isWhole ? length + 1 : length;
  }
  return address;
}

function showInstructions(context: Context, { start, count }: Request): number {
  let end: number | undefined;
  let left = count;
  for (const instruction of context.code.instructionsFrom(start)) {
    if (left-- === 0) break;
    context.print(instructionLine(context, instruction));
    end = instruction.end;
  }
  return end ?? refuse(`there is no code at ${hex(start)}`);
}
