import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { SourceFile } from "@linx/diagnostics";
import { readElf, writeElf } from "@linx/elf";
import { afterAll, describe, expect, test } from "vitest";
import { link } from "../src/index.ts";
import {
  bss,
  common,
  data,
  failure,
  global,
  input,
  linked,
  relocate,
  section,
  start,
  text,
} from "./objects.ts";

const by = (...texts) => ({
  scripts: texts.map((each) => new SourceFile("a.ld", each)),
});
const layoutOf = ({ executable }) =>
  executable.sections.map(
    ({ name, address }) => `${name} ${address.toString(16)}`,
  );

const folder = mkdtempSync(join(tmpdir(), "linx-script-"));
afterAll(() => rmSync(folder, { recursive: true }));

/** What a tool prints. It must succeed. */
function host(line, input) {
  const [tool, ...words] = line.split(" ");
  const { status, stdout, stderr } = spawnSync(tool, words, {
    cwd: folder,
    encoding: "utf8",
    input,
  });
  expect(status, stderr).toBe(0);
  return stdout + stderr;
}

const hasGnu = ["as", "ld", "nm", "readelf"].every((tool) =>
  /GNU/.test(spawnSync(tool, ["--version"]).stdout),
);

describe("GNU ld gives every symbol the same value", () => {
  /** By file: each section's name, flags, size and alignment. It has a label such as `a_data_1`. */
  const files = {
    a: [
      [".rodata.z", "a", 5, 1],
      [".data.1", "aw", 3, 4],
      [".data.k.20", "aw", 8, 8],
      [".bss.1", "aw", 9, 16],
    ],
    b: [
      [".rodata.y", "a", 7, 8],
      [".data.2", "aw", 6, 2],
      [".data.k.3", "aw", 8, 8],
      [".bss.2", "aw", 2, 1],
    ],
  };
  const labelOf = (file, name) => file + name.replaceAll(".", "_");
  const typeOf = (name) => (name.startsWith(".bss") ? "nobits" : "progbits");

  const ours = Object.entries(files).map(([file, rows]) => {
    const homes = rows.map(([name, flags, size, alignment]) =>
      section(name, flags, size, { alignment, type: typeOf(name) }),
    );
    return input(
      `${file}.o`,
      homes,
      homes.map((home) => global(labelOf(file, home.name), home)),
    );
  });

  function valuesByGnu(script) {
    for (const [file, rows] of Object.entries(files)) {
      const lines = rows.map(
        ([name, flags, size, alignment]) =>
          `.section ${name},"${flags}",%${typeOf(name)}; .balign ${alignment}
           .globl ${labelOf(file, name)}; ${labelOf(file, name)}: .skip ${size}\n`,
      );
      host(`as -o ${file}.o`, lines.join(""));
    }
    writeFileSync(join(folder, "a.ld"), script);
    host("ld -T a.ld a.o b.o -o program");

    const rows = [...host("nm program").matchAll(/^(\w+) \w (.+)$/gm)];
    return Object.fromEntries(
      rows.map(([, value, name]) => [name, BigInt(`0x${value}`)]),
    );
  }

  const rest = ".r : { *(.rodata*) } .d : { *(.data*) } .b : { *(.bss*) }";
  test.for(
    Object.entries({
      "in order of files": `SECTIONS { . = 0x1001; ${rest} last = .; }`,
      "with the first match winning": `SECTIONS {
        .d 0x2000 : { b*(.data.?) *(.data.k.* .data.[0-9]) }
        .r : ALIGN(64) { *(SORT(.rodata.*)) } .b (NOLOAD) : { *b.o(.bss*) *(.bss.[!2]) } }`,
      "by priority": `SECTIONS { .k 0x100 : { *(SORT_BY_INIT_PRIORITY(.data.k.*)) } ${rest} }`,
      "with the location counter moved": `SECTIONS { . = 0x1000;
        .s : { low = .; . += 0x21; . = ALIGN(16); mid = .; . = 0x80; offset = 4; }
        .none : { *(.none) } . = ALIGN(. + 1, 0x100); ${rest} }`,
      "in regions": `top = ORIGIN(RAM) + LENGTH(RAM);
        MEMORY { ROM (r) : ORIGIN = 0x100, LENGTH = 1K  RAM (w!x) : org = 1M, len = 64K }
        SECTIONS { .d : { *(.data*) } .r : { *(.rodata*) } after = .; . = ALIGN(256);
          .b : { *(.bss*) } > RAM .s : { . += 8; stop = .; } > ROM }`,
      "with values that come later": `early = late + 1; SECTIONS { . = base; size = SIZEOF(.d);
        where = ADDR(.b); gap = b_bss_2 - a_rodata_z; ${rest} late = .; } base = 0x3000;`,
      "with PROVIDE": `PROVIDE(unused = 1); PROVIDE(a_data_1 = 2); PROVIDE(used = 3);
        x = used; alias = b_data_2; SECTIONS { ${rest} }`,
      "in arithmetic": `a = 1 + 2 * 3 << 1 | 1; b = 7 & 3 == 3; c = -7 / 2; d = -7 % 4; e = ~0 >> 60;
        f = -1 < 1; g = 0 ? 1 : 2 ? 3 : 4; h = 010 + 2K + !5; k = 10 - 3 - 2; m = 1 || 0 && 0;
        n = 5; n *= 3; n -= 1; n <<= 2; n |= 1; SECTIONS { ${rest} }`,
    }),
  )("%s", ([, script], { skip }) => {
    skip(!hasGnu, "GNU binutils are not installed");

    const { executable } = linked(ours, by(script));
    const values = executable.symbols.map(({ name, value }) => [name, value]);
    expect(Object.fromEntries(values)).toEqual(valuesByGnu(script));

    const bytes = writeElf(executable);
    writeFileSync(join(folder, "ours"), bytes);
    expect(host("readelf -a -W ours")).not.toMatch(/warning|error/i);
    expect(readElf(bytes).file.segments).toEqual(executable.segments);
  });
});

describe("orphans", () => {
  const sections = () => [
    bss(4),
    section(".mine", "aw", 4),
    section(".rodata.a", "a", 4),
    section(".text.late", "ax", 2),
    data(4),
    text(2),
  ];

  test("join their namesake, or follow the last section of their sort", () => {
    const script = `SECTIONS { .text 0x100 : { *(.text) } .data 0x2000 : { *(.data) }
      .stack : { . += 16; } }`;
    expect(layoutOf(linked([input("a.o", sections())], by(script)))).toEqual([
      ".text 100",
      ".rodata 108",
      ".data 2000",
      ".mine 2004",
      ".bss 2008",
      ".stack 200c",
    ]);
  });

  test("go to a region that accepts them", () => {
    const script = `MEMORY { ROM (rx) : o = 0, l = 1K RAM (w) : o = 0x8000, l = 1K }
      SECTIONS { .text : { *(.text*) } > ROM }`;
    expect(layoutOf(linked([input("a.o", sections())], by(script)))).toEqual([
      ".text 0",
      ".rodata 8",
      ".data 8000",
      ".mine 8004",
      ".bss 8008",
    ]);
  });
});

test("sections share a segment where they share a page, and a gap costs nothing", () => {
  const script = `SECTIONS { .text : { *(.text) } .data : { *(.data) } .bss 0x80000000 : { *(.bss COMMON) } }`;
  const { executable } = linked(
    [input("a.o", [text(2), data(4), bss(8)], [common("c", 8, 8)])],
    by(script),
  );
  expect(executable.segments).toMatchObject([
    { address: 0, size: 8, write: true, execute: true },
    { address: 0x8000_0000, size: 16, bytes: { length: 0 }, execute: false },
  ]);
});

test("SIZEOF_HEADERS is the room that the file's headers take", () => {
  const script = `SECTIONS { . = SEGMENT_START("text-segment", 0x10000) + SIZEOF_HEADERS; }`;
  // The file header, a program header each for the code and the note, and the note.
  expect(linked([start()], by(script)).executable.entry).toBe(
    0x10000 + 64 + 2 * 56 + 32,
  );
});

test("constants among code are marked as data", () => {
  const { executable } = linked(
    [
      input("a.o", [
        text(2),
        section(".rodata", "a", 3),
        section(".late", "ax", 2),
      ]),
    ],
    by("SECTIONS { .text : { *(.text .rodata .late) } }"),
  );
  expect(executable.symbols.map(({ name, value }) => [name, value])).toEqual([
    ["$d", 4n],
    ["$x", 8n],
  ]);
});

test("ENTRY yields to the option, and may name an alias", () => {
  const code = text(8);
  const inputs = [
    input("a.o", [code], [global("a", code, 2), global("b", code, 4)]),
  ];
  const options = by("ENTRY(go)", "go = a;");
  expect(linked(inputs, options).executable.entry).toBe(0x4000_1002);
  expect(linked(inputs, { ...options, entry: "b" }).executable.entry).toBe(
    0x4000_1004,
  );
});

test("the entry point may be an address in code", () => {
  const script = "SECTIONS { .text 0x100 : { _start = . + 2; *(.text) } }";
  const options = { ...by(script), partial: false };
  expect(linked([input("a.o", [text(4)])], options).executable.entry).toBe(
    0x102,
  );
});

test("an assignment overrules a file, and PROVIDE serves a reference", () => {
  const words = data(16);
  relocate(words, 0, 5, global("x", words));
  relocate(words, 8, 5, global("y"));
  const { read, addressOf } = linked(
    [input("a.o", [words])],
    by("x = 5; PROVIDE(y = 6);"),
  );
  expect(read(addressOf(words), 16)).toBe((6n << 64n) | 5n);
});

test("KEEP and the script's own symbols are roots", () => {
  const [kept, named, lost] = [".a", ".b", ".c"].map((name) =>
    section(name, "a", 1),
  );
  const result = linked(
    [input("a.o", [kept, named, lost], [global("b", named)])],
    {
      ...by("x = b; SECTIONS { .all : { KEEP(*(.a)) *(.b .c) } }"),
      gcSections: true,
    },
  );
  expect(result.placements.map(({ section }) => section)).toEqual([
    kept,
    named,
  ]);
});

test("a reference to what is discarded is an error", () => {
  const gone = section(".gone", "a", 1);
  const inputs = [
    start(),
    input("a.o", [gone, relocate(data(8), 0, 5, global("x", gone))]),
  ];
  expect(
    failure(inputs, by("SECTIONS { /DISCARD/ : { *(.gone) } }")).message,
  ).toMatch(/`x` .* `\.gone` of a\.o, which the script discards/);
});

test("constructors outside the script's bounds are refused", () => {
  const arrays = [".init_array", ".init_array.5"].map((name) =>
    section(name, "aw", 8),
  );
  const { diagnostics } = link(
    [start(), input("a.o", arrays)],
    by(
      "SECTIONS { .i : { __init_array_start = .; *(.init_array) __init_array_end = .; } }",
    ),
  );
  expect(diagnostics).toMatchObject([
    {
      severity: "error",
      message: expect.stringMatching(/`\.init_array\.5` .* never called/),
    },
  ]);
});

test.each([
  [
    "MEMORY { R : o = 0, l = 3 } SECTIONS { .data : { *(.data) } > R }",
    "script",
    /`\.data` ends 5 bytes beyond region `R`/,
  ],
  [
    "MEMORY { R : o = 16, l = 9 } SECTIONS { .data 8 : { *(.data) } > R }",
    "script",
    /below region `R`/,
  ],
  [
    "MEMORY { R (x) : o = 0, l = 99 } SECTIONS { .data : { *(.data) } }",
    "script",
    /no memory region accepts `\.data`/,
  ],
  [
    "MEMORY { R : o = 0, l = 99 R : o = 1, l = 1 }",
    "script",
    /already a region `R`/,
  ],
  ["SECTIONS { .data : { *(.data) } > R }", "script", /no memory region `R`/],
  [
    "SECTIONS { .text 0 : { *(.text) } .data 2 : { *(.data) } }",
    "script",
    /`\.data` \(0x2 to 0xa\) overlaps `\.text`/,
  ],
  ["SECTIONS { .data : { *(.data) . = 4; } }", "script", /cannot move back/],
  ["SECTIONS { .text 1 : { *(.text) } }", "script", /odd address/],
  ["SECTIONS { .data : ALIGN(3) { *(.data) } }", "script", /power of two/],
  [
    "SECTIONS { .all : { *(.text .data) } }",
    "script",
    /both writable and executable/,
  ],
  ["SECTIONS { .data (NOLOAD) : { *(.data) } }", "script", /lose its contents/],
  [
    "SECTIONS { .data : { other.o(.data) } }",
    "script",
    /`other\.o` is neither/,
  ],
  [". = 8;", "script", /only within `SECTIONS`/],
  ["x = 1 / 0;", "script", /division by zero/],
  ["x = 1 << 63 << 1;", "script", /more than 64 bits/],
  ["x = 1 << 0x7fffffff;", "script", /0 to 63/],
  ["x = SIZEOF(.none);", "script", /no output section `\.none`/],
  ["x = y;", "undefined-symbol", /`y`, which has no value/],
  ["x = x + 1;", "undefined-symbol", /`x`, which has no value/],
  ["SECTIONS { . = 0xffffffff80000000; }", "limit", /2\^53/],
  ["SECTIONS { .data : { *(.data) . += 1 << 40; } }", "limit", /1 GiB/],
  [
    "SECTIONS { .data : { *(.data) . += 512M; } }",
    "limit",
    /padding .* 256 MiB/,
  ],
])("`%s` is an error at its place", (script, code, cause) => {
  const problem = failure(
    [start(), input("a.o", [data([1, 2, 3, 4, 5, 6, 7, 8])])],
    by(script),
  );
  expect([problem.code, problem.labels[0].location.file]).toEqual([
    code,
    "a.ld",
  ]);
  expect(problem.message).toMatch(cause);
});

test.each([
  ["2000 section patterns", `SECTIONS { .a : { *(${".a* ".repeat(2001)}) } }`],
  ["256 memory regions", `MEMORY { ${"R : o = 0, l = 1 ".repeat(257)} }`],
])("a script may have at most %s", (limit, script) => {
  expect(failure([start()], by(script)).message).toContain(limit);
});

test("a script that never settles is refused", () => {
  const script = "SECTIONS { . = last + 2; .text : { *(.text) } last = .; }";
  expect(failure([start()], by(script)).message).toContain("not settled");
});

test("a pattern of many stars is matched at once", () => {
  const name = `.${"a".repeat(200)}`;
  const script = `SECTIONS { .b : { *(${"*a".repeat(50)}b) } }`;
  expect(
    layoutOf(linked([input("a.o", [section(name, "a", 1)])], by(script))),
  ).toEqual([`${name} 0`]);
});
