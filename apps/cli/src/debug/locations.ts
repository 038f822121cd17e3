/** Places in the code as users name them: `symbol`, `LINE`, `FILE:LINE` and `*ADDRESS`. */
import type { Line } from "@linx/debugger";
import { addressIn, evaluate, refuse } from "@linx/debugger";
import { hex } from "@linx/diagnostics";
import { symbolsNamed } from "@linx/toolchain/debug";
import type { Context } from "./context.ts";

/** Nothing if the text is not written as a line. */
export function lineNamed(context: Context, text: string): Line | undefined {
  const [, name, line] = /^(?:(.+):)?(\d+)$/.exec(text) ?? [];
  if (!line) return undefined;
  return {
    file: name ? fileNamed(context, name) : currentFile(context),
    line: Number(line),
  };
}

/** The C++ functions with this demangled name. Overloads and template instances share one. */
function functionsNamed({ code }: Context, text: string): number[] {
  const addresses = symbolsNamed(code.executable.symbols, text)
    .filter(({ name }) => name !== text)
    .map(({ value }) => Number(value));
  return [...new Set(addresses)].filter((at) => code.extentAround(at));
}

export function addressNamed(context: Context, text: string): number {
  const [sole, other] = functionsNamed(context, text);
  const address =
    sole !== undefined && other === undefined
      ? sole
      : addressIn(context, evaluate(context, text.replace(/^\*/, "")));
  if (!context.code.extentAround(address))
    refuse(`there is no code at ${context.describe(address)}`);
  return address;
}

/** The addresses for a breakpoint at a location. */
export function stopsAt(context: Context, text: string): number[] {
  const { code } = context;
  const wanted = lineNamed(context, text);
  if (!wanted) {
    const addresses = functionsNamed(context, text);
    if (addresses.length === 0)
      addresses.push(
        text ? addressNamed(context, text) : context.state.address,
      );
    return addresses.map(
      (address) =>
        code.stopAt(address) ??
        refuse(`no instruction starts at ${hex(address)}`),
    );
  }

  const stops = code.stopsAtLines(wanted.file, [wanted.line]);
  if (stops.length === 0)
    refuse(`${wanted.file} has no code from line ${wanted.line} on`);
  return [...new Set(stops)];
}

/** Where `start` stops. */
export function mainOf({ code, called }: Context): number | undefined {
  return called === undefined ? code.main : undefined;
}

/** Until the program has moved, the start-up code is of less interest than `main`. */
export function currentAddress(context: Context): number {
  const { blocks, address } = context.state;
  return (blocks === 0 ? mainOf(context) : undefined) ?? address;
}

function currentFile(context: Context): string {
  return (
    (context.listing ?? context.code.lineAt(currentAddress(context)))?.file ??
    refuse(
      "the code here has no lines: build it with `-g`, or name a file or a symbol",
    )
  );
}

function fileNamed({ code }: Context, name: string): string {
  const files = [...new Set(code.lineStarts().map(({ file }) => file))];
  if (files.includes(name)) return name;

  const ending = `/${name.replace(/^\.\//, "")}`;
  const [file, other] = files.filter((each) => `/${each}`.endsWith(ending));
  if (other) refuse(`\`${name}\` may be ${file} or ${other}`);
  return (
    file ??
    refuse(
      `no code comes from a file \`${name}\`${files.length > 0 ? "" : ": build it with `-g`"}`,
    )
  );
}
