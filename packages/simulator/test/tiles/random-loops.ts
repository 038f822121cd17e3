/**
 * Loops of tile blocks and launches, in which one header meets other bounds, strides, scalars and
 * tiles from turn to turn. The counter is s0, the sizes are in s1 and s2, and the stride is in s3.
 */
import { exit } from "../scalar/programs.ts";
import { arena, times } from "../scalar/random.ts";

const turns = 12;

/** Each takes T#1 and leaves a new one, all of 16 × 16 words. */
function stepsOf(random, shape) {
  const whole = "<LB0:16, LB1:16, S32>";
  const bounds = random.pick(["LB0:16, LB1:16", "LB0:s1, LB1:s2"]);
  const body = random.pick(["plain", "looping", "scratchy"]);
  // Without it, a product reads unwritten elements, and its plan has a finding.
  const padding = random.pick([", Zero", ""]);
  const scratch = body === "scratchy" ? ", S<256B>" : "";
  const launch = `VPAR ${body}, <${bounds}, VS8>, T#1, [s0], ->T<1KB>${scratch}`;
  return [
    `TADDS ${shape}, T#1, [s0], ->T<1KB>`,
    `TLOAD ${shape}, [a1, s3], ->U<1KB>
     TXOR ${shape}, T#1, U#1, ->T<1KB>`,
    `TROWSUM ${shape}, T#1.reuse, ->U<256B>
     TROWEXPANDSUB ${shape}, T#1, U#1, ->T<1KB>`,
    `TLOAD.ND2NZ <LB0:16, LB1:s2, FP32, Zero>, [a0, s3], ->M<1KB>
     TLOAD.ND2ZN <LB0:s1, LB1:s2, LB2:16, FP32${padding}>, [a1, s3], ->U<1KB>
     TMATMUL <M:16, N:16, K:16, FP32>, M#1, U#1, ->ACC<1KB>
     ACCCVT.NZ2ND <Row:16, Col:16, FP32>, ACC, ->M<1KB>
     TSTORE <LB0:16, LB1:16, FP32>, M#1, [a3]`,
    `TANDS ${shape}, T#1, [a4], ->T<1KB>
     MGATHER ${shape}, T#1, [a0], ->T<1KB>`,
    `TMOV.ND2DN ${whole}, T#1.reuse, ->M<1KB>
     TMOV.ND2NZ ${whole}, T#1.reuse, ->N<2KB>`,
    launch,
    `${launch}\n${launch}`,
    "MPAR summing, <LB0:s1, LB1:s2, VS8>, [a0, s0], ->[s4]",
  ];
}

/** What a turn may change. Some of it breaks a rule or faults, in a late turn. */
function changesOf(random) {
  const late = 4 + random.below(turns);
  const inTurn = (turn, usual, value, to) =>
    `cmp.eqi s0, ${turn}, ->t; li ${value}, ->u; li ${usual}, ->u; csel t#1, u#2, u#1, ->${to}`;
  return [
    "andi s0, 2, ->t; addi t#1, 14, ->s1",
    "srli s0, 2, ->t; addi t#1, 13, ->s2",
    "andi s0, 4, ->t; slli t#1, 4, ->t; addi t#1, 64, ->s3",
    "addi a0, 4, ->a0; addi a2, 68, ->a2",
    inTurn(late, 64, random.pick([-64, 8, 1 << 30]), "s3"),
    inTurn(late, 16, random.pick([0, 17, 0x1_0010]), "s2"),
    inTurn(late, arena.start + 0x4000, 0, random.pick(["a1", "a2"])),
  ];
}

export function randomTileLoop(random) {
  const shape = random.pick([
    "<LB0:16, LB1:16, S32>",
    "<LB0:s1, LB1:s2, LB2:16, S32>",
  ]);
  const steps = times(2 + random.below(4), () =>
    random.pick(stepsOf(random, shape)),
  );
  const changes = changesOf(random).filter(() => random.oneIn(3));
  const other = random.pick([
    `TLOAD ${shape}, [a1], ->T<2KB>`,
    "TLOAD <LB0:16, LB1:16, U32>, [a1], ->T<1KB>",
    "TLOAD <LB0:16, LB1:16, FP32>, [a1], ->T<1KB>",
    "TLOAD <LB0:16, LB1:8, S32>, [a1], ->T<512B>",
    "VPAR counting, <LB0:256, VS8>, ->T<1KB>",
  ]);

  return `
    BSTART.STD
    ${times(4, (at) => `li ${arena.start + 0x2000 * (at + 1)}, ->a${at}`).join("\n")}
    li 0x3fc, ->a4; li 0, ->s0; li 16, ->s1; li 16, ->s2; li 64, ->s3
  again:
    BSTART.STD COND, unusual
    setc.eqi s0, ${2 + random.below(turns)}
    TLOAD ${shape}, [a0, s3], ->T<1KB>
    BSTART.STD DIRECT, usual
  unusual:
    ${other}
  usual:
    ${steps.join("\n")}
    TSTORE ${shape}, T#1, [a2, s3]
    BSTART.STD COND, again
    addi s0, 1, ->s0
    ${changes.join("\n")}
    setc.lti s0, ${turns}
    ${exit}
    ${bodies}`;
}

const bodies = `
  counting:
    v.sw.local lc0.uh, [to, lc0<<2, zero.ud<<2]
    BSTOP
  plain:
    v.lw.local [ta, lc0<<2, lc1.uh<<6], ->vt.w
    v.add vt#1.uw, ri0.uw, ->vt.w
    v.sw.local vt#1.uw, [to, lc0<<2, lc1.uh<<6]
    BSTOP
  scratchy:
    v.lw.local [ta, lc0<<2, lc1.uh<<6], ->vt.w
    v.swi.local vt#1.uw, [ts, lc0<<2, 4]
    v.lwi.local [ts, lc0<<2, 0], ->vt.w
    v.sw.local vt#1.uw, [to, lc0<<2, lc1.uh<<6]
    BSTOP
  looping:
    v.lw.local [ta, lc0<<2, lc1.uh<<6], ->vt.w
    l.addi ri0.ud, 1, ->t.d
  1: v.add vt#1.uw, t#1.uw, ->vt.w
    subi t#1, 1, ->t
    b.ne t#1, zero, 1b
    v.sw.local vt#1.uw, [to, lc0<<2, lc1.uh<<6]
    BSTOP
  summing:
    v.lw [ri0.ud, lc0<<2, lc1.uh<<6], ->vt.w
    l.addi ri1.ud, 1, ->t.d
  1: v.add vt#1.uw, t#1.uw, ->vt.w
    subi t#1, 1, ->t
    b.ne t#1, zero, 1b
    v.rdadd vt#1.uw, ->ro0.d
    BSTOP`;
