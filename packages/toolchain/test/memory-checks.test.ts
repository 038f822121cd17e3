/** The sanitizer's checks of memory, tiles and arguments. Each mistake has a legal twin that differs in one place. */
import { describe, expect, it } from "vitest";
import { runTuned } from "../src/run.ts";

function reportsOf(contents, options) {
  const [reference, fast] = ["reference", "fast"].map((engine) =>
    runTuned(
      {
        files: [{ name: "k.s", contents }],
        call: "f",
        sanitize: true,
        engine,
        ...options,
      },
      { hotAfter: 0 },
    ),
  );
  expect(reference.ending, reference.diagnostics[0]?.message).toBe("exit");
  expect(fast.diagnostics).toEqual(reference.diagnostics);
  return fast.diagnostics.map(({ code, message }) => `${code}: ${message}`);
}

const arrays = `
        .comm x, 256, 4
        .comm y, 256, 4`;

const program = (blocks, body = "", data = arrays) => `
f:      ${blocks}
        ret
        .section .text.body
body:   ${body}
        BSTOP
        .data
${data}`;

/** `build` gives the program and its arguments. */
function twins(name, build, wrong, right, ...reports) {
  it(name, () => {
    const run = (part) => {
      const [contents, ...passed] = build(part);
      return reportsOf(contents, { arguments: passed });
    };
    expect(run(wrong)).toEqual(
      reports.map((each) => expect.stringMatching(each)),
    );
    expect(run(right)).toEqual([]);
  });
}

const fill = (data) =>
  program(
    "MPAR body, <LB0:a1>, [a0]",
    "v.addi lc0.uh, 0, ->vt.w; v.swi vt#1.uw, [ri0.ud, lc0<<2, 0]",
    data,
  );
const past = (bytes, name = "x") =>
  `^out-of-bounds: .* ${bytes} bytes? past the end of \`${name}\``;

describe("a lane stays in", () => {
  // biome-ignore format: a table
  const layouts = [
    ["a symbol with a size",          ".size x, 32; x: .zero 32; y: .word 0"],
    ["a symbol with labels inside",   ".size x, 32; x: .zero 16; half: .zero 16; y: .word 0"],
    ["a common symbol",               ".comm x, 32, 4; .comm y, 4, 4"],
    ["a plain label",                 "x: .zero 32; y: .word 0"],
    ["a label after an end marker",   "w: .word 0; w_end: x: .zero 32; y: .word 0"],
    ["a label, up to its end marker", "x: .zero 16; half: .zero 16; x_end: y: .word 0"],
    ["a label that names a group",    "x: first: .zero 16; second: .zero 16; rows_end: y: .word 0"],
  ];
  for (const [name, data] of layouts)
    twins(
      name,
      (count) => [fill(data), "x", count],
      9,
      8,
      `${past(4)}, into \`y\``,
    );

  twins(
    "the array that its base is in the middle of",
    (count) => [fill(), "x+128", count],
    33,
    32,
    past(4),
  );
});

describe("a base in a body", () => {
  const copyRows = (rows) => [
    program(
      `MPAR body, <LB0:16, LB1:${rows}>, [a0, a1, a2]`,
      `l.madd lc1.uh, ri2.ud, ri0.ud, ->t.d
       v.lwi [t#1.ud, lc0<<2, 0], ->vt.w
       l.add ri1.ud, lc1.uh<<6, ->u.d
       v.swi vt#1.uw, [u#1.ud, lc0<<2, 0]`,
      `${arrays}; .comm z, 256, 4`,
    ),
    "x",
    "y",
    64,
  ];
  twins(
    "gives an overrun, and no race, for one row too many",
    copyRows,
    5,
    4,
    past(4),
    past(4, "y"),
  );

  const walk = (steps) => [
    program(
      "MPAR body, <LB0:16>, [a0, a1]",
      `l.addi ri1.ud, 0, ->u.d
       l.addi ri0.ud, 0, ->t.d
    1: v.lwi [t#1.ud, lc0<<2, 0], ->vt.w
       l.addi t#1.ud, 64, ->t.d
       l.subi u#1.ud, 1, ->u.d
       b.ne u#1, zero, 1b`,
    ),
    "x",
    steps,
  ];
  twins("is followed round a loop", walk, 5, 4, past(4));

  const gather = (index) => [
    program(
      "MPAR body, <LB0:2>, [a0, a1]",
      "v.lwi [ri1.ud, lc0<<2, 0], ->vt.w; v.lw [ri0.ud, vt#1.sw<<2], ->vt.w",
      `w: .zero 8; x: .zero 32; at: .word 3, ${index}`,
    ),
    "x",
    "at",
  ];
  twins("bounds a gather above", gather, 9, 7, past(8));
  twins(
    "bounds a gather below",
    gather,
    -2,
    0,
    "8 bytes before the start of `x`, into `w`",
  );

  const shift = (offset) => [
    program(
      "MPAR body, <LB0:64>, [a0, a1]",
      `v.lwi [ri0.ud, lc0<<2, ${offset}], ->vt.w; v.swi vt#1.uw, [ri1.ud, lc0<<2, 0]`,
    ),
    "y",
    "x",
  ];
  twins(
    "gives an underrun, and no dependence, for a neighbour too many",
    shift,
    -4,
    0,
    "4 bytes before the start of `y`",
  );

  const halo = (before) => [
    program(
      "MPAR body, <LB0:8>, [a0]",
      "v.lwi [ri0.ud, lc0<<2, -4], ->vt.w",
      `${before} .word 0; x: .zero 32`,
    ),
    "x",
  ];
  twins(
    "may reach unnamed bytes before a plain label",
    halo,
    "w:",
    "",
    "4 bytes before the start of `x`",
  );

  const backwards = (offset) => [
    program(
      "MPAR body, <LB0:64>, [a0]",
      `v.lwi [ri0.ud, lc0<<2, ${offset}], ->vt.w`,
    ),
    "x+256",
  ];
  twins(
    "may be one past the end of its array",
    backwards,
    -252,
    -256,
    "^out-of-bounds",
  );

  const field = (size) => [
    program(
      "MPAR body, [a0]",
      "l.lwi [ri0.ud, 4], ->t.w",
      `${size}; x: .word 1; y: .word 2`,
    ),
    "x",
  ];
  twins(
    "may reach the fields that follow a plain label",
    field,
    ".size x, 4",
    "",
    past(4),
  );

  const mirror = (source) => [
    program(
      "MPAR body, <LB0:1, LB1:2>, [a0, a1]",
      "v.lwi [ri0.ud, lc0<<2, 252], ->vt.w; l.sub ri1.ud, lc1.uh<<2, ->t.d; v.swi vt#1.uw, [t#1.ud, lc0<<2, -4]",
      `${arrays}; .comm z, 256, 4`,
    ),
    source,
    "x+256",
  ];
  twins("hides no race by being one past the end", mirror, "x", "z", "^A8.12");

  it("is not guessed if it was loaded", () => {
    const contents = program(
      "MPAR body, <LB0:64>, [a0]",
      "l.ldi [ri0.ud, 0], ->t.d; v.lwi [t#1.ud, lc0<<2, 0], ->vt.w",
      `${arrays}; table: .quad x`,
    );
    expect(reportsOf(contents, { arguments: ["table"] })).toEqual([]);
  });
});

describe("other blocks stay in their objects", () => {
  const load = (rows) => `TLOAD <LB0:16, LB1:${rows}, S32>, [a0], ->T<512B>`;
  twins("TLOAD", (rows) => [program(load(rows)), "x"], 5, 4, past(64));
  twins(
    "TSTORE, with its stride",
    (stride) => [
      program(`${load(4)}; TSTORE <LB0:16, LB1:4, S32>, T#1, [a0, a1]`),
      "x",
      stride,
    ],
    68,
    64,
    past(12),
  );
  twins(
    "MGATHER",
    (offset) => [
      program(
        "TLOAD <LB0:2, U32>, [a1], ->T<256B>; MGATHER <LB0:2, S32>, T#1, [a0], ->T<256B>",
        "",
        `${arrays}; at: .word 0, ${offset}`,
      ),
      "x",
      "at",
    ],
    256,
    252,
    past(4),
  );
  twins(
    "MSET",
    (count) => [program("MSET [a0, zero, a1]"), "x", count],
    257,
    256,
    past(1),
  );
  twins(
    "MCOPY",
    (from) => [program("MCOPY [a0, a1, a2]"), "x", from, 256],
    "y+8",
    "y",
    past(8, "y"),
  );
  twins(
    "unless they clear a region between two markers",
    (count) => [
      program(
        "MSET [a0, zero, a1]",
        "",
        "__data_start: x: .word 1; y: .word 2, 3; __data_end:",
      ),
      "x",
      count,
    ],
    8,
    12,
    past(4),
  );
});

describe("the heap", () => {
  const call = (name, ...lines) =>
    `BSTART.STD CALL, ${name}, ra=1f; ${lines.join("; ")}; 1:`;
  const set = (value, register) => `addi zero, ${value}, ->${register}`;
  const keep = "BSTART.STD; addi a0, 0, ->s0";
  const use = (count) => `MPAR body, <LB0:${count}>, [s0]`;
  const onHeap = (...blocks) => [
    program(
      ["FENTRY [ra ~ s0], sp!, 16", ...blocks, "FEXIT [ra ~ s0], sp!, 16"].join(
        "\n",
      ),
      "v.lwi [ri0.ud, lc0<<2, 0], ->vt.w",
    ),
  ];
  const malloc = `${call("malloc", set(36, "a0"))} ${keep}`;
  const free = call("free", "addi s0, 0, ->a0");
  const realloc = (size) =>
    call("realloc", "addi s0, 0, ->a0", set(size, "a1"));
  const overrun = "4 bytes past the end of the heap block";

  twins(
    "has the exact size of malloc",
    (count) => onHeap(malloc, use(count)),
    10,
    9,
    overrun,
  );
  twins(
    "has the exact size of calloc",
    (count) =>
      onHeap(call("calloc", set(9, "a0"), set(4, "a1")), keep, use(count)),
    10,
    9,
    overrun,
  );
  twins(
    "follows a block that grows in place",
    (count) => onHeap(malloc, realloc(40), keep, use(count)),
    11,
    10,
    overrun,
  );
  twins(
    "loses a block that realloc moves",
    (then) => onHeap(malloc, realloc(400), then, use(9)),
    "",
    keep,
    "^use-after-free",
  );
  twins(
    "gives a freed block out again",
    (then) => onHeap(malloc, free, then, use(9)),
    "",
    malloc,
    "^use-after-free",
  );
});

describe("a tile block reads only what was written", () => {
  const ramp = "v.addi lc0.uh, 1, ->vt.w; v.swi.local vt#1.uw, [to, lc0<<2, 0]";
  // biome-ignore format: a table
  const readers = {
    "TSTORE":       "TSTORE <LB0:64, S32>, T#1, [a0]",
    "TROWSUM":      "TROWSUM <LB0:64, S32>, T#1, ->T<256B>",
    "after a copy": "TMOV T#1, ->T<256B>; TABS <LB0:64, S32>, T#1, ->T<256B>",
  };
  for (const [name, reader] of Object.entries(readers)) {
    const build = (count) => [
      program(`VPAR body, <LB0:${count}>, ->T<256B>; ${reader}`, ramp),
      "x",
    ];
    twins(name, build, 63, 64, String.raw`^unwritten: .* element \(0, 63\)`);
  }

  const gather = (row) => [
    ".dialect llvm" +
      program(
        `TLOAD <LB0:16, LB1:4, S32>, [a0], ->T<512B>
       TLOAD <LB0:16, S32>, [a1], ->T<256B>
       TGATHER <LB0:16, S32>, T#2, T#1, ->T<256B>`,
        "",
        `${arrays}; rows: .fill 16, 4, ${row}`,
      ),
    "x",
    "rows",
  ];
  twins(
    "TGATHER, by its indices",
    gather,
    4,
    3,
    String.raw`^unwritten: .* element \(4, 0\)`,
  );
});

describe("a tile keeps its type", () => {
  const computing = (instruction) => (type) => [
    program(
      `TLOAD <LB0:64, ${type}>, [a0], ->T<256B>; VPAR body, <LB0:32>, T#1`,
      `v.lwi.local [ta, lc0<<2, 0], ->vt.w; ${instruction}`,
    ),
    "x",
  ];
  const float = computing("v.fabs vt#1.fs, ->vt.w");
  twins(
    "in a float instruction",
    float,
    "FP16",
    "FP32",
    "as FP32, and the tile holds FP16",
  );
  twins("unless it is unsigned", float, "S32", "U32", "holds S32");
  twins(
    "in a reduction",
    computing("v.rdfadd vt#1.fs, ->t.w"),
    "S32",
    "TF32",
    "holds S32",
  );
  twins(
    "in integer arithmetic",
    computing("v.addi vt#1.sw, 1, ->vt.w"),
    "S16",
    "FP32",
    "as 32-bit integers",
  );

  const made = (type) => [
    program(
      `VPAR body, <LB0:64>, ->T<256B>; TABS <LB0:64, ${type}>, T#1, ->T<256B>`,
      "v.icvtf.u162fp32 lc0.uh, ->vt.w; v.swi.local vt#1.uw, [to, lc0<<2, 0]",
    ),
  ];
  twins(
    "from a body to a tile block",
    made,
    "S32",
    "FP32",
    "reads S32, and a body has filled this tile with FP32",
  );
});

describe("an argument that was not passed", () => {
  const passing = (blocks, body) => (count) => [
    program(blocks, body),
    ...["x", 4].slice(0, count),
  ];
  // biome-ignore format: a table
  const readers = {
    "by an instruction": ["BSTART.STD; addi a1, 1, ->a0"],
    "by a store":        ["BSTART.STD; swi a1, [a0, 0]"],
    "as a dimension":    ["MPAR body, <LB0:a1>"],
    "by a body":         ["MPAR body, [a1, a7]", "l.addi ri0.ud, 1, ->t.d"],
    "by a reduction":    ["MPAR body, <LB0:4>, ->[a1]", "v.addi lc0.uh, 1, ->vt.w; v.rdadd vt#1.sw, ->ro0.d"],
  };
  for (const [name, parts] of Object.entries(readers))
    twins(
      `is read ${name}`,
      passing(...parts),
      1,
      2,
      "^missing-argument: a1 was not passed",
    );

  it("may be written and then read, or saved by printf", () => {
    const blocks =
      "BSTART.STD; addi zero, 1, ->a3; addi a3, 1, ->a1; BSTART.STD DIRECT, printf";
    expect(
      reportsOf(program(blocks, "", 'x: .asciz "%d"'), { arguments: ["x"] }),
    ).toEqual([]);
  });
});

describe("a run with `expect`", () => {
  const contents = fill("x: .zero 8; y: .word 0");
  const checking = {
    sanitize: undefined,
    arguments: ["x", 3],
    expect: { x: Int32Array.of(0, 1) },
  };

  it("is sanitized", () => {
    expect(reportsOf(contents, checking)).toEqual([
      expect.stringMatching(past(4)),
    ]);
  });

  it.each([{ sanitize: false }, { allow: ["out-of-bounds"] }])(
    "passes with %j",
    (options) => {
      expect(reportsOf(contents, { ...checking, ...options })).toEqual([]);
    },
  );
});

twins(
  "a constant offset may lead to an array that is a field of a record",
  (offset) => [
    program(
      "MPAR body, <LB0:8>, [a0]",
      `v.lwi [ri0.ud, lc0<<2, ${offset}], ->vt.w`,
      "x: .quad 8; items: .zero 32",
    ),
    "x",
  ],
  4,
  8,
  past(4),
);

describe("an input fits the float that a body reads", () => {
  const reading = (body) => program("MPAR body, <LB0:8>, [a0]", body);
  const half = "v.fadd ri0.fh, zero.fh, ->vt.h";

  twins(
    "as an argument",
    (value) => [reading(half), value],
    "f32=0.5",
    "f16=-0.5",
    "^number-format: .* low 16 bits of ri0 as fp16, and ri0 is 0x3f000000",
  );

  it("unless the body takes it apart", () => {
    const body = `${half}; l.srli ri0.ud, 16, ->t.d`;
    expect(reportsOf(reading(body), { arguments: [0x38003c00] })).toEqual([]);
  });
});

describe("a page allows what its protection says", () => {
  const mapped = (protection, ...blocks) =>
    program(
      `BSTART.SYS; li 0, ->a0; li 4096, ->a1; li ${protection}, ->a2; li 0x22, ->a3; li 222, ->a7; acrc 1
      ${blocks.join("\n")}`,
      "v.swi lc0.uh, [ri0.ud, lc0<<2, 0]",
    );
  const store = "BSTART; swi a1, [a0, 0]";
  const protecting = (protection) =>
    `BSTART.SYS; mv a0, ->s0; li ${protection}, ->a2; li 226, ->a7; acrc 1; BSTART; mv s0, ->a0`;
  const moving = "BSTART.SYS; li 8192, ->a2; li 1, ->a3; li 216, ->a7; acrc 1";

  // biome-ignore format: a table
  const cases = [
    ["a load",         (bits) => mapped(bits, "BSTART; lwi [a0, 0], ->a0"), 0, 1, "READ"],
    ["a store",        (bits) => mapped(bits, store),                       1, 3, "WRITE"],
    ["a lane",         (bits) => mapped(bits, "MPAR body, <LB0:8>, [a0]"),  1, 3, "WRITE"],
    ["after mprotect", (bits) => mapped(0, protecting(bits), store),        1, 3, "WRITE"],
    ["after mremap",   (bits) => mapped(bits, moving, store),               1, 3, "WRITE"],
  ];
  for (const [name, build, wrong, right, lacking] of cases) {
    const report = `^out-of-bounds: .* lacks PROT_${lacking}`;
    twins(
      name,
      (bits) => [build(bits), 0, 0, 0, 0, -1, 0],
      wrong,
      right,
      report,
    );
  }
});
