import { expect } from "vitest";
import { link } from "../src/index.ts";

/** `flags` as in a `.section` directive. `content` is the bytes, or a number of zeros. */
export function section(name, flags, content, fields = {}) {
  const isEmpty = fields.type === "nobits";
  const bytes = new Uint8Array(isEmpty ? 0 : content);
  return {
    name,
    type: "progbits",
    flags: {
      alloc: flags.includes("a"),
      write: flags.includes("w"),
      execute: flags.includes("x"),
      tls: flags.includes("T"),
      merge: flags.includes("M"),
      strings: flags.includes("S"),
      retain: flags.includes("R"),
    },
    address: 0,
    alignment: 1,
    size: isEmpty ? content : bytes.length,
    bytes,
    relocations: [],
    ...fields,
  };
}

export const text = (content, fields) =>
  section(".text", "ax", content, fields);
export const data = (content, fields) =>
  section(".data", "aw", content, fields);
export const bss = (size, fields) =>
  section(".bss", "aw", size, { type: "nobits", ...fields });

export function global(name, home = "undefined", value = 0, fields = {}) {
  return {
    name,
    binding: "global",
    type: "none",
    visibility: "default",
    section: home,
    value: BigInt(value),
    size: 0,
    ...fields,
  };
}

export const local = (name, home, value, fields) =>
  global(name, home, value, { binding: "local", ...fields });
export const weak = (name, home, value) =>
  global(name, home, value, { binding: "weak" });
export const common = (name, size, alignment) =>
  global(name, "common", alignment, { size });

export function relocate(owner, offset, type, symbol, addend = 0) {
  owner.relocations.push({ offset, type, symbol, addend: BigInt(addend) });
  return owner;
}

/** An input with these sections, and these symbols and all that its relocations name. */
export function input(name, sections, symbols = [], dialect = "manual") {
  const named = sections.flatMap(({ relocations }) =>
    relocations.flatMap(({ symbol }) => symbol ?? []),
  );
  return {
    name,
    object: {
      kind: "object",
      dialect,
      sections,
      symbols: [...new Set([...symbols, ...named])],
    },
  };
}

/** An input that defines the entry point, and nothing else. */
export function start() {
  const code = text(2);
  return input("start.o", [code], [global("_start", code)]);
}

/** Links inputs that must give no diagnostics, and need no entry point. */
export function linked(inputs, options = {}) {
  const result = link(inputs, { partial: true, ...options });
  expect(result.diagnostics).toEqual([]);

  const { executable, placements } = result;
  const symbol = (wanted) =>
    executable.symbols.find(({ name }) => name === wanted);
  return {
    ...result,
    symbol,
    value: (name) => Number(symbol(name).value),
    addressOf: (wanted) =>
      placements.find(({ section }) => section === wanted).address,
    /** A little-endian integer from the image. */
    read(address, size) {
      const segment = executable.segments.findLast(
        (segment) => segment.address <= address,
      );
      const at = address - segment.address;
      expect(at + size).toBeLessThanOrEqual(segment.bytes.length);
      return segment.bytes
        .slice(at, at + size)
        .reduceRight((sum, byte) => (sum << 8n) | BigInt(byte), 0n);
    },
  };
}

/** The one error that stops a link. */
export function failure(inputs, options = {}) {
  const { executable, diagnostics } = link(inputs, options);
  expect(executable).toBeUndefined();
  expect(diagnostics).toHaveLength(1);
  return diagnostics[0];
}

export const locations = ({ labels }) => labels.map(({ location }) => location);
