/**
 * Random loops round a block whose one or two addresses come from any integer instructions, at any
 * widths, under masks and branches. Its inputs and bounds creep across the numbers at which a
 * narrow register wraps round.
 */
import { exit, loadAddress } from "../../scalar/programs.ts";
import { arena, times } from "../../scalar/random.ts";

/** RI0 starts with this value. */
export const base = arena.start + arena.size / 2;

const rounds = 8;
const starts = [0, 0, 1, 2, 3, 4, 8, -1, -4, 124, 250, -130, 32_760, 65_530];
const counters = ["lc0.uh", "lc0.uh", "lc0.uh", "lc0.sb", "lc1.uh", "lb0.uh"];

class BodyWriter {
  lines = [];
  /** The values so far. Only a vector is held to its width. */
  vectors = [];
  scalars = [];

  constructor(random) {
    this.random = random;
  }

  source(isVector) {
    const { random } = this;
    const sign = random.pick(["u", "s"]);
    const values = isVector && !random.oneIn(5) ? this.vectors : this.scalars;
    if (values.length > 0 && !random.oneIn(3)) {
      const { name, width } = random.pick([values.at(-1), ...values.slice(-2)]);
      return `${name}.${sign}${width}`;
    }
    return random.oneIn(3)
      ? `ri${1 + random.below(2)}.${sign}${random.pick([..."bhwd"])}`
      : random.pick(counters);
  }

  comparison() {
    const { random } = this;
    const test = random.pick(["eq", "ne", "lt", "ge", "ltu", "geu"]);
    return random.oneIn(2)
      ? `cmp.${test} ${this.source(true)}, ${this.source(true)}`
      : `cmp.${test}i ${this.source(true)}, ${random.below(6)}`;
  }

  operation(isVector) {
    const { random } = this;
    const source = () => this.source(isVector);
    const [a, b, small] = [source(), source(), random.below(5)];
    const ofAll = [
      ...times(4, () => `${random.pick(["add", "sub"])} ${a}, ${b}`),
      `add ${a}, ${b}<<${small}`,
      `${random.pick(["mul", "div", "rem", "min", "max"])} ${a}, ${b}`,
      `${random.pick(["and", "or", "xor", "sll", "srl"])} ${a}, ${b}`,
      `${random.pick(["addi", "subi", "andi", "ori", "xori"])} ${a}, ${small}`,
      `${random.pick(["slli", "srli", "srai"])} ${a}, ${small}`,
      `${random.pick(["lbu", "lb"])} [ri3.ud, ${random.pick(counters)}]`,
    ];
    const ofVectors = [
      this.comparison(),
      `csel ${a}, ${b}, ${source()}`,
      `madd ${a}, ${b}, ${source()}`,
      `psel p, ${a}, ${b}`,
      `shfl.up ${a}, zero.ub, ${b}`,
    ];
    return random.pick(isVector ? [...ofAll, ...ofVectors] : ofAll);
  }

  compute() {
    const { random, vectors, scalars } = this;
    const isVector = !random.oneIn(4);
    const name = `%value${this.lines.length}`;
    const width = random.pick([..."bhwwwd"]);
    const isReduced = !isVector && random.oneIn(4);
    const work = isReduced
      ? `v.${random.pick(["rdmin", "rdmax", "rdor"])} ${random.pick(counters)}`
      : `${isVector ? "v" : "l"}.${this.operation(isVector)}`;
    this.lines.push(`${work}, ->${name}.${width}`);
    (isVector ? vectors : scalars).push({ name, width });
  }

  control() {
    const { random } = this;
    const branch = () => `
      l.addi ${this.source(false)}, 0, ->%left.d
      l.addi ${this.source(false)}, 0, ->%right.d
      b.${random.pick(["eq", "ne", "lt", "ge", "ltu"])} %left, %right, .Lend`;
    const mask = () => `v.${this.comparison()}, ->p`;
    const unmask = () => "l.subi zero.ud, 1, ->p";
    this.lines.push(random.pick([mask, mask, mask, branch, unmask])());
  }

  access() {
    const { random } = this;
    const isVector = !random.oneIn(6);
    const unit = isVector ? "v" : "l";
    const address = `[ri0.ud, ${this.source(isVector)}]`;
    const size = random.pick(["b", "b", "h.u"]);
    this.lines.push(
      random.oneIn(2)
        ? `${unit}.l${size[0]} ${address}, ->%loaded${this.lines.length}.h`
        : `${unit}.s${size} ${isVector ? "lc0.uh" : "lc1.uh"}, ${address}`,
    );
  }

  body() {
    const { random } = this;
    times(random.pick([1, 1, 2]), () => {
      times(1 + random.below(4), () =>
        random.oneIn(3) ? this.control() : this.compute(),
      );
      this.access();
    });
    return `${this.lines.join("\n")}\n.Lend: BSTOP`;
  }
}

export function computedAddresses(random) {
  const creep = (register, steps) =>
    `addi ${register}, 2, ->t; subi t#1, ${2 - random.pick(steps)}, ->${register}`;
  return `
    BSTART.STD
    li ${base}, ->s1; li ${random.pick(starts)}, ->s2; li ${random.pick(starts)}, ->s3
    li ${1 + random.below(9)}, ->s4; li ${1 + random.below(3)}, ->s5; ${loadAddress("x", "s6")}
    li ${rounds}, ->s0
1:  BSTART.${random.pick(["MPAR", "MSEQ"])} VS16
    ${random.oneIn(6) ? "B.CATR dr" : ""}
    B.DIM s4, 0, ->lb0
    B.DIM s5, 0, ->lb1
    B.IOR [s1, s2, s3], []
    B.IOR [s6], []
    B.TEXT body
    BSTART.STD COND, 1b
    ${creep("s2", [0, 1, 1, -1])}; ${creep("s3", [0, 0, 2, -1])}
    ${creep("s1", [0, 0, 1, 2])}; ${creep("s4", [0, 0, 1])}; ${creep("s5", [0, 0, 0, 0, 1])}
    lbi [s6, 1], ->t; addi t#1, ${random.pick([0, 0, 1, 40])}, ->t; sbi t#1, [s6, 1]
    subi s0, 1, ->s0; setc.ne s0, zero
    ${exit}
body:
    ${new BodyWriter(random).body()}
    .data
x:  .byte ${times(24, (at) => (at * 5) % 24).join(", ")}
pool: .zero 1024`;
}
