/** Whole programs round random bodies. */
import { exit, loadConstant } from "../scalar/programs.ts";
import { arena, times } from "../scalar/random.ts";
import { BodyWriter, reach } from "./random-bodies.ts";

const results = arena.start + 0x1_0000;

function copy(tile, bytes, address, body) {
  return `
    BSTART.STD
    ${loadConstant(BigInt(address), "a0")}
    BSTART.MSEQ
    B.DIM zero, ${bytes / 8}, ->lb0
    B.IOT ${tile}
    B.IOR [a0], []
    B.TEXT ${body}`;
}

/** Fills a tile from the arena, runs a random body, and copies its two tiles to `results`. */
export function randomKernel(random, lanes, isElementWise, overruns) {
  const kind = random.pick(["MPAR", "MPAR", "MSEQ", "VPAR", "VSEQ"]);
  const writer = new BodyWriter(random, kind.startsWith("M"));
  const columns =
    random.pick([1, 4, lanes, 2 * lanes, 1 + random.below(2 * lanes + 3)]) +
    (isElementWise ? (random.oneIn(20) ? 1024 : 2 * lanes) : 0);
  const inputs = [
    BigInt(arena.start + reach),
    BigInt(arena.start + reach + random.pick([0, 8, 16, 256, reach])),
    ...times(3, () => random.word()),
  ];

  return `
    ${copy("last, ->n<8KB>", reach, arena.start, "fill")}
    BSTART.STD
    ${inputs.map((value, at) => loadConstant(value, `a${at}`)).join("\n")}
    BSTART.${kind}
    ${random.oneIn(3) ? "B.CATR dr" : ""}
    B.DIM zero, ${columns}, ->lb0
    B.DIM zero, ${1 + random.below(3)}, ->lb1
    B.DIM zero, ${1 + random.below(2)}, ->lb2
    B.IOT n#1, ->t<8KB>
    B.IOT ->${isElementWise && !random.oneIn(5) ? "m" : "s"}<8KB>
    B.IOT last, ->u<32KB>
    B.IOR [a0, a1, a2], [s0]
    B.IOR [a3, a4], [s1]
    B.TEXT body
    ${copy("t#1, last", reach, results, "drain")}
    ${copy("u#1, last", 4 * reach, results + reach, "drain")}
    ${exit}
body:
    ${isElementWise ? writer.elementWise() : writer.body(overruns)}
fill:
    v.ldi [ri0.ud, lc0<<3, 0], ->vt.d
    v.sdi.local vt#1.ud, [to, lc0<<3, 0]
    BSTOP
drain:
    v.ldi.local [ta, lc0<<3, 0], ->vt.d
    v.sdi vt#1.ud, [ri0.ud, lc0<<3, 0]
    BSTOP`;
}

/** A scalar loop round a block without tiles, whose arrays and perhaps its bound change from turn to turn. */
export function randomLaunches(random, lanes) {
  const writer = new BodyWriter(random, true, false);
  const columns = random.pick([1, 4, 16, 2 * lanes, 1 + random.below(99)]);
  const inputs = [
    BigInt(arena.start + reach),
    BigInt(arena.start + reach + random.pick([0, 64, 256, reach])),
    ...times(3, () => random.word()),
  ];

  return `
    BSTART.STD
    ${inputs.map((value, at) => loadConstant(value, `a${at}`)).join("\n")}
    addi zero, 6, ->s2
    addi zero, ${columns}, ->s3
  again:
    BSTART.${random.pick(["MPAR", "MSEQ"])}
    ${random.oneIn(4) ? "B.CATR dr" : ""}
    B.DIM ${random.pick(["s3, 0", `zero, ${columns}`])}, ->lb0
    B.DIM zero, ${1 + random.below(2)}, ->lb1
    B.IOR [a0, a1, a2], [s0]
    B.IOR [a3, a4], [s1]
    B.TEXT body
    BSTART.STD COND, again
    ${random.pick(["addi a0, 16, ->a0", "addi a0, 16, ->a0", "slli a1, 1, ->a1"])}
    ${random.pick(["addi", "subi"])} s3, ${random.pick([0, 1, 4, 16])}, ->s3
    add s0, s1, ->a2
    subi s2, 1, ->s2
    setc.ne s2, zero
    ${exit}
body:
    ${writer.elementWise()}`;
}

/** Arithmetic on floats of one type, in a program that reads the flags after it, and has mostly set the inexact one before. */
export function randomFlags(random, lanes) {
  const [type, letter, scale] = random.pick([
    ["fs", "w", 2],
    ["fs", "w", 2],
    ["fh", "h", 1],
    ["bf", "h", 1],
  ]);
  const to = `->vt.${letter}`;
  const source = () => `vt#${1 + random.below(2)}.reuse.${type}`;
  const line = () =>
    random.pick([
      `v.${random.pick(["fadd", "fmul", "fdiv", "fmax"])} ${source()}, ${source()}, ${to}`,
      `v.${random.pick(["fsqrt", "fexp", "fabs"])} ${source()}, ${to}`,
      `v.fmadd ${source()}, ${source()}, ${source()}, ${to}`,
      `v.flt ${source()}, ${source()}, ->p`,
      `v.rdf${random.pick(["add", "min"])} ${source()}, ->t.d`,
      `l.fmul ri2.${type}, t#1.${type}, ->t.d`,
      `v.s${letter}i vt#1.reuse.u${letter}, [ri1.ud, lc0<<${scale}, 0]`,
    ]);
  const name = { fs: "fp32", fh: "fp16", bf: "bf16" }[type];
  const convert = (shift) =>
    `v.lb [ri0.ud, lc0, lc1.uh<<${shift}], ->vu.w
    v.icvtf.s322${name} vu#1.sw, ${to}`;

  return `
    BSTART.FP
    ${loadConstant(BigInt(arena.start), "a0")}
    ${loadConstant(BigInt(arena.start + reach), "a1")}
    ${loadConstant(random.word(), "a2")}
    addi zero, ${random.pick([2, 2, 2, 4])}, ->t
    scvtf.sd2fs t#1, ->t
    fsqrt.fs t#1, ->t
    BSTART.MSEQ
    B.DIM zero, ${random.pick([1, lanes, 1 + random.below(2 * lanes)])}, ->lb0
    B.DIM zero, 3, ->lb1
    B.IOR [a0, a1, a2], [s0]
    B.TEXT body
    BSTART.STD
    ssrget CSTATE, ->s1
    ${exit}
body:
    ${convert(8)}
    ${convert(9)}
    ${times(1 + random.below(5), line).join("\n")}
    v.rdfadd ${source()}, ->ro0.d
    BSTOP`;
}
