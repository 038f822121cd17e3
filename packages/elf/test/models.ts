import fc from "fast-check";
import { encodeHeaders, headerRoom } from "../src/index.ts";

export function section(name, fields = {}) {
  const bytes = fields.bytes ?? new Uint8Array();
  return {
    name,
    type: "progbits",
    flags: { alloc: true, write: false, execute: false },
    address: 0,
    alignment: 1,
    size: bytes.length,
    bytes,
    relocations: [],
    ...fields,
  };
}

export function symbol(name, home, fields = {}) {
  return {
    name,
    binding: "global",
    type: "none",
    visibility: "default",
    section: home,
    value: 0n,
    size: 0,
    ...fields,
  };
}

const code = { alloc: true, write: false, execute: true };
const data = { alloc: true, write: true, execute: false };

export function sampleObject() {
  const text = section(".text", {
    flags: code,
    alignment: 4,
    bytes: new Uint8Array(12).fill(7),
  });
  const inline = section(".text.twice", {
    flags: code,
    group: "twice",
    bytes: new Uint8Array(6),
  });
  const strings = section(".rodata.str1.1", {
    flags: {
      alloc: true,
      write: false,
      execute: false,
      merge: true,
      strings: true,
    },
    entrySize: 1,
    bytes: Uint8Array.of(104, 105, 0),
  });
  const bss = section(".bss", {
    type: "nobits",
    flags: data,
    alignment: 64,
    size: 1 << 20,
  });

  const base = symbol(strings.name, strings, {
    binding: "local",
    type: "section",
  });
  const puts = symbol("puts", "undefined");
  text.relocations.push(
    { offset: 0, type: 5, symbol: puts, addend: -2n },
    { offset: 8, type: 15, symbol: base, addend: 1n },
  );
  inline.relocations.push({ offset: 0, type: 5, symbol: puts, addend: 0n });

  return {
    kind: "object",
    dialect: "manual",
    sections: [text, inline, strings, bss],
    symbols: [
      symbol("größe.s", "absolute", { binding: "local", type: "file" }),
      base,
      symbol("main", text, { type: "function", value: 2n, size: 10 }),
      symbol("twice", inline, { binding: "weak", visibility: "hidden" }),
      symbol("pool", "common", { type: "object", value: 16n, size: 48 }),
      puts,
    ],
  };
}

export function sampleExecutable() {
  const room = headerRoom(0x4000_0000, 3, "manual");
  const head = new Uint8Array(room.size);
  const text = section(".text", {
    flags: code,
    address: 0x4000_1000,
    bytes: Uint8Array.of(1, 2, 3, 4),
  });
  const words = section(".data", {
    flags: data,
    address: 0x4000_2000,
    bytes: Uint8Array.of(5, 6),
  });
  const bss = section(".bss", {
    type: "nobits",
    flags: data,
    address: 0x4000_2010,
    size: 0x5000,
  });

  const executable = {
    kind: "executable",
    dialect: "manual",
    sections: [text, words, bss],
    symbols: [symbol("_start", text, { value: 0x4000_1002n })],
    entry: 0x4000_1002,
    programHeaders: room.programHeaders,
    segments: [
      {
        address: 0x4000_0000,
        size: room.size,
        bytes: head,
        write: false,
        execute: false,
      },
      {
        address: 0x4000_1000,
        size: 4,
        bytes: text.bytes,
        write: false,
        execute: true,
      },
      {
        address: 0x4000_2000,
        size: 0x5010,
        bytes: words.bytes,
        write: true,
        execute: false,
      },
    ],
  };
  head.set(encodeHeaders(executable));
  return executable;
}

const name = fc
  .string({ unit: "grapheme", minLength: 1, maxLength: 6 })
  .filter((text) => !text.includes("\0"));
const dialect = fc.constantFrom("manual", "llvm");
const flag = fc.constantFrom(true, undefined);

const sectionFields = fc.record({
  name,
  type: fc.constantFrom(
    "progbits",
    "nobits",
    "init_array",
    "fini_array",
    "preinit_array",
    "other",
  ),
  flags: fc.record({
    alloc: fc.boolean(),
    write: fc.boolean(),
    execute: fc.boolean(),
    merge: flag,
    strings: flag,
    tls: flag,
  }),
  alignment: fc.nat(40).map((power) => 2 ** power),
  bytes: fc.uint8Array({ maxLength: 40 }),
  entrySize: fc.constantFrom(undefined, 1, 8),
  signature: fc.option(fc.nat()),
  relocations: fc.array(
    fc.record({
      offset: fc.maxSafeNat(),
      type: fc.nat(255),
      symbol: fc.option(fc.nat()),
      addend: fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n),
    }),
    { maxLength: 4 },
  ),
});

const symbolFields = fc.record({
  name,
  binding: fc.constantFrom("local", "global", "weak"),
  type: fc.constantFrom("none", "object", "function", "tls"),
  visibility: fc.constantFrom("default", "internal", "hidden", "protected"),
  section: fc.oneof(
    fc.nat(),
    fc.constantFrom("undefined", "absolute", "common"),
  ),
  value: fc.bigInt(0n, 2n ** 64n - 1n),
  size: fc.maxSafeNat(),
});

const pick = (list, index) =>
  index === null ? undefined : list[index % list.length];

export const anyObject = fc
  .tuple(
    dialect,
    fc.array(sectionFields, { minLength: 1 }),
    fc.array(symbolFields, { minLength: 1 }),
  )
  .map(([dialect, drawnSections, drawnSymbols]) => {
    const sections = drawnSections.map(({ name, signature, ...fields }) =>
      section(name, {
        ...fields,
        flags: { ...fields.flags },
        ...(fields.type === "nobits" && {
          bytes: new Uint8Array(),
          size: 2 ** 40,
        }),
        ...(fields.type === "other" && { typeNumber: 0x7000_0003 }),
        group: pick(drawnSymbols, signature)?.name,
      }),
    );
    const symbols = drawnSymbols
      .map((fields) => ({
        ...fields,
        ...(typeof fields.section === "number" && {
          section: pick(sections, fields.section),
        }),
        ...(fields.section === "common" && {
          value: 1n << (fields.value % 20n),
        }),
      }))
      .sort((a, b) => (b.binding === "local") - (a.binding === "local"));
    for (const owner of sections) {
      owner.relocations = owner.relocations.map((fields) => ({
        ...fields,
        symbol: pick(symbols, fields.symbol),
      }));
    }
    return { kind: "object", dialect, sections, symbols };
  });

const segmentFields = fc.record({
  gap: fc.nat(2 ** 30),
  bytes: fc.uint8Array({ minLength: 1, maxLength: 40 }),
  zeros: fc.nat(10_000),
  write: fc.boolean(),
  execute: fc.boolean(),
});

export const anyExecutable = fc
  .tuple(
    dialect,
    fc.maxSafeNat(),
    fc.array(segmentFields, { minLength: 1, maxLength: 5 }),
  )
  .map(([dialect, entry, drawn]) => {
    let end = 0;
    const segments = drawn.map(({ gap, zeros, ...fields }) => {
      const address = end + gap;
      end = address + fields.bytes.length + zeros;
      return { ...fields, address, size: end - address };
    });
    const sections = segments.map(({ address, bytes, write, execute }, index) =>
      section(`.part${index}`, {
        address,
        bytes,
        flags: { alloc: true, write, execute },
      }),
    );
    const symbols = sections.map((home) =>
      symbol(`in${home.name}`, home, { value: BigInt(home.address) }),
    );
    return { kind: "executable", dialect, entry, segments, sections, symbols };
  });

/** Turns the relocation tables of a file that was read into arrays, as in a model. */
export function listed(file) {
  for (const each of file.sections) each.relocations = [...each.relocations];
  return file;
}
