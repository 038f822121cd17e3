import { SourceFile } from "@linx/diagnostics";
import { readElf, writeElf } from "@linx/elf";
import { describe, expect, test } from "vitest";
import { link } from "../src/index.ts";
import { gnuTools } from "./gnu.ts";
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

const { forHost, host, lacksGnu, linkByGnu, save } = gnuTools();

const by = (...texts) => ({
  scripts: texts.map((each) => new SourceFile("a.ld", each)),
});
const layoutOf = ({ executable }) =>
  executable.sections.map(
    ({ name, address }) => `${name} ${address.toString(16)}`,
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

  const valuesOf = ({ symbols }) =>
    Object.fromEntries(symbols.map(({ name, value }) => [name, value]));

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
      "with a name that is provided twice": `PROVIDE(size = 1); PROVIDE(size = 2); x = size;
        SECTIONS { PROVIDE(mark = .); ${rest} PROVIDE(mark = .); y = mark; }`,
      "in arithmetic": `a = 1 + 2 * 3 << 1 | 1; b = 7 & 3 == 3; c = -7 / 2; d = -7 % 4; e = ~0 >> 60;
        f = -1 < 1; g = 0 ? 1 : 2 ? 3 : 4; h = 010 + 2K + !5; k = 10 - 3 - 2; m = 1 || 0 && 0;
        n = 5; n *= 3; n -= 1; n <<= 2; n |= 1; SECTIONS { ${rest} }`,
    }),
  )("%s", ([, script], { skip }) => {
    skip(...lacksGnu);
    for (const each of ours) save(each.name, forHost(each));
    save("a.ld", script);

    const { executable } = linked(ours, by(script));
    const theirs = linkByGnu("-T a.ld a.o b.o").file;
    expect(valuesOf(executable)).toEqual(valuesOf(theirs));

    const bytes = writeElf(executable);
    save("ours", bytes);
    const { stdout, stderr } = host("readelf -a -W ours");
    expect(stdout + stderr).not.toMatch(/warning|error/i);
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

  test("keep their names, and follow the section of their sort", () => {
    const script = `SECTIONS { .text 0x100 : { *(.text) } .data 0x2000 : { *(.data) }
      .stack : { . += 16; } }`;
    expect(layoutOf(linked([input("a.o", sections())], by(script)))).toEqual([
      ".text 100",
      ".text.late 104",
      ".rodata.a 108",
      ".data 2000",
      ".mine 2004",
      ".bss 2008",
      ".stack 200c",
    ]);
  });

  test("keep zeros last, where the script selects nothing", () => {
    const script = "SECTIONS { .text 0x100 : { } .data 0x2000 : { } }";
    expect(layoutOf(linked([input("a.o", sections())], by(script)))).toEqual([
      ".text 100",
      ".rodata 108",
      ".data 2000",
      ".mine 2004",
      ".bss 2008",
    ]);
  });

  test("go to a region that accepts them", () => {
    const script = `MEMORY { ROM (rx) : o = 0, l = 1K RAM (w) : o = 0x8000, l = 1K }
      SECTIONS { .text : { *(.text*) } > ROM }`;
    expect(layoutOf(linked([input("a.o", sections())], by(script)))).toEqual([
      ".text 0",
      ".rodata.a 8",
      ".mine 8000",
      ".data 8004",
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

test("an orphan goes after the assignments that follow its neighbour", () => {
  const script = `SECTIONS { first = .; list : { *(list) } last = .; . = 0x100; .other : { . += 1; } }`;
  const result = linked(
    [input("a.o", [section("list", "aw", 24), data(40)])],
    by(script),
  );
  expect(result.value("last") - result.value("first")).toBe(24);
  expect(layoutOf(result)).toEqual(["list 0", ".data 18", ".other 100"]);
});

test("within a section, arithmetic on `.` is on the offset", () => {
  const script = `SECTIONS { .data 0x7010 : { . += 5; offset = . & 0xf; whole = ABSOLUTE(.) & 0xff; } }`;
  const { value } = linked([start()], by(script));
  expect([value("offset"), value("whole")]).toEqual([0x7015, 0x15]);
});

test("a sorted section goes before the first that is greater, sorted or not", () => {
  const homes = [".t.b", ".x", ".t.a", ".c", ".t.c"].map((name) =>
    section(name, "a", 1),
  );
  const { placements } = linked(
    [input("a.o", homes)],
    by("SECTIONS { .all : { *(.c .x SORT(.t.*)) } }"),
  );
  expect(placements.map(({ section }) => section.name).join(" ")).toBe(
    ".t.a .t.b .t.c .x .c",
  );
});

test("files are sorted, and members are named by their archives", () => {
  const member = (archive, name) => ({
    ...input(`${archive}(${name})`, [data(1)]),
    origin: { archive, member: name },
  });
  const inputs = [
    input("z.o", [data(1)]),
    member("l.a", "m.o"),
    input("b.o", [data(1)]),
    member("k.a", "m.o"),
  ];
  const { placements } = linked(
    inputs,
    by("SECTIONS { .data : { k.a:m.o(.data) *.a:(.data) SORT(*)(.data) } }"),
  );
  expect(placements.map(({ input }) => input.name)).toEqual([
    "k.a(m.o)",
    "l.a(m.o)",
    "b.o",
    "z.o",
  ]);
});

test.each([
  ["a", ".table 100"],
  ["aw", ".table 200"],
])(
  "ONLY_IF_RO and ONLY_IF_RW choose by the flags, here `%s`",
  (flags, place) => {
    const script = `SECTIONS { .table 0x100 : ONLY_IF_RO { *(.t*) } .table 0x200 : ONLY_IF_RW { *(.t*) } }`;
    const inputs = [
      input("a.o", [section(".t1", "a", 1), section(".t2", flags, 1)]),
    ];
    expect(layoutOf(linked(inputs, by(script)))).toEqual([place]);
  },
);

test("DEFINED gives a default, and takes no member from a library", () => {
  const member = input("m.o", [], [global("c", "absolute", 9)]);
  const { value } = linked([input("a.o", [], [global("a", "absolute", 7)])], {
    ...by(
      "a = DEFINED(a) ? a : 1; b = DEFINED(b) ? b : 2; d = DEFINED(c) ? c : 3;",
    ),
    library: [{ defines: ["c"], load: () => member }],
  });
  expect(["a", "b", "d"].map(value)).toEqual([7, 2, 3]);
});

test("PROVIDE_HIDDEN hides its symbol", () => {
  const inputs = [input("a.o", [], [global("x")])];
  expect(
    linked(inputs, by("PROVIDE_HIDDEN(x = 4);")).symbol("x"),
  ).toMatchObject({ value: 4n, visibility: "hidden" });
});

test("PHDRS decides the segments and their permissions", () => {
  const script = `PHDRS { self PT_PHDR PHDRS; one PT_LOAD FILEHDR PHDRS FLAGS(7); two PT_LOAD; }
    SECTIONS { . = 0x10000 + SIZEOF_HEADERS; .text : { *(.text) } :one
      .rodata 0x18000 : { *(.rodata) } .data : { *(.data) } :two }`;
  const { executable } = linked(
    [input("a.o", [text(2), section(".rodata", "a", 4), data(4)])],
    by(script),
  );
  expect(executable.segments).toMatchObject([
    { address: 0x10000, size: 0x8004, write: true, execute: true },
    { address: 0x18004, size: 4, write: true, execute: false },
  ]);
  const { file } = readElf(writeElf(executable));
  expect(file.segments).toEqual(executable.segments);
  expect(file.programHeaders.address).toBe(0x10040);
});

test("zeros that the file does not store may have any size", () => {
  const script =
    "SECTIONS { .text : { *(.text) } .heap (NOLOAD) : { . += 1 << 36; } }";
  expect(linked([start()], by(script)).executable.segments).toMatchObject([
    { size: 4 + 2 ** 36 },
  ]);
});

test.for([undefined, "SECTIONS { .text 0x1000 : { *(.text) } }"])(
  "a note stays a note, with the script %s",
  (script, { skip }) => {
    skip(...lacksGnu);
    const bytes = [
      4,
      0,
      0,
      0,
      0,
      0,
      0,
      0,
      77,
      0,
      0,
      0,
      ...Buffer.from("Own\0"),
    ];
    const note = section(".note.own", "a", bytes, {
      type: "note",
      alignment: 4,
    });
    const { executable } = linked(
      [start(), input("a.o", [note])],
      script && by(script),
    );
    save("ours", writeElf(executable));

    const { stdout, stderr } = host("readelf -lnW ours");
    expect(stderr).toBe("");
    expect(stdout).toMatch(/^ +\d+ +\.note\.own $/m);
    expect(stdout).toMatch(/^ +Own .*0x0000004d/m);
  },
);

test("the symbols that a C library expects are provided", () => {
  const names = [
    "__executable_start",
    "etext",
    "edata",
    "__rela_iplt_start",
    "__rela_iplt_end",
  ];
  const [code, words] = [text(6), data(8)];
  const { value, addressOf } = linked([
    input(
      "a.o",
      [code, words],
      names.map((name) => global(name)),
    ),
  ]);
  expect(names.slice(0, 3).map(value)).toEqual([
    0x4000_0000,
    addressOf(code) + 8,
    addressOf(words) + 8,
  ]);
  expect(value("__rela_iplt_start")).toBe(value("__rela_iplt_end"));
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
    "MEMORY { R : o = 0, l = 3 } SECTIONS { .data : { *(.data) } > R .text 16 : { } }",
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
  ["SECTIONS { .data (NOLOAD) : { *(.data) } }", "script", /lose its contents/],
  [
    "SECTIONS { .data : { other.o(.data) } }",
    "script",
    /`other\.o` is neither/,
  ],
  ['ASSERT(SIZEOF(.data) < 8, "too big")', "script", /^too big$/],
  ["OUTPUT_ARCH(riscv)", "script", /is for `riscv`/],
  ["OUTPUT_FORMAT(binary)", "script", /`--oformat`/],
  ["x = CONSTANT(PI);", "script", /`MAXPAGESIZE`/],
  ["SECTIONS { .data (INFO) : { *(.data) } }", "unsupported", /`INFO`/],
  [
    "SECTIONS { .text : { *(.text) } .data : AT(2) { *(.data) } }",
    "script",
    /once loaded, `\.data` .* overlaps `\.text`/,
  ],
  [
    "MEMORY { A : o = 0, l = 8 B : o = 64, l = 8 } SECTIONS { .text : { *(.text) } > A .data : { *(.data) } > B AT> A }",
    "script",
    /`\.data` ends 4 bytes beyond region `A`/,
  ],
  [
    "PHDRS { a PT_LOAD; } SECTIONS { .text : { *(.text) } :b }",
    "script",
    /no segment `b`/,
  ],
  [
    "PHDRS { a PT_LOAD; } SECTIONS { .text : { *(.text) } :NONE }",
    "script",
    /in no `PT_LOAD`/,
  ],
  ["PHDRS { a PT_LOAD FILEHDR PHDRS; }", "script", /no room for the headers/],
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
