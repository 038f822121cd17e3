/**
 * Random kernels of a few accesses. Most give each iteration an element of its
 * own, and some miss by a little, so that many kernels are sound and many have
 * one mistake that no other hides.
 */
import { exit, loadAddress, loadConstant } from "../../scalar/programs.ts";
import { arena, times } from "../../scalar/random.ts";

const tileBytes = 0x2000;
/** Between the two arrays in memory. */
export const apart = 0x8000;

class BodyWriter {
  constructor(random, kind, columns, hasScratch) {
    this.random = random;
    this.scale = random.pick([0, 1, 2, 2, 3]);
    this.pitch = Math.ceil(Math.log2(columns)) + this.scale;
    this.labels = 0;
    this.outputs = [
      "to",
      ...(hasScratch ? ["ts"] : []),
      ...(kind.startsWith("M") ? ["ri1.ud", "ri1.ud", "ri0.ud"] : []),
    ];
  }

  /** The end of a mnemonic, an address, and what prepares it. VU holds the iteration's number. */
  address(base, scale, isStore) {
    const { random } = this;
    const unscaled = isStore && scale > 0 ? ".u" : "";
    const space = base.startsWith("ri") ? "" : ".local";
    const row = `lc1.uh<<${this.pitch}`;
    const indexed = (line) => [
      space,
      `[${base}, vm#1.uw<<${scale}]`,
      `${line}, ->vm.w\n`,
    ];

    if (!random.oneIn(5))
      return [space, `[${base}, lc0<<${scale}, ${row}]`, ""];
    return random.pick([
      () => indexed("v.mov vu#1.reuse.uw"),
      () => indexed(`v.xori vu#1.reuse.uw, ${random.pick([1, 4, 64])}`),
      () => indexed(`v.andi vu#1.reuse.uw, ${random.pick([0, 63, 126])}`),
      () => [`i${space}`, `[${base}, lc0<<${scale}, 0]`, ""],
      () => [
        unscaled + space,
        `[${base}, lc0<<${scale}, t#1.ud]`,
        `l.slli lc1.uh, ${this.pitch}, ->t.d\naddi t#1, ${random.pick([1, 4, 8, 64, 2044])}, ->t\n`,
      ],
    ])();
  }

  access(isStore) {
    const { random } = this;
    const scale = random.oneIn(12) ? random.below(4) : this.scale;
    const inMemory = this.outputs.filter((base) => base.startsWith("ri"));
    const readable = random.oneIn(4) ? this.outputs : ["ta", ...inMemory];
    const base = random.pick(isStore ? this.outputs : readable);
    const [ending, address, prepare] = this.address(base, scale, isStore);
    const name = "bhwd"[scale] + ending;
    return isStore
      ? `${prepare}v.s${name} vt#1.reuse.ud, ${address}`
      : `${prepare}v.l${name} ${address}, ->vn.d\nv.add vt#1.ud, vn#1.ud, ->vt.d`;
  }

  /** What a group does once, an atomic, a device, a trap, or a read of U. */
  rarity() {
    const { random } = this;
    const offset = random.pick([0, 8, 1024]);
    const inMemory = [
      `v.lw.add [ri1.ud], vu#1.reuse.uw, ->vn.w`,
      `v.lw.add [ri0.ud], vu#1.reuse.uw, ->vn.w`,
      `l.ldi [ri1.ud, ${offset}], ->t.d`,
      `l.sdi lc1.uh, [ri1.ud, ${offset}]`,
      "lui 0x10000, ->t\nl.sbi lc1.uh, [t#1.ud, 0]",
      "l.slli lc1.uh, 40, ->t.d\nv.lw [ri0.ud, lc0<<2, t#1.ud], ->vn.w",
    ];
    return random.pick([
      `l.ldi.local [${random.pick(["ta", "to"])}, ${offset}], ->t.d`,
      `l.sdi.local lc1.uh, [to, ${offset}]`,
      "addi zero, 1, ->u",
      "addi zero, 1, ->u\naddi u#1, 1, ->t",
      "addi u#1, 1, ->t",
      ...(this.outputs.includes("ri0.ud") ? inMemory : []),
    ]);
  }

  masking() {
    const { random } = this;
    return random.pick([
      `v.cmp.${random.pick(["lti", "gei"])} vu#1.reuse.sw, ${random.pick([1, 33, 63, 100])}, ->p`,
      "v.andi lc0.uh, 1, ->vm.w\nv.cmp.eqi vm#1.sw, 0, ->p",
      "l.subi zero.ud, 1, ->p",
    ]);
  }

  skip() {
    const label = `.Lbody${this.labels++}`;
    const branch = this.random.pick(["b.eq", "b.ne"]);
    return `l.addi lc1.uh, 0, ->t.d\n${branch} t#1, zero, ${label}\n${this.line()}\n${label}:`;
  }

  line() {
    const { random } = this;
    return random.pick([
      ...Array(4).fill(() => this.access(false)),
      ...Array(3).fill(() => this.access(true)),
      () => this.rarity(),
      () => this.masking(),
      () => this.skip(),
    ])();
  }

  body() {
    const { random } = this;
    const isElementWise = random.oneIn(3);
    const lines = times(random.below(5), () =>
      isElementWise ? this.access(false) : this.line(),
    );
    return [
      `v.add lc0.uh, lc1.uh<<${this.pitch - this.scale}, ->vu.w`,
      `v.addi ${random.pick(["lc0.uh", "zero.ud"])}, 1, ->vt.d`,
      ...lines,
      this.access(true),
      "BSTOP",
    ].join("\n");
  }
}

/** Fills a tile or most of it, runs a random body once or twice, and reads what that wrote. */
export function randomKernel(random, lanes, hasSymbols) {
  const kind = random.pick(["MPAR", "MPAR", "MSEQ", "VPAR", "VSEQ"]);
  const columns = random.pick([lanes, 2 * lanes, 1 + random.below(128), 128]);
  const rows = 1 + random.below(3);
  const hasScratch = columns * rows <= 16 * lanes && random.oneIn(2);
  const writer = new BodyWriter(random, kind, columns, hasScratch);
  // The arrays often cross from one page into the next.
  const first = arena.start + 0x4000 - random.pick([0, 8, 64, 256]);
  const second = first + random.pick([apart, apart, apart, 0, 8, 256]);
  const launch = `
    BSTART.${kind}
    ${random.oneIn(6) ? "B.CATR dr" : ""}
    B.DIM zero, ${columns}, ->lb0
    B.DIM zero, ${rows}, ->lb1
    ${hasScratch ? "B.IOT n#1.reuse, ->t<8KB>\nB.IOT last, ->s<8KB>" : "B.IOT n#1.reuse, last, ->t<8KB>"}
    B.IOR [a0, a1], []
    B.TEXT body`;

  // Symbols have bounds, and one that is only read needs no check for races.
  const bases = hasSymbols
    ? [loadAddress("x", "a0"), loadAddress(second === first ? "x" : "y", "a1")]
    : [loadConstant(BigInt(first), "a0"), loadConstant(BigInt(second), "a1")];

  return `
    BSTART.STD
    ${bases.join("\n")}
    BSTART.VPAR
    B.DIM zero, ${random.oneIn(5) ? 1 + random.below(64) : tileBytes / 16}, ->lb0
    B.IOT last, ->n<8KB>
    B.TEXT fill
    ${launch.repeat(1 + random.below(2))}
    BSTART.MSEQ
    B.DIM zero, ${random.pick([1, columns]) << writer.scale}, ->lb0
    B.IOT t#1, last
    B.IOR [a1], []
    B.TEXT drain
    ${exit}
body:
    ${writer.body()}
fill:
    v.sdi.local lc0.uh, [to, lc0<<3, 0]
    BSTOP
drain:
    v.lbi.local [ta, lc0, 0], ->vt.b
    v.sbi vt#1.ub, [ri0.ud, lc0, 0]
    BSTOP
    .bss
    .balign 8
x:  .zero 8192
y:  .zero 8192`;
}
