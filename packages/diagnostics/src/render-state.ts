/** The machine's state under a trap, in few lines. */
import { shortenNames } from "./cpp-names.ts";
import type {
  BlockState,
  BoundTile,
  CodePlace,
  MachineState,
} from "./machine-state.ts";
import { sizeText } from "./number-text.ts";

const lineWidth = 72;

export function renderState(state: MachineState, margin: string): string[] {
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.map((line, at) =>
      at === 0 ? `${margin} = ${title}: ${line}` : `${margin}     ${line}`,
    );

  return [
    ...section("block", state.block ? blockLines(state.block) : []),
    ...section("registers", registerLines(state.registers)),
    ...section("stack", stackLines(state)),
  ];
}

function blockLines(block: BlockState): string[] {
  const { kind, branch, isCommitted, bounds, registers, tiles } = block;
  const name = branch === "FALL" ? kind : `${kind} ${branch}`;
  return [
    `${name} at ${placeText(block)}${isCommitted ? ", committed" : ""}`,
    ...wrap(Object.entries(bounds).map(([lb, bound]) => `${lb} = ${bound}`)),
    ...wrap(registers.map((at) => `${at.formal} = ${at.name} = ${at.value}`)),
    ...tiles.map(tileText),
  ];
}

function tileText(tile: BoundTile): string {
  const { formal, name, size, holds, producer, isReleased } = tile;
  const facts = [
    size === undefined ? "never made" : sizeText(size),
    holds,
    producer && `from ${shortenNames(producer.symbol ?? producer.address)}`,
    isReleased && "released",
  ];
  return `${formal} = ${name}: ${facts.filter(Boolean).join(", ")}`;
}

function registerLines(registers: MachineState["registers"]): string[] {
  const all = Object.entries(registers);
  const set = all
    .filter(([, value]) => BigInt(value) !== 0n)
    .map(([name, value]) => `${name} = ${value}`);
  return wrap(set.length < all.length ? [...set, "the rest are 0"] : set);
}

/** The frames of a recursion share a line. */
function stackLines({ stack, stackNote }: MachineState): string[] {
  const lines = stack.flatMap((frame, depth) => {
    if (frame.address === stack[depth - 1]?.address) return [];

    let last = depth;
    while (stack[last + 1]?.address === frame.address) last++;
    const numbers = last > depth ? `#${depth} to #${last}` : `#${depth}`;
    const { source } = frame;
    const line = source ? ` at ${source.file}:${source.line}` : "";
    return `${numbers} ${placeText(frame)}${line}`;
  });
  return stackNote ? [...lines, stackNote] : lines;
}

function placeText({ address, symbol }: CodePlace): string {
  return symbol ? `${address} (${shortenNames(symbol)})` : address;
}

function wrap(items: readonly string[]): string[] {
  const lines: string[] = [];
  for (const item of items) {
    const last = lines.at(-1);
    if (last && last.length + item.length < lineWidth)
      lines[lines.length - 1] = `${last}, ${item}`;
    else lines.push(item);
  }
  return lines;
}
