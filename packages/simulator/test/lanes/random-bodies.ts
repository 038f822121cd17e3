/**
 * Random bodies. Each hand keeps one width and is filled first, and an
 * entry is released only when it is about to leave its queue, so that nearly all
 * bodies are legal on every path. A few accesses are made to stray.
 */
import { times } from "../scalar/random.ts";

const letters = { 64: "d", 32: "w", 16: "h", 8: "b" };
const floatNames = {
  64: ["fd"],
  32: ["fs"],
  16: ["fh", "bf"],
  8: ["fb", "flb"],
};
const hands = ["vt", "vu", "vm", "vn"];
const tests = ["eq", "ne", "lt", "ge", "ltu", "geu", "and", "or"];

/** Accesses stay within this many bytes of their base. */
export const reach = 0x2000;

export class BodyWriter {
  constructor(random, isMemoryBlock, hasTiles = true) {
    this.hasTiles = hasTiles;
    this.random = random;
    this.isMemoryBlock = isMemoryBlock;
    this.widths = [32, 32, random.pick([32, 64, 64]), random.pick([8, 16, 32])];
    this.labels = 0;
  }

  hand(isWanted = () => true) {
    const fitting = hands.filter((_, at) => isWanted(this.widths[at]));
    const name = this.random.pick(fitting);
    return name && { name, bits: this.widths[hands.indexOf(name)] };
  }

  vector({ name }, destination) {
    const distance = 1 + this.random.below(4);
    const leaves = distance === 4 && name === destination?.name;
    return `${name}#${distance}${leaves || this.random.oneIn(1500) ? "" : ".reuse"}`;
  }

  scalar() {
    return this.random.pick([
      "ri2",
      "ri3",
      "ri4",
      "t#1",
      "t#3",
      "u#1",
      "p",
      "lb0",
      "lc1",
      "lc0",
      "lc2",
      "zero",
    ]);
  }

  integer(destination, sign = this.random.pick("su")) {
    const hand = this.hand();
    return this.random.oneIn(4)
      ? `${this.scalar()}.${sign}${this.random.pick("dwwhb")}`
      : `${this.vector(hand, destination)}.${sign}${letters[hand.bits]}`;
  }

  /** Sources of one floating-point type, and a destination of their width. */
  floats(count) {
    const to = this.hand();
    const type = this.random.pick(floatNames[to.bits]);
    const source = () =>
      this.random.oneIn(6)
        ? "ri3"
        : this.vector(this.hand((bits) => bits === to.bits));
    return {
      sources: times(count, () => `${source()}.${type}`).join(", "),
      to: target(to),
    };
  }

  arithmetic() {
    const { random } = this;
    const to = this.hand();
    const source = (sign) => this.integer(to, sign);
    const sign = random.pick("su");
    const line = random.pick([
      () =>
        `v.${random.pick(["add", "sub"])} ${source()}, ${source()}${random.pick(["", ".neg", "<<3"])}`,
      () =>
        `v.${random.pick(["and", "or", "xor"])} ${source()}, ${source()}${random.pick(["", ".not", "<<31"])}`,
      () =>
        `v.${random.pick(["sll", "srl", "sra", "mul", "max", "min"])} ${source()}, ${source()}`,
      () => `v.${random.pick(["div", "rem"])} ${source(sign)}, ${source(sign)}`,
      () =>
        `v.${random.pick(["slli", "srli", "srai"])} ${source()}, ${random.pick([0, 1, 7, 31, 32, 45])}`,
      () =>
        `v.${random.pick(["addi", "subi", "andi", "xori"])} ${source()}, ${random.below(2048)}`,
      () => `v.cmp.${random.pick(tests)} ${source()}, ${source()}`,
      () =>
        `v.${random.pick(["madd", "csel"])} ${source()}, ${source()}, ${source()}`,
      () => `v.psel ${random.pick(["p", "ri4.ud"])}, ${source()}, ${source()}`,
      () => `v.mov ${source()}`,
      () =>
        `v.${random.pick(["bxu", "bxs", "bic", "bis", "clz", "ctz", "bcnt"])} ${source()}, ${random.below(8)}, ${1 + random.below(8)}`,
      () =>
        `v.shfli.${random.pick(["up", "down", "idx"])} ${source()}, ${random.pick(["zero.ud", source()])}, ${random.below(9)}`,
      () =>
        `v.shfl.${random.pick(["up", "down", "idx"])} ${source()}, zero.ub, t#1.ub`,
      () => `v.shfl.bfly ${source()}, ${random.pick(["lc1.uh", source()])}`,
    ])();
    return `${line}, ${target(to)}${/^v\.(add|sub) /.test(line) && random.oneIn(4) ? ", sat" : ""}`;
  }

  floatArithmetic() {
    const { random } = this;
    const [count, names] = random.pick([
      [1, ["fabs", "fsqrt", "frecip", "fexp"]],
      [2, ["fadd", "fsub", "fmul", "fdiv"]],
      [2, ["fmax", "fmin", "feq", "fne", "flt", "fge"]],
      [3, ["fmadd", "fmsub", "fnmadd", "fnmsub"]],
    ]);
    const { sources, to } = this.floats(count);
    const options =
      names.length < 6 && random.oneIn(6)
        ? `, ${random.pick(["RTZ", "RNE", "RUP, sat", "sat"])}`
        : "";
    return `v.${random.pick(names)} ${sources}, ${to}${options}`;
  }

  conversion() {
    const from = this.vector(this.hand((bits) => bits === 32));
    return this.random.pick([
      `v.icvtf.s322fp32 ${from}.sw, ->vt.w`,
      `v.icvtf.u322fp32 ${from}.uw, ->vu.w`,
      `v.fcvti.fp322s32 ${from}.fs, ->vt.w, RTZ`,
    ]);
  }

  /** Instructions that compute an index, and the operand that reads it. Most stay in bounds. */
  index(isLocal) {
    const { random } = this;
    const byte = `v.andi ${this.integer()}, 255, ->vu.w`;
    const shift = 1 + random.below(3);
    const [prepare, sign = "u"] = random.pick([
      [byte],
      [byte],
      [
        `addi zero, 200, ->t\nv.min ${this.integer(undefined, "u")}, t#1.uw, ->vu.w`,
      ],
      [`${byte}\nv.subi vu#1.reuse.uw, ${isLocal ? 0 : 99}, ->vu.w`, "s"],
      ["v.sub lb0.uh, lc0.uh, ->vu.w", "s"],
      [`v.mul lc0.uh, ${random.pick(["lb1", "lc1"])}.uh, ->vu.w`],
      // The first lanes would be out of bounds.
      [
        `v.cmp.geui lc0.uh, ${shift}, ->p\nv.subi lc0.uh, ${shift}, ->vu.w`,
        random.pick("su"),
      ],
    ]);
    return [prepare, `vu#1.reuse.${sign}w`];
  }

  /** The end of a mnemonic, the address, and any instructions that prepare it. */
  address(bits, isStore) {
    const { random } = this;
    const isLocal = !this.isMemoryBlock || (this.hasTiles && random.oneIn(3));
    const tiles =
      isStore && !random.oneIn(200) ? ["to", "ts"] : ["to", "ts", "ta"];
    const base = isLocal
      ? random.pick(tiles)
      : random.pick(["ri0.ud", "ri1.ud"]);
    const space = isLocal ? ".local" : "";
    const scale = Math.log2(bits / 8);
    const unscaled = scale > 0 ? ".u" : "";

    if (random.oneIn(3)) {
      const [prepare, index] = this.index(isLocal);
      if (this.widths[2] < 64 || random.oneIn(2))
        return [space, `[${base}, ${index}<<${scale}]`, `${prepare}\n`];

      const pointer = `v.add ${base}, ${index}<<${scale}, ->vm.d`;
      const address = `[vm#1.reuse.ud, ${random.pick([0, 8, 24])}]`;
      return [`i${space}`, address, `${prepare}\n${pointer}\n`];
    }
    if (random.oneIn(6)) {
      const index = random.pick(["lc0.uh", "lc0.uh", "lc0.ub", "lc1.uh"]);
      return [space, `[${base}, ${index}<<${scale + random.below(3)}]`, ""];
    }
    if (random.oneIn(4))
      return [space, `[${base}, lc0<<${scale}, lc1.uh<<6]`, ""];

    const stray = random.pick([-8, reach - 64, 0x7f_fff0]);
    const offset = random.oneIn(40)
      ? stray
      : random.pick([0, 0, 0, 1, 4, 8, 16, 600]);
    return [`i${unscaled}${space}`, `[${base}, lc0<<${scale}, ${offset}]`, ""];
  }

  access() {
    const { random } = this;
    const hand = this.hand();
    const bits = random.pick(
      [8, 16, 32, 32, 64].filter((size) => size <= hand.bits),
    );
    const isStore = random.oneIn(2);
    const [ending, address, prepare] = this.address(bits, isStore);
    const unsigned = bits < 64 && random.oneIn(2) ? "u" : "";
    return isStore
      ? `${prepare}v.s${letters[bits]}${ending} ${this.integer()}, ${address}`
      : `${prepare}v.l${letters[bits]}${unsigned}${ending} ${address}, ${target(hand)}`;
  }

  atomic() {
    const { random } = this;
    const operation = random.pick(["add", "xor", "max", "min"]);
    const operand = `${this.vector({ name: "vu" })}.${random.pick("su")}w`;
    const update = (address) =>
      random.pick([
        `v.lw.${operation} [${address}], ${operand}, ->vt.w`,
        `v.sw.${operation} [${address}], ${operand}`,
        `v.sd.${operation} [${address}], ri2.sd`,
      ]);
    if (this.widths[2] < 64 || random.oneIn(3))
      return update(random.oneIn(40) ? "ri4.ud" : "ri1.ud");

    const [prepare, index] = this.index(false);
    const pointer = `v.add ri1.ud, ${index}<<${random.oneIn(20) ? 1 : 3}, ->vm.d`;
    return `${prepare}\n${pointer}\n${update("vm#1.reuse.ud")}`;
  }

  reduction(to) {
    const { random } = this;
    return random.oneIn(3)
      ? `v.rdf${random.pick(["add", "max", "min"])} ${this.floats(1).sources}, ->${to}.d`
      : `v.rd${random.pick(["add", "and", "or", "xor", "max", "min"])} ${this.integer()}, ->${to}.d`;
  }

  masking() {
    return this.random.pick([
      () =>
        `v.cmp.${this.random.pick(tests)} ${this.integer()}, ${this.integer()}, ->p`,
      () => `v.flt ${this.floats(2).sources}, ->p`,
      () => `v.cmp.ltui lc0.uh, ${this.random.below(99)}, ->p`,
      () => `l.addi p, 0, ->t.d\n${this.masking()}\nl.xor p, t#1.ud, ->p`,
      () => `l.xori p, -1, ->p`,
      () => `l.addi ri4.ud, 0, ->p`,
      () => `l.subi zero.ud, 1, ->p`,
      () => `l.subi zero.ud, 1, ->p`,
    ])();
  }

  onScalars() {
    return this.random.pick([
      () =>
        `l.add ${this.integer()}, ${this.integer()}, ->t.${this.random.pick("dw")}`,
      () => "addi t#2, 5, ->t",
      () => "l.sdi.local t#1.ud, [to, 16]",
      () => "l.ldi.local [to, 8], ->t.d",
      () => this.reduction("t"),
      ...(this.isMemoryBlock
        ? [() => "l.lwi [ri1.ud, 8], ->t.d", () => "l.swi t#1.uw, [ri1.ud, 4]"]
        : []),
    ])();
  }

  skip(depth) {
    const label = `.Lbody${this.labels++}`;
    const branch = this.random.pick([
      "b.z",
      "b.nz",
      "b.lt t#1, t#2,",
      "b.ne t#1, zero,",
    ]);
    return `${branch} ${label}\n${this.lines(4, depth + 1)}\n${label}:`;
  }

  /** U holds the count, and nothing else pushes onto it. */
  loop() {
    const label = `.Lbody${this.labels++}`;
    return `addi zero, 3, ->u\n${label}:\n${this.lines(5, 1)}\nsubi u#1, 1, ->u\nb.ne u#1, zero, ${label}`;
  }

  /** Lanes drop out as their counts in VU run down. */
  divergentLoop() {
    const [again, done] = times(2, () => `.Lbody${this.labels++}`);
    return `
      v.andi ${this.integer()}, 3, ->vu.w
      l.addi p, 0, ->u.d
    ${again}:
      v.cmp.nei vu#1.reuse.uw, 0, ->p
      b.z ${done}
      v.add vt#1.reuse.uw, vu#1.reuse.uw, ->vt.w
      v.psel p, vt#1.reuse.uw, vt#2.reuse.uw, ->vt.w
      v.subi vu#1.reuse.uw, 1, ->vu.w
      j ${again}
    ${done}:
      l.addi u#1.ud, 0, ->p`;
  }

  lines(count, depth) {
    const kinds = [
      ...Array(6).fill(this.arithmetic),
      ...Array(4).fill(this.floatArithmetic),
      ...Array(4).fill(this.access),
      this.conversion,
      this.masking,
      this.onScalars,
      ...(this.isMemoryBlock ? [this.atomic] : []),
      ...(depth < 2 ? [this.skip] : []),
      ...(depth < 1 ? [this.loop, this.divergentLoop] : []),
    ];
    return times(1 + this.random.below(count), () =>
      this.random.pick(kinds).call(this, depth),
    ).join("\n");
  }

  /** A short body without branches, whose groups may be coalesced. Its arrays are apart, the same, or overlap. */
  elementWise() {
    const { random } = this;
    const element = (bases, bits) => {
      const usable = bases.filter(
        (name) => this.hasTiles || name.startsWith("ri"),
      );
      const base = random.pick(this.isMemoryBlock ? usable : bases.slice(-1));
      const offset = random.oneIn(20)
        ? reach - 64
        : random.pick([0, 0, 0, 0, 0, 0, 16, 256]);
      const space = base.startsWith("ri") ? "" : ".local";
      return [space, `[${base}, lc0<<${Math.log2(bits / 8)}, ${offset}]`];
    };
    const load = (name, bits, bases) => {
      const [space, address] = element(bases, bits);
      return `v.l${letters[bits]}i${space} ${address}, ${target({ name, bits })}`;
    };
    const fillHand = (name, hand) =>
      times(4, (at) =>
        hand < 2 && at === 3
          ? load(name, 32, [
              "ri0.ud",
              "ri1.ud",
              "ta",
              random.pick(["ta", "to", "to1"]),
            ])
          : `v.addi lc0.uh, ${random.below(999)}, ${target({ name, bits: this.widths[hand] })}`,
      );
    const scalars = [
      "addi t#1, 5, ->t",
      "l.addi lc1.uh, 1, ->t.d",
      "l.addi lc0.uh, 1, ->t.d",
      this.hasTiles ? "l.ldi.local [to, 8], ->t.d" : "l.ldi [ri0.ud, 8], ->t.d",
    ];
    const kinds = [
      ...[this.arithmetic, this.floatArithmetic, this.masking],
      ...[this.access, this.access, this.access],
      ...(this.isMemoryBlock ? [this.atomic] : []),
    ];
    const bits = random.pick([8, 16, 32, 32, 32, 64]);
    const [space, address] = element(["ri1.ud", "ri1.ud", "to"], bits);

    return [
      ...hands.flatMap(fillHand),
      random.pick(scalars),
      "v.add vt#1.reuse.uw, vu#1.reuse.uw, ->vt.w",
      ...times(random.below(5), () => random.pick(kinds).call(this)),
      ...["ro0", "ro1"].map((to) =>
        random.oneIn(2) ? this.reduction(to) : "",
      ),
      `v.xor vt#1.uw, ${this.integer()}, ->vt.w`,
      "v.add vt#1.uw, t#1.uw, ->vt.w",
      `v.s${letters[bits]}i${space} vt#1.uw, ${address}`,
      "BSTOP",
    ].join("\n");
  }

  body(overruns) {
    const everyEntry = (make) =>
      hands.flatMap((name, hand) =>
        times(4, (at) =>
          make({ name, bits: this.widths[hand] }, at, 4 * hand + at),
        ),
      );
    const element = ({ bits }, offset) =>
      `lc0<<${Math.log2(bits / 8)}, ${offset}`;

    return [
      ...everyEntry(
        (hand, _, index) =>
          `v.l${letters[hand.bits]}i.local [ta, ${element(hand, 256 * index)}], ${target(hand)}`,
      ),
      this.lines(24, 0),
      // All but the first two lanes run over the end of the tile.
      overruns ? `v.swi.local zero.uw, [to, lc0<<2, ${reach - 8}]` : "",
      this.reduction("ro0"),
      this.reduction("ro1"),
      // Some entries are left alone, so that not every value is live to the end.
      "l.subi zero.ud, 1, ->p",
      ...everyEntry((hand, at, index) => {
        const letter = letters[hand.bits];
        const store = `v.s${letter}i.local ${hand.name}#${at + 1}.u${letter}, [to2, ${element(hand, 2048 * index)}]`;
        return at < 2 || this.random.oneIn(2) ? store : "";
      }),
      "BSTOP",
    ].join("\n");
  }
}

const target = ({ name, bits }) => `->${name}.${letters[bits]}`;
