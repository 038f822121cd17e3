/**
 * Random legal programs that end. Every cycle passes a counter, and a function
 * calls only later ones, or itself to a set depth.
 *
 * s0 points into the arena, and s1 at the end of memory. s2 to s4 count the turns
 * of loops, and s5 the depth of recursion. s6 and s7 hold the stack pointer and
 * the target of an escape from it.
 */
import { exit, loadAddress, mapped } from "./programs.ts";
import { arena, times } from "./random.ts";
import { RandomInstructions } from "./random-instructions.ts";

const functionCount = 4;
const counters = ["s2", "s3", "s4"];
const frame = "[ra ~ s4], sp!, 64";

export function randomProgram(random, dialect, usesFloatState = false) {
  return new Generator(random, dialect, usesFloatState).program();
}

class Generator {
  #random;
  #instructions;
  #usesFloatState;
  #lines = [];
  #labels = 0;
  /** The function being written, the main program being zero. */
  #function = 0;

  constructor(random, dialect, usesFloatState) {
    this.#random = random;
    this.#usesFloatState = usesFloatState;
    this.#instructions = new RandomInstructions(
      random,
      dialect,
      usesFloatState,
    );
  }

  program() {
    // The stack starts in the last page of memory.
    this.#emit(`BSTART.STD
      lui ${arena.start >> 12}, ->s0
      hl.ori sp, 4095, ->s1; addi s1, 1, ->s1`);
    if (this.#usesFloatState) this.#emit("ssrset zero, CSTATE");
    this.#loop(0, 4);
    this.#ending();

    for (
      this.#function = 1;
      this.#function <= functionCount;
      this.#function++
    ) {
      this.#emit(`f${this.#function}: FENTRY ${frame}`);
      this.#statements(1);
      this.#return();
    }
    this.#recursiveFunction();
    return this.#lines.join("\n");
  }

  #emit(...lines) {
    this.#lines.push(...lines);
  }

  #label() {
    return `b${this.#labels++}`;
  }

  /** `own` stands somewhere among random instructions, but a setret always comes first. */
  #block(branch, own = "", { setret, kind = this.#kindFor(branch) } = {}) {
    this.#emit(
      `BSTART.${kind} ${branch}`,
      setret ? `setret ${setret}` : "",
      ...this.#instructions.body(kind),
      own,
      ...this.#instructions.body(kind),
      this.#random.oneIn(5) ? "C.BSTOP" : "",
    );
  }

  #kindFor(branch) {
    if (branch.startsWith("FALL") && this.#random.oneIn(6)) return "SYS";
    return this.#random.oneIn(4) ? "FP" : "STD";
  }

  #mayBranch(to) {
    this.#block(`COND, ${to}`, this.#instructions.condition());
  }

  #branchWhileCounting(counter, to) {
    const count = `subi ${counter}, 1, ->${counter}; setc.gei ${counter}, 1`;
    this.#block(`COND, ${to}`, count);
  }

  /** `depth` is how many of the counters are in use. */
  #statements(depth, count = 1 + this.#random.below(2)) {
    const simple = [
      () => this.#block("FALL"),
      () => this.#fixup(),
      () => this.#call(),
      () => this.#call(),
      () => this.#reservation(),
      () => this.#template(),
      () => this.#sweep(),
      () => this.#sweep(),
      () => (this.#random.oneIn(4) ? this.#longBlock() : this.#ownFrame()),
    ];
    const nesting = [
      () => this.#alternatives(depth),
      () => this.#computedJump(depth),
      () => this.#loop(depth),
      () => this.#loop(depth),
      () => this.#tangle(depth),
    ];
    const choices = depth < counters.length ? [...simple, ...nesting] : simple;
    for (let n = 0; n < count; n++) this.#random.pick(choices)();
  }

  #alternatives(depth) {
    const [otherwise, end] = times(2, () => this.#label());
    this.#mayBranch(otherwise);
    this.#statements(depth + 1);
    this.#block(`DIRECT, ${end}`);
    this.#emit(`${otherwise}:`);
    if (this.#random.oneIn(2)) this.#statements(depth + 1);
    this.#emit(`${end}:`);
  }

  #computedJump(depth) {
    const [first, second] = times(2, () => this.#label());
    this.#block("IND", `${this.#eitherAddress(first, second)}; setc.tgt t#1`);
    this.#emit(`${first}:`);
    this.#statements(depth + 1);
    this.#emit(`${second}:`);
  }

  /** Pushes one of the two onto T. */
  #eitherAddress(first, second) {
    return `andi ${this.#instructions.source()}, 1, ->t
      ${loadAddress(first, "a5")}; ${loadAddress(second, "a6")}
      csel t#3, a5, a6, ->t`;
  }

  /** Some loops can be entered in the middle, which makes them irreducible, or left early. */
  #loop(depth, length) {
    const random = this.#random;
    const [top, middle, end] = times(3, () => this.#label());
    const isOutermost = depth === 0;

    this.#block(
      "FALL",
      `c.movi ${isOutermost ? 6 : 1 + random.below(5)}, ->${counters[depth]}`,
    );
    if (random.oneIn(3)) this.#mayBranch(middle);
    this.#emit(`${top}:`);
    this.#statements(depth + 1, length);
    if (isOutermost) this.#recursion();
    else if (random.oneIn(4)) this.#mayBranch(end);
    this.#emit(`${middle}:`);
    this.#statements(depth + 1, length);
    this.#branchWhileCounting(counters[depth], top);
    this.#emit(`${end}:`);
  }

  /** Blocks that branch to one another at random. */
  #tangle(depth) {
    const labels = times(3 + this.#random.below(6), () => this.#label());
    this.#block("FALL", `c.movi 12, ->${counters[depth]}`);

    labels.forEach((label, from) => {
      const to = this.#random.below(labels.length);
      this.#emit(`${label}:`);
      if (to > from) this.#mayBranch(labels[to]);
      else this.#branchWhileCounting(counters[depth], labels[to]);
    });
  }

  #fixup() {
    const handler = this.#label();
    const kind = this.#kindFor("FALL");
    const access = this.#instructions.riskyAccess(kind);
    this.#block(`FALL, ${handler}`, access, { kind });
    this.#block("FALL");
    this.#emit(`${handler}:`);
  }

  /** Whether the sc succeeds depends on what the blocks in between store. */
  #reservation() {
    const system = { kind: "SYS" };
    const store = `sbi a0, [s0, ${this.#random.below(16)}]`;
    this.#block("FALL", "lr.d [s0], ->a0", system);
    this.#block("FALL", store);
    this.#block("FALL", "sc.d a1, [s0], ->t; sdi t#1, [s0, 256]", system);
  }

  /** The length is a constant, or known only in the run. */
  #template() {
    const random = this.#random;
    const length = random.pick([
      `addi zero, ${random.below(70)}`,
      `andi ${this.#instructions.source()}, 63`,
    ]);
    const other = random.pick(["addi s0, 100", "subi sp, 1000"]);
    this.#emit(
      `BSTART.STD; ${other}, ->a5; ${length}, ->a6`,
      random.pick([
        "MCOPY [s0, a5, a6]",
        "MCOPY [a5, s0, a6]",
        "MSET [a5, a0, a6]",
      ]),
    );
  }

  /**
   * A tight loop with x2 as its pointer: in the arena, on the stack, in either by turns, or over an
   * edge of mapped memory. A fault there goes to the fixup.
   */
  #sweep() {
    const random = this.#random;
    const [top, end] = times(2, () => this.#label());
    const [start, step, mayStore] = random.pick([
      ["addi s0, 512, ->x2", 8, true],
      ["subi sp, 1024, ->x2", -4, true],
      [`andi s2, 1, ->t; subi sp, 1024, ->t; csel t#2, t#1, s0, ->x2`, 4, true],
      [`subi s1, ${random.below(60)}, ->x2`, 8, false],
      [
        `lui ${mapped >> 12}, ->t; addi t#1, ${random.below(40)}, ->x2`,
        -4,
        true,
      ],
    ]);
    const work = times(1 + random.below(3), () =>
      this.#instructions.accessThrough("x2", mayStore),
    );
    const move = `${step < 0 ? "subi" : "addi"} x2, ${Math.abs(step)}, ->x2`;
    const count = "subi a5, 1, ->a5; setc.gei a5, 1";

    this.#emit(
      `BSTART.STD; ${start}; addi zero, ${1 + random.below(14)}, ->a5`,
    );
    if (mayStore && !start.startsWith("lui"))
      this.#emit(`${top}: BSTART.STD COND, ${top}`, ...work, move, count);
    else
      this.#emit(
        `${top}: BSTART.STD FALL, ${end}`,
        ...work,
        `BSTART.STD COND, ${top}; ${move}; ${count}`,
      );
    this.#emit(`${end}:`);
  }

  /** It is translated in pieces, and an early one sets the condition. */
  #longBlock() {
    const end = this.#label();
    const part = () => times(50, () => this.#instructions.body("STD")).flat();
    const isCond = this.#random.oneIn(2);
    this.#emit(`BSTART.STD ${isCond ? "COND" : "DIRECT"}, ${end}`, ...part());
    if (isCond) this.#emit(this.#instructions.condition());
    this.#emit(...part(), ...part(), ...part());
    this.#block("FALL");
    this.#emit(`${end}:`);
  }

  /** A frame that may make the stack grow. */
  #ownFrame() {
    const size = this.#random.pick([1, 2100, 2200, 2300]);
    this.#emit(`BSTART.STD; lui ${size}, ->x2; sub sp, x2, ->sp`);
    this.#block("FALL", "sdi a0, [sp, 8]; ldi [sp, 8], ->a1");
    this.#emit("BSTART.STD; add sp, x2, ->sp");
  }

  #call() {
    const random = this.#random;
    const later = functionCount - this.#function;
    if (later === 0) return this.#block("FALL");

    const callee = () => `f${functionCount - random.below(later)}`;
    const [back, elsewhere] = times(2, () => this.#label());
    // Now and then the return address is changed after the setret.
    const diversion = random.oneIn(3)
      ? `${this.#eitherAddress(back, elsewhere)}; addi t#1, 0, ->ra`
      : "";

    if (random.oneIn(2)) {
      this.#block(`CALL, ${callee()}`, diversion, { setret: back });
    } else {
      const target = `${this.#eitherAddress(callee(), callee())}; setc.tgt t#1`;
      this.#block("ICALL", `${target}; ${diversion}`, { setret: back });
    }
    this.#emit(`${elsewhere}:`);
    if (diversion) this.#block("FALL");
    this.#emit(`${back}:`);
  }

  #return() {
    const ways = [
      () => this.#emit(`FRET.STK ${frame}`),
      () => this.#emit("BSTART.STD; ldi [sp, 56], ->ra", `FRET.RA ${frame}`),
      ...["RET", "IND"].map((branch) => () => {
        this.#emit(`FEXIT ${frame}`);
        this.#block(branch, "setc.tgt ra");
      }),
    ];
    const tailCall = () => {
      this.#emit(`FEXIT ${frame}`);
      this.#block(`DIRECT, f${this.#function + 1}`);
    };
    const isLast = this.#function === functionCount;
    this.#random.pick(isLast ? ways : [...ways, tailCall])();
  }

  /** Translated code nests up to a few hundred calls, and unwinds them for a deeper one. */
  #recursion() {
    const back = this.#label();
    const depth = this.#random.pick([3, 3, 3, 20, 100, 300]);
    const setUp = `addi zero, ${depth}, ->s5; addi sp, 0, ->s6; ${loadAddress(back, "s7")}`;
    this.#block("CALL, recurse", setUp, { setret: back });
    this.#emit(`${back}:`);
  }

  /** At the bottom it may leave all its frames at once, as longjmp does. */
  #recursiveFunction() {
    this.#emit("recurse: FENTRY [ra ~ ra], sp!, 16");
    this.#branchWhileCounting("s5", "deeper");
    this.#mayBranch("unwind");
    this.#block("RET", "addi s6, 0, ->sp; setc.tgt s7");
    this.#emit("deeper:");
    this.#block("CALL, recurse", "", { setret: "unwind" });
    this.#emit("unwind:");
    this.#block("FALL");
    this.#emit("FRET.STK [ra ~ ra], sp!, 16");
  }

  #ending() {
    const random = this.#random;
    const risky = this.#instructions.riskyAccess("STD");
    const wild = random.pick([
      "c.movi 0, ->t",
      "c.movi -1, ->t",
      "addi s0, 0, ->t",
      "addi s7, 1, ->t",
      "c.movi 1, ->t; slli t#1, 32, ->t; c.add t#1, s7, ->t",
    ]);

    random.pick([
      () => this.#block("FALL"),
      () => this.#block("FALL", "ebreak 0"),
      () => this.#block("FALL", risky),
      () => this.#block("COND, end", `setc.eq zero, zero; ${risky}`),
      () => this.#block(random.pick(["IND", "RET"]), `${wild}; setc.tgt t#1`),
      () =>
        this.#emit("BSTART.STD; addi s1, 0, ->sp; FEXIT [a0 ~ a3], sp!, 16"),
      () => this.#emit("BSTART.STD; lui 0x10000, ->t; sub sp, t#1, ->sp"),
      ...["addi s0, 8", "subi s1, 8", `lui ${(mapped >> 12) - 1}`].map(
        (to) => () =>
          this.#emit(
            `BSTART.STD; ${to}, ->a5; c.movi 9, ->a6; MCOPY [a5, s0, a6]`,
          ),
      ),
    ])();
    this.#emit(`end: ${exit}`);
  }
}
