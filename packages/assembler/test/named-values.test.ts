import { print, spellingsOf } from "@linx/encoder";
import {
  destinationsOf,
  effectsOf,
  inOrderOfPushing,
  instructionSet,
  isRefused,
  queueOf,
} from "@linx/isa";
import { Random, times } from "@linx/test-support/random";
import { everyNth, seedsFor } from "@linx/test-support/sizes";
import { describe, expect, test } from "vitest";
import { expectError, objectOf, run } from "./assembled.ts";

/** These fragments leave names unread, so warnings pass. */
function hexOf(text, options) {
  const { object, diagnostics } = run(text, options);
  expect(diagnostics.filter(({ severity }) => severity === "error")).toEqual(
    [],
  );
  return Buffer.from(object.sections[0].bytes).toString("hex");
}

/** `{a|b}` is `a` in the source with names, and `b` in what that must become. */
function expectSame(marked, options) {
  const side = (which) =>
    hexOf(marked.replace(/\{([^|]*)\|([^}]*)\}/g, which), options);
  expect(side("$1")).toBe(side("$2"));
}

const make = (name) => `v.addi lc0.uh, 1, ->${name}.w`;
const use = (name) => `v.rdadd ${name}.sw, ->ro0.d`;
const lines = (list) => list.join("\n");

test.each(
  Object.entries({
    "every read but the last keeps the value": `
      v.lwi [ri0.ud, lc0<<2, 0], ->{%x|vt}.w
      v.fmul {%x|vt#1.reuse}.fs, {%x|vt#1.reuse}.fs, ->{%square|vt}.w
      v.fadd {%square|vt#1}.fs, {%x|vt#2}.fs, ->{%y|vt}.w
      v.sw {%y.reuse|vt#1.reuse}.uw, [ri1.ud, {%y|vt#1}.uw<<2]`,
    "`l.*` and reductions give scalars": `
      l.addi p, 0, ->{%mask|t}.d; v.rdmax lc0.uh, ->{%top|t}.d
      v.add {%mask|t#2}.ud, {%top|t#1}.ud, ->{%sum|vt}.d`,
    "`.old` is the value before the last assignment": `
      BSTART; li 1, ->{%a|t}; li 1, ->{%a|t}
      1: BSTART COND, 1b; add {%a|t#1}, {%a.old|t#2}, ->{%a|t}; setc.lti {%a|t#1}, 100`,
    "a value that a loop leaves alone has a queue of its own": `
      li 9, ->{%n|t}; li 0, ->{%i|u}
      1: addi {%i|u#1}, 1, ->{%i|u}; b.lt {%i|u#1}, {%n|t#1}, 1b; BSTOP`,
    "a name keeps off a queue whose explicit entry is still to be read": `
      ${make("vt")}; ${make("{%x|vu}")}; ${use("vt#1")}; ${use("{%x|vu#1}")}`,
    "an explicit push makes a name older, and its queue is the first choice": `
      ${make("{%x|vm}")}; ${make("vm")}; ${use("vm#1")}; ${use("{%x|vm#2}")}`,
    "a block reads all its tiles before it makes any": `
      VPAR body, ->{%a|T}<256B>, {%b|T}<256B>, {%c|T}<1KB>
      VPAR body, {%a|T#3.reuse}, {%b|T#2}, {%c|T#1}, ->{%b|T}<256B>, {%c|T}<256B>
      BSTART.VPAR; B.IOT {%a|t#5}, ->{%a|t}<256B>; B.IOT {%b|t#2}, last`,
    "a name keeps off an explicit tile that is left for the caller": `
      VPAR body, ->T<256B>; VPAR body, ->{%a|U}<256B>; VPAR body, {%a|U#1}; ret`,
    "a 16-bit form may have only t#1": `
      BSTART; li 1, ->{%a|t}; li 2, ->{%b|u}; c.slli {%a|t#1}, 1, ->{%c|t}; add {%b|u#1}, {%c|t#1}, ->a0`,
    "an instruction that grows keeps its name": `
      BSTART; ld.pcr [far], ->{%a|t}; mv {%a|t#1}, ->a0`,
    "a low part finds its addtpc through a name": `
      BSTART; addtpc x, ->{%a|t}; addtpc x, ->{%b|t}; addi {%a|t#2}, %tpcrel_lo(x), ->a0`,
    "the steps of li disturb no explicit age": `
      BSTART; li 1, ->t; {li 0x10000000005, ->t|hl.lui 0x100, ->u; addi u#1, 5, ->t}; add t#1, t#2, ->a0`,
    "padding after a BSTOP is no way in": `
      ${make("{%x|vt}")}; b.z 1f; BSTOP; .p2align 5; 1: ${use("{%x|vt#1}")}`,
    "lines of one shape have their own ages": lines([
      ...times(3, (at) => make(`{%x${at}|vt}`)),
      use("{%x0|vt#3.reuse}"),
      make("{%y|vt}"),
      use("{%x0|vt#4}"),
    ]),
    "after an expression, % is a remainder": `
      a = 7; b = 4; addi zero, {a %b|3}, ->t; lwi [a0, {11 %a|4}], ->t; .word {a%b|3}`,
    "an alias is a register or a formal": `
      {xs .req ri0; n .req a3; count .req n; sum .req ro0|}
      BSTART; add {n|a3}, {COUNT|a3}.sw<<2, ->{n|a3}
      MPAR body, <LB0:{n|a3} + 1>, [{count|a3}], ->N<256B>, [{n|a3}]
      body: v.lwi [{xs|ri0}.ud, lc0<<2, 0], ->vt.w; v.rdadd vt#1.sw, ->{sum|ro0}.d`,
    "an alias leaves a symbol or a keyword of its name alone": `
      {x .req a0; cond .req a1; last .req a2|}
      x: BSTART COND, x; ld.pcr [x], ->{x|a0}; BSTART.VPAR; B.IOT last, ->t<256B>`,
    "a symbol wins over an alias in another case": `
      {n .req a0; m .req a1|}
      N = 4; BSTART.VPAR; C.B.DIM N, ->lb0; VPAR body, <LB0:N, LB1:M>; M = 5`,
    "`.unreq` frees an alias": `
      {x .req a0|}
      addi {x|a0}, 1, ->t
      {.unreq x; x .req a1|}
      addi {x|a1}, 1, ->t
      `,
  }),
)("%s", (_, marked) => expectSame(marked));

test("every form pushes its destinations in the order that the allocator takes them", () => {
  const isa = instructionSet("manual");
  const pairs = isa.forms.filter(({ layout }) => layout.fields.has("RegDst1"));
  expect(pairs.length).toBeGreaterThan(20);

  for (const form of pairs) {
    const fields = { RegDst: 30, RegDst1: 31 };
    const written = spellingsOf(form.syntax, fields)
      .map((spelling) => spelling.spell(fields))
      .filter((word) => word === "t" || word === "u");
    // Of a meaning's writes, the first ends up the newest.
    const pushed = destinationsOf(effectsOf({ form, fields, address: 0 }))
      .map(queueOf)
      .reverse();
    expect(inOrderOfPushing(written), form.mnemonic).toEqual(pushed);
  }
});

test.each(["manual", "llvm"])(
  "every form of the %s dialect takes names wherever it takes a queue",
  (dialect) => {
    const isa = instructionSet(dialect);
    const queued = new Map();
    const fieldsOf = (syntax) => {
      const { kind, items = [], spelling, values } = syntax;
      if (kind === "choice")
        return fieldsOf(items.findLast((item) => !isRefused(item)));
      if (spelling && !queued.has(spelling)) {
        const entries = spelling.entries();
        queued.set(
          spelling,
          (entries.find(([word]) => /^t(#1)?(\.|$)/.test(word)) ??
            entries[0])?.[1],
        );
      }
      return Object.assign(
        {},
        values,
        queued.get(spelling),
        ...items.map(fieldsOf),
      );
    };

    const explicit = everyNth(7, isa.forms)
      .map((form) =>
        print(
          {
            form,
            fields: {
              ...form.suffix?.entries()[0][1],
              ...fieldsOf(form.syntax),
            },
            address: 0,
          },
          () => "1f",
        ),
      )
      .filter((text) => /t#1|->t\b/.test(text) && !text.startsWith("B.IOT"))
      .map(
        (text) =>
          `BSTART; li 1, ->t; ${text.replace(/^v\.(?!rd)(.*)->t\./, "v.$1->vt.")}; 1: BSTOP`,
      );
    expect(explicit.length).toBeGreaterThan(40);

    const named = lines(explicit).replace(
      /(?<= |\[|->)v?t(#1)?(?=[.,;<\]])/g,
      "%x",
    );
    expect(named).not.toContain("t#1");
    expect(hexOf(named, { dialect })).toBe(hexOf(lines(explicit), { dialect }));
    expect(run(named, { dialect }).names()).toHaveLength(
      named.split("%").length - 1,
    );
  },
);

test("macros and repetitions take and make names", () => {
  expect(
    hexOf(`.macro twice from, to
      v.add \\from\\().sw, \\from\\().sw, ->\\to\\().w
      .endm
      ${make("%x")}
      .rept 2; twice %x, %x; .endr
      .irp i, 1, 2; twice %x, %y\\i; .endr
      ${use("%y1")}`),
  ).toBe(
    hexOf(
      lines([
        make("vt"),
        ...["vt#1", "vt#1", "vt#1.reuse", "vt#2"].map(
          (from) => `v.add ${from}.sw, ${from}.sw, ->vt.w`,
        ),
        use("vt#2"),
      ]),
    ),
  );
});

test("a listing shows what a line became", () => {
  const { listing } = run(
    `xs .req ri0\nf: v.lwi [xs.ud, 0], ->%x.w\n${use("%x")}\n`,
    { listing: true },
  );
  expect(listing).toMatch(/->%x.w\n += {2,}v.lwi \[ri0.ud, 0\], ->vt.w\n/);
  expect(listing).toContain(use("vt#1"));
});

describe("errors", () => {
  const many = (count, each) => lines(times(count, (at) => each(`%v${at}`)));

  test.each(
    [
      [
        `${make("%x")}; BSTOP; v.rdadd «%x.sw», ->ro0.d`,
        "named-value",
        "never assigned in this function or body",
      ],
      [
        `b.z 1f; ${make("%x")}; 1: v.rdadd «%x.sw», ->ro0.d`,
        "named-value",
        "not assigned on every path",
      ],
      [
        "1: v.addi «%x.sw», 1, ->%x.w; b.nz 1b",
        "named-value",
        "not assigned on every path",
      ],
      [
        `${make("%x")}; v.rdadd «%x.old.sw», ->ro0.d`,
        "named-value",
        "not assigned on every path",
      ],
      [
        "VPAR b, ->%a<256B>; call f; VPAR b, «%a»",
        "named-value",
        "does not last across a call",
      ],
      [
        "BSTART; li 1, ->%a; XB 0, 0; BSTART; mv «%a», ->a0",
        "named-value",
        "does not last across a call",
      ],
      [
        "BSTART; li 1, ->%a; BSTART FALL, 1f; ldi [a0, 0], ->%b; 1: BSTART; mv «%a», ->a0",
        "named-value",
        "does not last into a fixup",
      ],
      [
        "VPAR b, ->%a<256B>; BSTART; mv «%a», ->a0",
        "named-value",
        "is a tile, which `addi` cannot read",
      ],
      [
        `${make("%x")}; addi «%x», 1, ->t`,
        "named-value",
        "is a vector, which `addi` cannot read",
      ],
      [
        `${make("%x")}; b.z 1f; li 0, ->«%x»; 1: ${use("%x")}`,
        "named-value",
        "a scalar on one path, and a vector on another",
      ],
      [
        "li 1, ->t; li 2, ->u; li 3, ->«%x»; add t#1, u#1, ->t",
        "named-value",
        "no scalar queue has room for `%x`",
      ],
      [
        `${many(16, make)}\nv.addi lc0.uh, 1, ->«%x.w»\n${many(16, use)}`,
        "named-value",
        "no vector queue has room for `%x`",
      ],
      [
        "li 1, ->%a; li 2, ->%b; b.z 1f; li 3, ->t; li 4, ->u; 1: «add %a, %b, ->t»; BSTOP",
        "named-value",
        "`%a` would have two ages",
      ],
      [
        "BSTART; li 1, ->%x; .word 0xf95; mv «%x», ->a0",
        "named-value",
        "not assigned on every path",
      ],
      ["BSTART; addi a0, «%x», ->t", "operand", "expected a number"],
      ["BSTART; la «%x», ->a0", "operand", "not a number or an address"],
      ["v.addi lc0.uh, 1, ->«%x»", "operand", "with a width"],
      ["x .req «5»", "directive", "expects a register"],
      ["x «.req %y»", "directive", "expects a register"],
      ["«a0» .req a1", "directive", "cannot be an alias"],
      ["x .req a0; «x» .req a1", "directive", "already names a0"],
      [".unreq «x»", "directive", "not an alias"],
    ].map(([source, code, message]) => [message, source, code]),
  )("%s", (message, source, code) => expectError(source, code, message));

  test("a misspelt name gets a suggestion", () => {
    const [{ help }] = run(`${make("%square")}; ${use("%sqare")}`).diagnostics;
    expect(help).toBe("did you mean `%square`?");
  });

  test.each([
    [make("sum"), "did you mean `%sum.w`"],
    [`${make("%x")}; ${use("x")}`, "did you mean `%x.sw`"],
    [`rows .req ri0; ${use("rowz")}`, "`rows.sw`"],
    [`xs .req ri0; ${make("%x")}; ${use("%xs")}`, "without `%`"],
    [`${make("%x")}; .globl g; g: ${use("%x")}`, "a label that is global"],
  ])("%s gets the help %s", (source, help) => {
    expect(run(source).diagnostics[0].help).toContain(help);
  });

  test("a name that nothing reads gets a warning, unless it starts with `_`", () => {
    const source = [make("%sum"), make("%summ"), make("%_"), use("%sum")];
    expect(run(lines(source)).diagnostics).toMatchObject([
      {
        severity: "warning",
        message: "`%summ` is never read",
        help: "did you mean `%sum`?",
      },
    ]);
  });

  test("too many values are listed", () => {
    const [{ notes, help }] = run(
      `${many(9, (name) => `li 1, ->${name}`)}\n${many(9, (name) => `mv ${name}, ->a0`)}`,
    ).diagnostics;
    expect(notes[0]).toMatch(/^live here: `%v0`, .* and `%v7`$/);
    expect(help).toContain("keep one in a GGPR");
  });

  test("a great many are refused at once", () => {
    const { diagnostics } = run(`${many(200, make)}\n${many(200, use)}`);
    expect(diagnostics).toMatchObject([
      { message: expect.stringContaining("more than 88") },
    ]);
  });

  test("a wrong assignment is the only error", () => {
    expect(
      run(`v.addi lc0.uh, 5000, ->%x.w; ${use("%x")}`).diagnostics,
    ).toHaveLength(1);
  });
});

test("straight code takes as few queues as trying every assignment does", () => {
  for (const seed of seedsFor(30, 500)) {
    const random = new Random(seed);
    const count = 8 + random.below(5);
    // Value `at` is read after the push of value `ends[at]`.
    const ends = times(count, (at) =>
      Math.min(count - 1, at + random.below(random.oneIn(2) ? 12 : 3)),
    );
    const fits = (queues, limit) => {
      const isGood = queues.every(
        (queue, at) =>
          queues.slice(at, ends[at] + 1).filter((other) => other === queue)
            .length <= 4,
      );
      return (
        isGood &&
        (queues.length === count ||
          times(limit, (queue) => queue).some((queue) =>
            fits([...queues, queue], limit),
          ))
      );
    };

    const source = lines(
      times(count, (at) =>
        lines([
          make(`%v${at}`),
          ...ends.flatMap((end, value) =>
            end === at ? use(`%v${value}`) : [],
          ),
        ]),
      ),
    );
    const used = new Set(
      run(source)
        .names()
        .map(({ register }) => register.slice(0, 2)),
    );
    expect(used.size, source).toBe(
      [1, 2, 3, 4].find((limit) => fits([], limit)),
    );
  }
});

test("only -g writes the table of names, and only for a source that has some", () => {
  const hasTable = (source, debugInfo) =>
    objectOf(source, { debugInfo }).sections.some(
      ({ name }) => name === ".debug_linx_names",
    );
  const source = `${make("%x")}; ${use("%x")}`;
  expect([
    hasTable(source, true),
    hasTable(source, false),
    hasTable(make("vt"), true),
  ]).toEqual([true, false, false]);
});
