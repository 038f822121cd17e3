import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readElf, writeElf } from "@linx/elf";
import { caseCount } from "@linx/test-support/sizes";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  bss,
  common,
  data,
  failure,
  global,
  input,
  linked,
  local,
  relocate,
  section,
  start,
  text,
  weak,
} from "./objects.ts";

/** One section of every sort, in an order that the linker must change. */
function everything(symbols = []) {
  const code = relocate(text(4), 0, 192, global("pool"));
  const sections = [
    section(".scratch", "aw", 8, { type: "nobits" }),
    bss(16),
    section(".mine", "aw", 8),
    section(".data.x", "aw", 8),
    section(".fini_array", "aw", 8, { type: "fini_array" }),
    section(".init_array", "aw", 16, { type: "init_array" }),
    section(".preinit_array", "aw", 8, { type: "preinit_array" }),
    section(".data.rel.ro.local", "aw", 8),
    section(".boot", "ax", 2),
    section(".text.body.saxpy", "ax", 8),
    code,
    section(".text.bodyguard", "ax", 2),
    section(".table", "a", 8),
    section(".rodata.str1.1", "a", 8),
    section(".comment", "", 8),
  ];
  return input("a.o", sections, [
    common("pool", 8, 8),
    global("_start", code),
    ...symbols,
  ]);
}

test("sections are gathered by name, then by flags, into three segments", () => {
  const { sections, segments } = linked([everything()]).executable;
  expect(
    segments.map(({ address, write, execute }) => [address, write, execute]),
  ).toEqual([
    [0x4000_0000, false, false],
    [0x4000_1000, false, true],
    [0x4000_2000, true, false],
  ]);
  expect(
    sections.map(
      ({ name, size, address }) => `${(address >> 12) & 3} ${name} ${size}`,
    ),
  ).toEqual([
    "0 .rodata 8",
    "0 .table 8",
    "1 .text 10",
    "1 .text.body 10",
    "1 .boot 4",
    "2 .data.rel.ro 8",
    "2 .preinit_array 8",
    "2 .init_array 16",
    "2 .fini_array 8",
    "2 .got 8",
    "2 .data 8",
    "2 .mine 8",
    "2 .bss 24",
    "2 .scratch 8",
  ]);
  expect([segments[2].bytes.length, segments[2].size]).toEqual([64, 96]);
});

test("flags overrule a standard name", () => {
  const odd = [section(".text.table", "aw", [1]), section(".bss", "aw", [2])];
  const { executable } = linked([input("a.o", odd)]);
  expect(executable.segments[1]).toMatchObject({
    write: true,
    bytes: Uint8Array.of(1, 2),
  });
});

test("constructors are ordered by priority, and the unnumbered come last", () => {
  const names = [".init_array", ".init_array.1000", ".init_array.00200"];
  const { placements } = linked([
    input(
      "a.o",
      names.map((name) => section(name, "aw", 8)),
    ),
  ]);
  expect(placements.map(({ section }) => section.name)).toEqual(
    names.toReversed(),
  );
});

describe("provided symbols", () => {
  test("mark the layout", () => {
    const expected = {
      __ehdr_start: 0x4000_0000,
      _etext: 0x4000_1018,
      __preinit_array_start: 0x4000_2008,
      __preinit_array_end: 0x4000_2010,
      __init_array_start: 0x4000_2010,
      __init_array_end: 0x4000_2020,
      __fini_array_start: 0x4000_2020,
      __fini_array_end: 0x4000_2028,
      _GLOBAL_OFFSET_TABLE_: 0x4000_2028,
      _edata: 0x4000_2040,
      __bss_start: 0x4000_2040,
      _end: 0x4000_2060,
      end: 0x4000_2060,
    };
    const names = Object.keys(expected);
    const { value } = linked([everything(names.map((name) => global(name)))]);
    expect(
      Object.fromEntries(names.map((name) => [name, value(name)])),
    ).toEqual(expected);
  });

  test("appear only where referenced and undefined, and bound an absent array", () => {
    const references = [
      global("end"),
      weak("__init_array_start"),
      weak("__init_array_end"),
    ];
    const { symbol, value } = linked([
      input("a.o", [], references),
      input("b.o", [], [global("end", "absolute", 5)]),
    ]);
    expect(value("end")).toBe(5);
    expect(symbol("_end")).toBeUndefined();
    expect(value("__init_array_start")).toBeGreaterThan(0x4000_0000);
    expect(value("__init_array_end")).toBe(value("__init_array_start"));
  });
});

const anySection = fc
  .record({
    name: fc.constantFrom(
      ".text",
      ".text.body",
      ".rodata",
      ".data",
      ".bss",
      ".init_array",
      ".other",
    ),
    flags: fc.constantFrom("a", "ax", "aw"),
    bytes: fc.oneof(
      fc.constant(new Uint8Array()),
      fc.uint8Array({ min: 1, maxLength: 9 }),
    ),
    type: fc.constantFrom("progbits", "progbits", "nobits"),
    alignment: fc.constantFrom(1, 1, 2, 8, 64, 8192),
  })
  .filter(
    ({ name, flags, bytes }) =>
      name !== ".init_array" || (flags !== "ax" && bytes.length % 8 === 0),
  )
  .map(({ name, flags, bytes, ...fields }) =>
    section(
      name,
      flags,
      fields.type === "nobits" ? bytes.length : bytes,
      fields,
    ),
  );

const anyInputs = fc
  .array(fc.array(anySection, { maxLength: 4 }), { minLength: 1, maxLength: 3 })
  .map((files) =>
    files.map((sections, index) =>
      input(
        `${index}.o`,
        sections,
        sections.map((home) => local("label", home)),
      ),
    ),
  );

test("every section arrives whole, aligned and apart, and zeros follow code", () => {
  fc.assert(
    fc.property(anyInputs, (inputs) => {
      const { placements, executable, read } = linked(inputs);
      expect(placements).toHaveLength(
        inputs.flatMap(({ object }) => object.sections).length,
      );

      let end = 0x4000_0000;
      for (const { section, address } of placements) {
        expect(address).toBeGreaterThanOrEqual(end);
        expect(address % section.alignment).toBe(0);
        for (const [index, byte] of section.bytes.entries())
          expect(read(address + index, 1)).toBe(BigInt(byte));
        end = address + section.size;
        if (!section.flags.execute) continue;

        const guard = 2 + (section.size % 2);
        const home = executable.sections.findLast(
          (output) => output.address <= address,
        );
        expect(address % 2).toBe(0);
        expect(read(end, guard)).toBe(0n);
        end += guard;
        expect(end).toBeLessThanOrEqual(home.address + home.size);
      }
    }),
    { seed: 233, numRuns: caseCount(30, 200) },
  );
});

test("a program has the same memory image before and after it is saved", () => {
  const comparable = (file) =>
    JSON.stringify(file, (_, value) => {
      if (value instanceof Uint8Array)
        return Buffer.from(value).toString("hex");
      return typeof value === "bigint" ? `${value}` : value;
    });

  fc.assert(
    fc.property(anyInputs, (inputs) => {
      const { executable, read } = linked(inputs);
      const { file } = readElf(writeElf(executable));
      expect(JSON.parse(comparable(file))).toEqual(
        JSON.parse(comparable(executable)),
      );
      expect(read(0x4000_0000, 4)).toBe(0x464c457fn);
      expect(read(executable.programHeaders.address, 4)).toBe(1n);
    }),
    { seed: 233, numRuns: caseCount(20, 100) },
  );
});

test("linking twice gives the same file", () => {
  const [first, second] = [1, 2].map(() =>
    writeElf(linked([everything()]).executable),
  );
  expect(Buffer.compare(first, second)).toBe(0);
});

test("GNU readelf reads the result without complaint", ({ skip }) => {
  skip(
    !/GNU/.test(spawnSync("readelf", ["--version"]).stdout),
    "GNU readelf is not installed",
  );

  const folder = mkdtempSync(join(tmpdir(), "linx-linker-"));
  const path = join(folder, "program");
  const programs = [
    [everything()],
    [start()],
    ...fc.sample(anyInputs, { seed: 233, numRuns: caseCount(5, 20) }),
  ];
  const runs = programs.map((inputs) => {
    writeFileSync(path, writeElf(linked(inputs).executable));
    const { status, stderr } = spawnSync("readelf", ["-a", "-W", path], {
      encoding: "utf8",
    });
    return { status, stderr };
  });
  rmSync(folder, { recursive: true });

  expect(runs).toEqual(programs.map(() => ({ status: 0, stderr: "" })));
});

describe("the image", () => {
  const room = 2 ** 30 - 2 * 4096;

  test("may fill 1 GiB, and zeros cost nothing in the file", () => {
    const { executable } = linked([start(), input("a.o", [bss(room)])]);
    expect(executable.segments[2].size).toBe(room);
    expect(writeElf(executable).length).toBeLessThan(3 * 4096);
  });

  test.each([
    ["one byte more", [bss(room + 1)], []],
    ["a vast section", [bss(2 ** 52)], []],
    ["a vast alignment", [data(1, { alignment: 2 ** 40 })], []],
    ["a vast common symbol", [], [common("x", 2 ** 50, 8)]],
  ])("may not have %s", (_, sections, symbols) => {
    const { code, message, labels } = failure([
      start(),
      input("a.o", sections, symbols),
    ]);
    expect([code, labels[0].location.file]).toEqual(["limit", "a.o"]);
    expect(message).toContain("1 GiB");
  });
});

test.each([
  [".tdata", "awT", "thread-local"],
  [".patch", "awx", "both writable and executable"],
])("section %s is refused", (name, flags, reason) => {
  const { code, message } = failure([
    start(),
    input("a.o", [section(name, flags, 8)]),
  ]);
  expect(code).toBe("unsupported");
  expect(message).toContain(`\`${name}\` is ${reason}`);
});
