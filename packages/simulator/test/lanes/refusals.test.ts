/** Operands that assemble, but for which the manual or docs/reference/lanes.md gives no result. */
import { describe, expect, it } from "vitest";
import { build, engines, exit, run } from "../scalar/programs.ts";
import { arena } from "../scalar/random.ts";

/** Each refused line stands beside the nearest one that runs, and any rule that it breaks. */
// biome-ignore format: a table
const pairs = [
  ["v.div lc0.sw, lc0.uw, ->vt.w",                  "v.div lc0.sw, lc0.sh, ->vt.w"],
  ["v.rem lc0.ud, lc0.sb, ->vt.w",                  "v.rem lc0.ud, lc0.ub, ->vt.w"],
  ["v.bxu lc0.ub, 8, 1, ->vt.w",                    "v.bxu lc0.ub, 7, 1, ->vt.w", "C9"],
  ["v.bcnt lc0.uh, 0, 17, ->vt.w",                  "v.bcnt lc0.uh, 0, 16, ->vt.w", "C15"],
  ["v.rev lc0.uh, 32, 8, ->vt.w",                   "v.rev lc0.uw, 32, 8, ->vt.w", "C16"],
  ["v.fadd zero.fh, zero.bf, ->vt.h",               "v.fadd zero.bf, zero.bf, ->vt.h"],
  ["v.fmadd zero.fs, zero.fs, zero.fd, ->vt.w",     "v.fmadd zero.fs, zero.fs, zero.fs, ->vt.w"],
  ["v.flt zero.fb, zero.flb, ->p",                  "v.flt zero.flb, zero.flb, ->p"],
  ["v.fclass zero.fb, ->vt.b",                      "v.fclass zero.fb, ->vt.h"],
  ["v.rdadd lc0.uw, ->t.h",                         "v.rdadd lc0.uw, ->t.w"],
  ["v.fcvt.fp322e6m2 t#1.fs, ->vt.b",               "v.fcvt.fp322e5m2 t#1.fs, ->vt.b"],
  ["v.fcvt.fp322e4m3x4 t#1.fs, t#1.fs, ->vt.w",     "v.fcvt.fp16x22e4m3x4 t#1.fs, t#1.fs, ->vt.w"],
  ["v.fcvti.fp322s32 t#1.fd, ->vt.w",               "v.fcvti.fp642s32 t#1.fd, ->vt.w"],
  ["v.icvt.u82u16 lc0.ub, ->vt.w",                  "v.icvt.u82u16 lc0.ub, ->vt.h"],
  ["v.lwi [t#1.ud, 0], ->vt.h",                     "v.lwi [t#1.ud, 0], ->vt.w"],
  ["v.ld.add [t#1.ud], lc0.ud, ->vt.w",             "v.ld.add [t#1.ud], lc0.ud, ->vt.d"],
  ["v.lwi [vu#1.ud, lc0<<2, 0], ->vt.w",            "v.lwi [vu#1.ud, 0], ->vt.w", "contiguous"],
  ["v.lw [zero.ud, lc0<<2, vu#1.ud], ->vt.w",       "v.lw [zero.ud, vu#1.ud], ->vt.w", "contiguous"],
];

function endingOf(line, engine) {
  const program = build(`
    BSTART.MSEQ
    C.B.DIMI 4, ->lb0
    B.TEXT body
    ${exit}
  body:
    lui ${arena.start >> 12}, ->t
    v.mov t#1.ud, ->vu.d
    ${line}
    BSTOP`);
  const { ending } = run(program, { engine });
  return ending.finding?.code ?? ending.kind;
}

describe.each(engines)("the %s engine", (engine) => {
  it.each(pairs)(
    "refuses %s, and runs %s",
    (refused, legal, code = "illegal-instruction") => {
      expect(endingOf(refused, engine)).toBe(code);
      expect(endingOf(legal, engine)).toBe("exit");
    },
  );

  it("runs a convert of two sources only into a type with room for both", () => {
    const single = "v.fcvt.fp322fp16 t#1.fs, t#1.fs, ->vt.h";
    const pair = "v.fcvt.fp322fp16x2 t#1.fs, t#1.fs, ->vt.w";
    expect(() => endingOf(single, engine)).toThrow(
      "no room for a second source",
    );
    expect(endingOf(pair, engine)).toBe("exit");
  });
});
