/**
 * Random loops round one separated block. Its pointers, bounds and other inputs start sound, and
 * some drift by an element in each round. So a mistake first appears in a late launch, by the least
 * amount, and its report says in which.
 */
import { exit, loadAddress, loadConstant } from "../../scalar/programs.ts";
import { arena, times } from "../../scalar/random.ts";

const rounds = 14;

/** RI0 and RI1 are arrays of words, RI2 their pitch in bytes, RI3 a limit, RI4 a list of indexes and RI5 a float. */
class BodyWriter {
  constructor(random, columns) {
    this.random = random;
    this.columns = columns;
    this.labels = 0;
  }

  /** Pushes onto T the address of this group's row. */
  row(base) {
    return this.random.oneIn(8)
      ? `l.addi ${base}.ud, 0, ->t.d`
      : `l.mul lc1.uh, ri2.ud, ->t.d\nl.add ${base}.ud, t#1.ud, ->t.d`;
  }

  diagonal() {
    const { random } = this;
    return `v.${random.pick(["add", "sub"])} lc0.uh, lc1.uh<<${random.below(2)}, ->vm.w`;
  }

  /** Pushes an index onto VM. */
  index() {
    const { random, columns } = this;
    const loaded = (type) =>
      `v.l${type}i [ri4.ud, lc0<<${type === "w" ? 2 : 0}, 0], ->vm.w`;
    return random.pick([
      loaded("w"),
      loaded("w"),
      loaded("w"),
      loaded("bu"),
      this.diagonal(),
      `${loaded("w")}\nv.min vm#1.sw, ri3.sw, ->vm.w`,
      `${loaded("w")}\nv.cmp.lt vm#1.reuse.sw, ri3.sw, ->p`,
      "v.srli lc0.uh, 1, ->vm.w",
      "v.andi lc0.uh, 5, ->vm.w",
      "v.xori lc0.uh, 1, ->vm.w",
      "v.rem lc0.uh, ri3.uw, ->vm.w",
      "v.div lc0.uh, ri3.uw, ->vm.w",
      "v.mul lc0.uh, lc1.uh, ->vm.w",
      "v.add lc0.uh, ri3.sw, ->vm.w",
      "v.sub lb0.uh, lc0.uh, ->vm.w",
      "v.subi lc0.uh, 1, ->vm.w\nv.max vm#1.sw, zero.sw, ->vm.w",
      `v.slli lc0.uh, 1, ->vm.w\nv.ori vm#1.uw, ${random.below(3)}, ->vm.w`,
      `v.cmp.lti lc0.uh, ${columns >> 1}, ->p\nv.addi lc0.uh, 1, ->vm.w\nl.subi zero.ud, 1, ->p`,
    ]);
  }

  access(isStore, base) {
    const { random } = this;
    const row = this.row(base);
    const at = (name, address) =>
      isStore
        ? `v.sw${name} vt#1.reuse.uw, ${address}`
        : `v.lw${name} ${address}, ->vt.w`;
    const near = () =>
      at("i", `[t#1.ud, lc0<<2, ${random.pick([0, 0, 0, 0, 4, -4])}]`);
    const once = (address) =>
      isStore ? `l.swi zero.uw, ${address}` : `l.lwi ${address}, ->u.w`;

    return random.pick([
      ...times(8, () => () => `${row}\n${near()}`),
      ...times(
        isStore ? 3 : 5,
        () => () =>
          `${this.index()}\n${row}\n${at("", "[t#1.ud, vm#1.sw<<2]")}`,
      ),
      () => `${row}\n${once("[t#1.ud, 0]")}`,
      () =>
        `${row}\nv.rdmin lc0.uh, ->t.d\nl.add t#2.ud, t#1.ud<<2, ->t.d\n${once("[t#1.ud, 0]")}`,
      () =>
        `${this.index()}\nv.add ${base}.ud, vm#1.sw<<2, ->vm.d\nv.sw.add [vm#1.ud], vt#1.reuse.uw`,
      // A column of a matrix whose rows have a word for each lc1.
      () =>
        `v.mul lc0.uh, lb1.uh, ->vm.w\nv.add vm#1.uw, lc1.uh, ->vm.w\n${at("", `[${base}.ud, vm#1.uw<<2]`)}`,
      () => this.loop(base, at),
    ])();
  }

  /** Each iteration goes down a column, for a fixed number of rows or for a number of its own. */
  loop(base, at) {
    const label = `.Lloop${this.labels++}`;
    return `
      l.addi ${this.random.pick(["lb1.uh", "lb1.uh", "lc1.uh", "ri3.ud"])}, 0, ->u.d
      l.addi ${base}.ud, 0, ->t.d
${label}: ${at("i", "[t#1.ud, lc0<<2, 0]")}
      l.add t#1.ud, ri2.ud, ->t.d
      subi u#1, 1, ->u
      b.lt zero, u#1, ${label}`;
  }

  /** Puts a mask or a branch round some lines, now and then. */
  guarded(lines) {
    const { random } = this;
    if (!random.oneIn(3)) return lines;

    const label = `.Lskip${this.labels++}`;
    const limit = random.pick(["ri3.sw", "zero.sw"]);
    const counter = random.pick(["lc0.uh", "lc0.uh", "lc1.uh"]);
    const test = random.pick(["lt", "ge", "eq", "ne"]);
    const other = `v.cmp.${random.pick(["lti", "gei", "nei"])} lc0.uh, ${random.below(3)}, ->vm.w`;
    const mask = random.pick([
      `v.cmp.${test} ${counter}, ${limit}, ->p`,
      `v.cmp.${test} ${counter}, ${limit}, ->p`,
      `${this.diagonal()}\nv.cmp.${test} vm#1.sw, ${limit}, ->p`,
      `v.cmp.${test} ${counter}, ${limit}, ->vm.w\n${other}
      v.${random.pick(["and", "or"])} vm#1.uw, vm#2.uw, ->vm.w
      v.cmp.${random.pick(["nei", "eqi"])} vm#1.uw, ${random.below(2)}, ->p`,
    ]);
    return random.oneIn(3)
      ? `l.addi ${counter}, 0, ->t.d\nl.addi ${limit}, 0, ->t.d\nb.${test} t#2, t#1, ${label}\n${lines}\n${label}:`
      : `${mask}\n${lines}\n${random.pick(["", "l.subi zero.ud, 1, ->p"])}`;
  }

  body() {
    const { random } = this;
    const loads = times(1 + random.below(2), () =>
      this.guarded(
        this.access(false, random.pick(["ri0", "ri0", "ri0", "ri1"])),
      ),
    );
    const stores = times(random.pick([0, 1, 1, 1, 1, 2]), () =>
      this.guarded(this.access(true, random.oneIn(20) ? "ri4" : "ri1")),
    );
    return [
      "v.addi lc0.uh, 1, ->vt.w",
      ...loads,
      "v.fadd vt#1.fs, ri5.fs, ->vt.w",
      "v.andi vt#1.uw, 3, ->vt.w",
      ...stores,
      "BSTOP",
    ].join("\n");
  }
}

/** Runs the blocks only in one late round. s0 counts the rounds. */
const late = (random, blocks) => `
    BSTART.STD COND, 1f; setc.nei s0, ${4 + random.below(rounds - 6)}
    ${blocks}
1:`;

const call = (name, setUp) => `BSTART.STD CALL, ${name}, ra=2f\n${setUp}\n2:`;

/** Returns the source, and how many bytes of `x` are written if the host is to make it an unwritten array. */
export function driftingLaunches(random) {
  const [columns, rows] = [1 + random.below(10), 1 + random.below(3)];
  const pitch = 4 * (columns + random.pick([0, 0, 1, 3, 6]));
  const used = pitch * rows;
  const slack = () => 4 * random.pick([1, 2, 3, 5, 8, 40]);
  const size = 8 + used + slack();
  const place = random.pick([
    "symbols",
    "symbols",
    "one array",
    "heap",
    "unwritten",
    "nowhere",
  ]);

  const starts = {
    heap: `${call("malloc", `addi zero, ${size}, ->a0`)} BSTART.STD; addi a0, 8, ->s1; ${loadAddress("y", "s2")}; addi s2, 8, ->s2`,
    nowhere: `BSTART.STD; ${loadConstant(BigInt(arena.start + 64), "s1")}; addi s1, ${random.pick([0, used + slack()])}, ->s2`,
    "one array": `BSTART.STD; ${loadAddress("pool", "s1")}; addi s1, 64, ->s1; addi s1, ${random.pick([0, used + slack()])}, ->s2`,
  };
  // The stores start in the written part of `x`, or just reach beyond it.
  if (place === "unwritten" && pitch % 8 === 0)
    starts[place] =
      `BSTART.STD; ${loadAddress("y", "s1")}; ${loadAddress("x", "s2")}; addi s1, 8, ->s1; addi s2, ${size - used + 4 * (columns % 4)}, ->s2`;
  const start =
    starts[place] ??
    `BSTART.STD; ${loadAddress("x", "s1")}; ${loadAddress("y", "s2")}; addi s1, 8, ->s1; addi s2, 8, ->s2`;

  const step = (register, by) =>
    `BSTART.STD; ${by < 0 ? "subi" : "addi"} ${register}, ${Math.abs(by)}, ->${register}`;
  const drift = () =>
    random.pick([
      () => step("s1", random.pick([4, 4, -4])),
      () => step("s2", random.pick([4, -4])),
      () => `${step("s1", 4)}\n${step("s2", 4)}`,
      () => late(random, "BSTART.STD; lwi [s8, 4], ->t; swi t#1, [s8, 0]"),
      () => step("s3", -4),
      () => step("s4", 1),
      () => step("s5", 1),
      () => late(random, step("s6", 1)),
      () => late(random, "BSTART.STD; slli s7, 8, ->s7"),
      () =>
        late(
          random,
          `BSTART.STD; addi s1, 0, ->t; addi s2, 0, ->s1; addi t#1, ${random.pick([0, 4])}, ->s2`,
        ),
      () =>
        `BSTART.STD; lwi [s8, ${4 * (columns - 1)}], ->t; addi t#1, 1, ->t; swi t#1, [s8, ${4 * (columns - 1)}]`,
    ])();
  const release = () =>
    late(
      random,
      random.pick([
        call("free", "subi s1, 8, ->a0"),
        call("realloc", `subi s1, 8, ->a0; addi zero, ${4 + used}, ->a1`),
      ]),
    );
  const changes =
    place === "heap" ? [release()] : times(1 + random.below(2), drift);
  const isFixed = random.oneIn(3);

  const source = `
    ${start}
    BSTART.STD
    addi zero, 0, ->s0; addi zero, ${pitch}, ->s3; addi zero, ${1 + random.below(columns)}, ->s4
    addi zero, ${columns}, ->s5; addi zero, ${rows}, ->s6; lui 0x3f800, ->s7; ${loadAddress("indexes", "s8")}
.Lround:
    BSTART.${random.pick(["MPAR", "MPAR", "MSEQ"])}
    ${random.oneIn(8) ? "B.CATR dr" : ""}
    B.DIM ${isFixed ? `zero, ${columns}` : "s5, 0"}, ->lb0
    B.DIM ${isFixed ? `zero, ${rows}` : "s6, 0"}, ->lb1
    B.IOR [s1, s2, s3], []
    B.IOR [s4, s8, s7], []
    B.TEXT body
    ${changes.join("\n")}
    BSTART.STD COND, .Lround; addi s0, 1, ->s0; setc.lti s0, ${rounds}
    ${exit}
malloc: BSTART.STD RET; ${loadAddress("pool", "a0")}; setc.tgt ra
realloc: BSTART.STD RET; setc.tgt ra
free: BSTART.STD RET; setc.tgt ra; BSTOP
body:
    ${new BodyWriter(random, columns).body()}
    .data
    .balign 8
before: .zero 256
x:  .zero ${size + (place === "unwritten" ? 64 : 0)}
y:  .zero ${8 + used + slack()}
indexes: .word ${times(32, (at) => (at < columns ? (at * 7) % columns : 0)).join(", ")}
pool: .zero 4096`;
  return { source, written: place === "unwritten" ? size : undefined };
}
