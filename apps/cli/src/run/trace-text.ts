/** A trace for people. Unlike the JSON Lines, its layout may change. */
import { shortenNames, sizeText } from "@linx/diagnostics";
import type { TraceRecord, TraceWrite } from "@linx/toolchain";

/** How many bytes of a tile are shown. */
const shownBytes = 32;

const short = (digits: string): string => digits.replace(/^0x0+(?=.)/, "0x");

export function traceText(record: TraceRecord): string {
  const title = shortenNames(titleOf(record));
  const writes = record.writes.map(writeText);
  const isBrief = record.record === "instruction" && writes.length === 1;
  const lines = isBrief
    ? [`${title.padEnd(60)}  ${writes[0]}`]
    : [title, ...writes.map((write) => `      ${write}`)];

  // A symbol's name could hold terminal escape sequences.
  return lines.map((line) => `${line.replace(/\p{Cc}/gu, "?")}\n`).join("");
}

function titleOf(record: TraceRecord): string {
  switch (record.record) {
    case "header":
      return `start at ${short(record.next)}: ${record.dialect} dialect, ${record.lanes} lanes, ${record.schedule} order`;
    case "instruction": {
      const { pc, text, group, mask } = record;
      const inBody = mask ? `[group ${group}, mask ${short(mask)}] ` : "";
      return `  ${short(pc)}  ${inBody}${text.replace(/\s+/g, " ")}`;
    }
    case "block": {
      const { number, kind, branch, pc, symbol, fixup, next } = record;
      const name = branch === "FALL" ? kind : `${kind} ${branch}`;
      const place = symbol ? `${short(pc)} (${symbol})` : short(pc);
      return `block ${number}: ${name} at ${place} -> ${fixup ? "fixup " : ""}${short(next)}`;
    }
    case "exception":
      return `exception ${record.code} at ${short(record.pc)} -> ${short(record.next)}`;
    case "interrupt":
      return `interrupt -> ${short(record.next)}`;
    case "part":
      return "the first writes of what follows";
    case "end": {
      const { ending, status, code, pc, blocks, instructions } = record;
      const cause = pc ? `${code} at ${short(pc)}` : `status ${status}`;
      return `${ending}: ${cause}, after ${blocks} blocks and ${instructions} instructions`;
    }
  }
}

function writeText(write: TraceWrite): string {
  switch (write.to) {
    case "register":
    case "system":
    case "output":
    case "mask":
      return `${write.name} = ${short(write.value)}`;
    case "queue":
      return `->${write.name} ${short(write.value)}`;
    case "vector":
      return `->${write.name} ${write.lanes.map(short).join(" ")}`;
    case "memory":
    case "device": {
      const { to, address, bytes, group, lane } = write;
      return `${to} ${short(address)}: ${spaced(bytes)}${byWhom(group, lane)}`;
    }
    case "local":
      return `${write.name}+${write.offset}: ${spaced(write.bytes)}${byWhom(undefined, write.lane)}`;
    case "tile": {
      const { name, holds, bytes } = write;
      const matrix = holds
        ? `, ${holds.valid.join("x")} ${holds.type} in ${holds.layout}`
        : "";
      const more = bytes.length > 2 * shownBytes ? " ..." : "";
      return `->${name} tile of ${sizeText(bytes.length / 2)}${matrix}: ${spaced(bytes.slice(0, 2 * shownBytes))}${more}`;
    }
    case "release":
      return `release ${write.name}`;
  }
}

function spaced(bytes: string): string {
  return bytes.replace(/..(?=.)/g, "$& ");
}

function byWhom(group: number | undefined, lane: number | undefined): string {
  const parts = [
    ...(group === undefined ? [] : [`group ${group}`]),
    ...(lane === undefined ? [] : [`lane ${lane}`]),
  ];
  return parts.length > 0 ? ` (${parts.join(", ")})` : "";
}
