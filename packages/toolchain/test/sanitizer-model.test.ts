/** The sanitizer keeps few notes. Here it must find what a comparison of every two accesses finds. */
import { caseCount } from "@linx/test-support/sizes";
import fc from "fast-check";
import { expect, it } from "vitest";
import { run } from "../src/index.ts";

const iterations = 8;
const each = (item) =>
  fc.array(item, { minLength: iterations, maxLength: iterations });

/** Few values, whose bytes often agree. */
const value = fc.constantFrom(0n, 0n, 1n, 0x100n, 0x100000000n);
const instruction = fc
  .record({
    kind: fc.constantFrom("load", "store", "store", "atomic"),
    size: fc.constantFrom(1, 2, 4, 8),
    offsets: fc.oneof(each(fc.nat(6)), each(fc.nat(200))),
    values: each(value),
  })
  .map((drawn) =>
    drawn.kind === "atomic"
      ? { ...drawn, size: 4, offsets: drawn.offsets.map((at) => at & ~3) }
      : drawn,
  );

function sourceOf(kind, instructions) {
  const body = instructions.map(({ kind, size }, index) => {
    const letter = "bhwd"[Math.log2(size)];
    const access = {
      load: `v.l${letter}i [vt#1.ud, 0], ->vm.d`,
      store: `v.s${letter}i vu#1.ud, [vt#1.ud, 0]`,
      atomic: "v.sw.add [vt#1.ud], vu#1.ud",
    };
    return `v.ldi [ri1.ud, lc0<<3, ${128 * index}], ->vt.d
            v.ldi [ri1.ud, lc0<<3, ${128 * index + 64}], ->vu.d
            v.add ri0.ud, vt#1.ud, ->vt.d
            ${access[kind]} # access ${index}`;
  });
  return `
        .globl  _start
_start: BSTART.STD
        addtpc  %tpcrel_hi(table), ->t
        addi    t#1, %tpcrel_lo(table), ->s0
        addi    s0, 256, ->s1
        BSTART.${kind}
        B.DIM   zero, ${iterations}, ->lb0
        B.IOR   [s0, s1]
        B.TEXT  body
        BSTART.SYS
        addi    zero, 93, ->a7
        acrc    1
        .section .text.body
body:   ${body.join("\n")}
        BSTOP
        .data
        .balign 8
table:  .zero   256
        .quad   ${instructions.flatMap(({ offsets, values }) => [...offsets, ...values]).join(", ")}`;
}

function expectedOf(blockKind, instructions, lanes) {
  const accesses = instructions.flatMap(
    ({ kind, size, offsets, values }, index) =>
      offsets.flatMap((offset, iteration) =>
        Array.from({ length: size }, (_, at) => ({
          index,
          kind,
          iteration,
          group: Math.floor(iteration / lanes),
          address: offset + at,
          byte: (values[iteration] >> BigInt(8 * at)) & 0xffn,
        })),
      ),
  );

  const found = new Set();
  for (const a of accesses) {
    for (const b of accesses) {
      if (
        a.index < b.index ||
        a.address !== b.address ||
        a.iteration === b.iteration
      )
        continue;
      if (a.kind === b.kind && a.kind !== "store") continue;

      if (a.group !== b.group && blockKind === "MPAR")
        found.add(`A8.12 ${a.index} ${b.index}`);
      if (a.group === b.group && (a.kind !== b.kind || a.byte !== b.byte))
        found.add(`lane-dependence ${a.index} ${b.index}`);
    }
  }
  return [...found].sort();
}

it("reports exactly the pairs of instructions that conflict, under any schedule", () => {
  fc.assert(
    fc.property(
      fc.constantFrom("MPAR", "MSEQ"),
      fc.array(instruction, { minLength: 1, maxLength: 4 }),
      fc.constantFrom(1, 2, 4, 8),
      fc.constantFrom("forward", "reverse", "random:3"),
      (kind, instructions, lanes, schedule) => {
        const files = [
          { name: "random.s", contents: sourceOf(kind, instructions) },
        ];
        const { diagnostics } = run({ files, lanes, schedule, sanitize: true });
        const pairs = diagnostics.map(({ code, labels }) =>
          [
            code,
            ...labels
              .slice(0, 2)
              .map(({ location }) => location.excerpt.at(-1)),
          ].join(" "),
        );

        expect(pairs.sort()).toEqual(expectedOf(kind, instructions, lanes));
      },
    ),
    { seed: 1, numRuns: caseCount(20, 100) },
  );
});
