/**
 * Random bodies of the shapes that the JIT looks for: shuffles with known patterns, loops that can be
 * unrolled, indexes that follow from lc0, and reductions that fit a word. Others only just miss them.
 */
import { exit } from "../scalar/programs.ts";
import { arena, times } from "../scalar/random.ts";

export function randomShapes(random) {
  const pick = (options) => random.pick(options);
  const below = (limit) => random.below(limit);
  const length = pick([3, 7, 16, 24, 64, 64, 67, 100, 128, 200]);
  let labels = 0;

  /** Each statement changes %x, which is stored at the end. */
  const mix = (type) => `v.madd %x.uw, ri3.uw, %y.${type}, ->%x.w`;
  const mixWide = `v.srai %y.sd, 29, ->%z.d
    v.xor %y.ud, %z.ud, ->%y.w
    ${mix("uw")}`;
  const loaded = () => {
    const scale = below(4);
    const sign = scale < 3 ? pick(["", "u"]) : "";
    return `v.l${"bhwd"[scale]}${sign}i [ri0.ud, lc0<<${scale}, ${8 * below(9)}], ->%y.d`;
  };

  const shuffled = (source, way = pick(["up", "down", "idx", "bfly"])) => {
    const segment = pick(["zero.ub", "zero.ub", "%step.ub", "lb1.uh"]);
    const operands = way === "bfly" ? source : `${source}, ${segment}`;
    return random.oneIn(2)
      ? `v.shfli.${way} ${operands}, ${pick([0, 1, 2, 3, 4, 5, 8, 16, 31, 63, 64])}`
      : `v.shfl.${way} ${operands}, ${pick(["%step.ub", "%step.ub", "%lane.ub", "lc1.uh"])}`;
  };
  const shuffle = () =>
    pick([
      `${shuffled("%x.uw")}, ->%y.w\n${mix("uw")}`,
      `${loaded()}\n${shuffled("%y.ud")}, ->%y.d\n${mixWide}`,
      `v.addi %x.uw, 0, ->%y.b\n${shuffled("%y.sb")}, ->%y.w\n${mix("uw")}`,
      `v.fadd %x.fs, %x.fs, ->%y.w\n${shuffled("%y.uw")}, ->%z.w
      v.fsub %y.fs, %z.fs, ->%y.w\n${mix("uw")}`,
      `${shuffled("%x.uw", "idx")}, ->t.d
      v.add %x.uw, t#1.uw, ->%x.w`,
    ]);

  const ofLane = () =>
    `${pick([
      `v.andi lc0.uh, ${pick([1, 2, 6, 16, 63, 64])}, ->%y.w`,
      `v.cmp.geu %lane.ub, %step.ub, ->%y.w`,
      `v.subi %lane.ub, ${below(70)}, ->%y.w`,
    ])}
    v.csel %y.uw, %y.sw, %x.uw, ->%y.w\n${mix("uw")}`;

  const indexed = () => {
    const operation = (kinds) =>
      pick(
        [
          `v.${pick(["andi", "xori", "ori"])} %i.uw, ${pick([1, 2, 3, 5, 12, 31, 126])}`,
          `v.${pick(["srli", "srli", "srai", "slli"])} %i.uw, ${below(3)}`,
          `v.addi %i.uw, ${below(9)}`,
          `v.${pick(["add", "and", "xor", "max"])} %i.uw, ${pick(["lc0.uh", "lc1.uh", "%lane.ub"])}`,
          "v.and %i.uw, %x.uw",
          "v.mul %i.uw, lb1.uh",
          "v.sub lb0.uh, %i.uw",
        ].slice(0, kinds),
      );
    const scale = below(4);
    const address = `[${pick(["ri0", "ri0", "ri1"])}.ud, %i.sw<<${scale}]`;
    const access = random.oneIn(4)
      ? `v.s${"bhwd"[scale]} %x.uw, ${address}`
      : `v.l${"bhwd"[scale]} ${address}, ->%y.d\n${mixWide}`;
    return `v.addi lc0.uh, 0, ->%i.w
      ${times(1 + below(3), (at) => `${operation(pick([2, 2 + 3 * at]))}, ->%i.w`).join("\n")}
      ${access}`;
  };

  const strided = () => {
    const scale = below(4);
    return `li ${pick([0, 1, 2, 3, 4, 5, 6, 8, 12, 20, -1, -2, -4, -8])}, ->%s
      v.mul lc0.uh, %s.sd, ->%i.d
      v.l${"bhwd"[scale]} [ri0.ud, %i.sd], ->%y.d\n${mixWide}`;
  };

  /** The rows of an array touch or not. */
  const matrix = () =>
    `li ${length}, ->%s
    v.madd lc1.uh, ${pick(["lb0.uh", "lb0.uh", "%s.uw", "ri4.uw"])}, lc0.uh, ->%i.w
    ${pick([`v.lw [ri0.ud, %i.uw<<2], ->%y.w\n${mix("uw")}`, "v.sw %x.uw, [ri1.ud, %i.uw<<2]"])}`;

  const reduction = () => {
    const letter = pick("bhww");
    const [operator, type] = random.oneIn(3)
      ? [
          pick(["fmax", "fmin", "fadd"]),
          pick({ b: ["fb", "flb"], h: ["fh", "bf"], w: ["fs"] }[letter]),
        ]
      : [pick(["add", "add", "max", "min", "and", "xor"]), pick("su") + letter];
    const source = pick([
      `v.addi %x.uw, 0, ->%y.${letter}`,
      `${loaded()}\nv.mul %y.sd, ${pick(["%y.sd", "lc0.uh"])}, ->%y.${letter}`,
    ]);
    return random.oneIn(3)
      ? `${source}\nv.rd${operator} %y.${type}, ->ro0.d`
      : `${source}\nv.rd${operator} %y.${type}, ->%s.${pick("ddw")}
        v.addi %s.ud, 0, ->%y.d\n${mixWide}`;
  };

  /** The last has a guard, which fails where the result is subnormal. */
  const floats = () =>
    `${loaded()}
    ${pick([
      "v.fclass %y.fd, ->%y.d",
      "v.fclass %x.fs, ->%y.d",
      `v.srai %x.sw, 21, ->%y.w
      v.icvtf.s322fp64 %y.sw, ->%y.d
      v.fexp %y.fd, ->%y.d`,
    ])}\n${mixWide}`;

  const masked = (depth) =>
    `${pick([`v.cmp.geui %lane.ub, ${below(9)}`, "v.cmp.lti %x.sw, 0"])}, ->p
    ${random.oneIn(2) ? "l.addi p, 0, ->%s.d\nl.xori %s.ud, 5, ->p" : ""}
    ${statement(Math.max(depth, 2))}
    l.subi zero.ud, 1, ->p`;

  /** Assigns the count of an outer loop again, so that it has one age where paths join. */
  const keep = (depth) => (depth > 0 ? "addi %count0, 0, ->%count0" : "");

  /** Its trips are constant, or follow from the group's size, or are known only as it runs. */
  const loop = (depth) => {
    const [again, done] = times(2, () => `.Lshape${labels++}`);
    const limit = pick([
      `li ${pick([1, 4, 32, depth > 0 ? 2 : 2 ** 40])}, ->%limit`,
      "v.rdmax %lane.ub, ->%limit.d",
      "v.rdmax %lane.ub, ->%limit.d",
      "l.addi lc1.uh, 1, ->%limit.d",
      "l.addi ri4.ud, 0, ->%limit.d",
    ]);
    const count = `%count${depth}`;
    const pass = `addi ${count}, 0, ->%step\n${statement(depth + 1)}
      slli ${count}, 1, ->${count}\n${keep(depth)}`;
    const rest = pick([
      `${pass}\n${limit}\nb.geu %limit, ${count}, ${again}`,
      `${limit}\nb.ltu %limit, ${count}, ${done}\n${pass}\nj ${again}`,
      `${pass}\nv.cmp.geu %lane.ub, ${count}.uw, ->p\nb.nz ${again}`,
    ]);
    return `li 1, ->${count}\n${again}: ${rest}\n${done}: li 2, ->%step
      l.subi zero.ud, 1, ->p`;
  };

  /** Its vector moves by the same amount in all lanes, or now and then by others. */
  const walk = () => {
    const label = `.Lshape${labels++}`;
    const letter = pick("bhwwd");
    const [index, to] = [`%i.${pick("su")}${letter}`, `->%i.${letter}`];
    const move = pick([
      `v.${pick(["addi", "subi"])} ${index}, ${pick([1, 64, 100])}`,
      `v.add ${index}, ${pick(["lc1.uh", "%count.uw", "lc0.uh"])}`,
      `v.sub lb0.uh, ${index}`,
    ]);
    const offset = letter === "d" || letter === "b" ? index : `%i.s${letter}`;
    return `v.madd lc0.uh, ${pick(["lb1.uh", "%step.uw"])}, lc1.uh, ${to}
      l.addi lc1.uh, 1, ->%count.d
    ${label}:
      v.lw [ri0.ud, ${offset}<<2], ->%y.w\n${mix("uw")}
      ${move}, ${to}
      subi %count, 1, ->%count
      b.ne %count, zero, ${label}
      v.add %x.uw, ${index}, ->%x.w
      li 4, ->%step`;
  };

  /** Lanes drop out at different times, and the mask is restored only afterwards. */
  const divergent = () => {
    const [again, done] = times(2, () => `.Lshape${labels++}`);
    return `v.andi %x.uw, 3, ->%left.w
    ${again}:
      v.cmp.nei %left.uw, 0, ->p
      b.z ${done}
      ${pick(["", "l.addi p, 0, ->%s.d\nl.andi %s.ud, -3, ->p", store()])}
      v.madd %x.uw, ri3.uw, %left.uw, ->%y.w
      v.psel p, %y.uw, %x.uw, ->%x.w
      v.subi %left.uw, 1, ->%left.w
      j ${again}
    ${done}:
      l.subi zero.ud, 1, ->p
      li 1, ->%step`;
  };

  const skip = (depth) => {
    const label = `.Lshape${labels++}`;
    return `l.andi lc1.uh, 1, ->%s.d\nb.eq %s, zero, ${label}\n${statement(2)}\n${keep(depth)}\n${label}: li 3, ->%step`;
  };

  const store = () => `v.swi %x.uw, [ri1.ud, lc0<<2, ${pick([0, 4, 1024])}]`;
  const kinds = [
    shuffle,
    ofLane,
    indexed,
    strided,
    matrix,
    reduction,
    floats,
    store,
  ];
  const simple = [
    ...kinds,
    ...Array(6).fill(pick([shuffle, indexed, matrix, reduction])),
  ];
  const statement = (depth) =>
    pick([
      ...simple,
      ...(depth < 2 ? [masked, loop, loop, skip] : []),
      ...(depth < 1 ? [walk, walk, divergent] : []),
    ])(depth);

  const body = times(1 + below(3), () => statement(0)).join("\n");
  const lane = `v.rdmin lc0.uh, ->%s.d\nv.sub lc0.uh, %s.ud, ->%lane.b`;
  return `
    BSTART.STD
    li ${arena.start + 0x2000}, ->a0
    li ${arena.start + 0x2000 + pick([0, 256, 1024, 0x4000, 0x4000])}, ->a1
    li ${arena.start + 0x1_0000}, ->a2
    li 1664525, ->a3
    li ${length}, ->a4
    li 2, ->a5
    li 7, ->a6
1:  BSTART.${pick(["MSEQ", "MPAR"])} VS16
    ${random.oneIn(4) ? "B.CATR dr" : ""}
    B.DIM ${pick([`zero, ${length}`, "a4, 0"])}, ->lb0
    B.DIM zero, ${2 + below(2)}, ->lb1
    B.IOR [a0, a1, a2], [s0]
    B.IOR [a3, a6], []
    B.TEXT body
    BSTART.STD COND, 1b
    addi a2, 4092, ->a2
    addi a4, ${pick([0, 0, 1, 16])}, ->a4
    addi a6, ${below(2)}, ->a6
    subi a5, 1, ->a5
    setc.ne a5, zero
    ${exit}
body:
    ${body.includes("%lane") ? lane : ""}
    li ${pick([1, 3, 4, 8])}, ->%step
    v.lw [ri0.ud, lc0<<2, lc1.uh<<10], ->%x.w
    ${body}
    v.sw %x.uw, [ri2.ud, lc0<<2, lc1.uh<<10]
    BSTOP`;
}
