/** Where the program is: `frame`, `backtrace`, `list` and `disassemble`. */
import type { ListedInstruction } from "@linx/debugger";
import { addressIn, evaluate, refuse } from "@linx/debugger";
import { getOrInsert, hex } from "@linx/diagnostics";
import { isRegularFile, readBytes } from "../host/files.ts";
import type { Context } from "./context.ts";
import { addressNamed, currentAddress, lineNamed } from "./locations.ts";

const linesListed = 10;

/** `scale+0x8, group 1, at scale.s:40`. */
export function placeText(
  { code }: Context,
  address: number,
  group?: number,
): string {
  const line = code.lineAt(address);
  const name = code.nameOf(address) ?? hex(address);
  const inGroup = group === undefined ? "" : `, group ${group},`;
  return line
    ? `${name}${inGroup} at ${line.file}:${line.line}`
    : name + inGroup.slice(0, -1);
}

export function instructionLine(
  context: Context,
  { address, text }: ListedInstruction,
): string {
  const arrow = address === context.state.address ? "=>" : "  ";
  return `${arrow} ${context.describe(address)}:  ${text}`;
}

/** The text of a source: from its file, or else as far as the build has kept it. */
function linesOf(
  { code, sources }: Context,
  file: string,
): readonly (string | undefined)[] {
  return getOrInsert(sources, file, () => {
    if (isRegularFile(file)) {
      const text = new TextDecoder().decode(readBytes(file));
      return text.replace(/\r?\n$/, "").split(/\r\n?|\n/);
    }

    return code.keptLinesOf(file);
  });
}

function numbered(line: number, text: string): string {
  return `${String(line).padEnd(8)}${text}`;
}

/** Prints the source line, and the instruction too unless that line is assembly. */
export function showFrame(context: Context, prefix = ""): void {
  const { code, state } = context;
  const line = code.lineAt(state.address);
  const text =
    line && (line.text ?? linesOf(context, line.file)[line.line - 1]);
  const [instruction] =
    line?.text === undefined ? code.instructionsFrom(state.address) : [];

  context.print(
    prefix + placeText(context, state.address, state.group()?.number),
  );
  if (line && text !== undefined) context.print(numbered(line.line, text));
  if (instruction) context.print(instructionLine(context, instruction));
}

export function backtrace(context: Context): void {
  const { state } = context;
  if (state.ending?.kind === "exit")
    refuse("the program has ended, and has no stack");

  const { frames, isCutShort, overwritten } = state.callStack();
  const group = state.group()?.number;
  context.print(
    ...frames.flatMap((address, at) => [
      `#${at}  ${placeText(context, address, at === 0 ? group : undefined)}`,
      ...context.code
        .linesAt(address)
        .slice(1)
        .map(({ file, line }) => `    from ${file}:${line}`),
    ]),
  );
  if (isCutShort) context.print("More frames follow.");
  if (overwritten) {
    const { slot, value } = overwritten;
    context.print(
      `The return address at ${hex(slot)} has been overwritten with ${hex(value)}.`,
    );
  }
}

export function list(context: Context, text: string): void {
  const [, from = text, last] = /^(.+?)\s*,\s*(\d+)$/.exec(text) ?? [];
  const isFurther = text === "" && context.listing !== undefined;
  const { file, line } =
    (isFurther ? context.listing : lineNamed(context, from)) ??
    context.code.lineAt(
      from ? addressNamed(context, from) : currentAddress(context),
    ) ??
    refuse("this code has no lines: build it with `-g`, or use `disassemble`");

  const lines = linesOf(context, file);
  const first =
    isFurther || last ? Math.max(1, line) : Math.max(1, line - linesListed / 2);
  const end = last ? Number(last) + 1 : first + linesListed;
  if (lines.length === 0) refuse(`cannot find the file ${file}`);
  if (first > lines.length) refuse(`${file} ends at line ${lines.length}`);
  if (end <= first) refuse(`line ${last} comes before line ${first}`);

  const shown = lines.slice(first - 1, end - 1);
  context.print(
    ...shown.flatMap((each, at) =>
      each === undefined ? [] : numbered(first + at, each),
    ),
  );
  context.listing = { file, line: end };
}

export function disassemble(context: Context, text: string): void {
  const [from = "", to, extra] = text.split(",").map((part) => part.trim());
  if (extra !== undefined)
    refuse("`disassemble` takes a place, or a start and an end");

  const address = from ? addressNamed(context, from) : context.state.address;
  const extent =
    context.code.extentAround(address) ??
    refuse(`there is no code at ${hex(address)}`);
  const start = to ? address : extent.start;
  const end = to ? addressIn(context, evaluate(context, to)) : extent.end;

  for (const instruction of context.code.instructionsFrom(start)) {
    if (instruction.address >= end) break;
    context.print(instructionLine(context, instruction));
  }
}
