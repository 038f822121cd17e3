/** Random programs with named values, against a direct evaluation that keeps each name in a map. */
import { Random, times } from "@linx/test-support/random";
import { seedsFor } from "@linx/test-support/sizes";
import { expect, test } from "vitest";
import { run } from "../src/index.ts";

const lanes = 8;
const slots = 64;
const flags = 0b0110_1001;

const operators = {
  add: (a, b) => (a + b) | 0,
  sub: (a, b) => (a - b) | 0,
  xor: (a, b) => a ^ b,
};
const shape = "<Row:1, Col:8, S32>";
const slotAt = (slot) => 4 * lanes * slot;

/** How each sort of value is written. A value is a word for each lane, and a scalar has the same in all. */
const sorts = {
  vector: {
    step: 1,
    explicit: ["vt", "vu"],
    load: (n, to) => `v.addi lc0.uh, ${n}, ->${to}.w`,
    compute: (op, a, b, to) => `v.${op} ${a}.sw, ${b}.sw, ->${to}.w`,
    store: (a, slot) => `v.swi ${a}.sw, [out.ud, lc0<<2, ${slotAt(slot)}]`,
  },
  groupScalar: {
    step: 0,
    explicit: ["t", "u"],
    load: (n, to) => `li ${n}, ->${to}`,
    compute: (op, a, b, to) => `l.${op} ${a}.sw, ${b}.sw, ->${to}.w`,
    store: (a, slot) => `v.swi ${a}.sw, [out.ud, lc0<<2, ${slotAt(slot)}]`,
  },
  scalar: {
    step: 0,
    explicit: ["t", "u"],
    load: (n, to) => `BSTART; li ${n}, ->${to}`,
    compute: (op, a, b, to) => `BSTART; ${op}w ${a}, ${b}, ->${to}`,
    store: (a, slot) =>
      `BSTART; ${times(lanes, (lane) => `swi ${a}, [a0, ${slotAt(slot) + 4 * lane}]`).join(";")}`,
  },
  tile: {
    step: 0,
    explicit: ["T", "U", "M"],
    load: (n, to) =>
      `BSTART; li ${n}, ->x0; TEXPANDS ${shape}, [x0], ->${to}<256B>`,
    compute: (op, a, b, to) => `T${op} ${shape}, ${a}, ${b}, ->${to}<256B>`,
    store: (a, slot) =>
      `BSTART; addi a0, ${slotAt(slot)}, ->x0; TSTORE ${shape}, ${a}, [x0]`,
  },
};

const inBody = {
  sorts: { vector: 6, groupScalar: 2 },
  skipUnless: (bit, label) =>
    `l.andi ri1.ud, ${1 << bit}, ->%bit.d; b.eq %bit, zero, ${label}`,
  jump: (label) => `j ${label}`,
  count: (depth, n) => `li ${n}, ->%i${depth}`,
  again: (depth, label) =>
    `subi %i${depth}, 1, ->%i${depth}; b.ne %i${depth}, zero, ${label}`,
  frame: (code) => `MSEQ body, <LB0:${lanes}>, [a0, a1]; ret
    .section .text.body; out .req ri0
    body: ${code}; BSTOP`,
};

const inBlocks = {
  sorts: { tile: 5, scalar: 3 },
  skipUnless: (bit, label) =>
    `BSTART COND, ${label}; andi a1, ${1 << bit}, ->%bit; setc.eq %bit, zero`,
  jump: (label) => `BSTART DIRECT, ${label}`,
  count: (depth, n) => `BSTART; li ${n}, ->a${2 + depth}`,
  again: (depth, label) =>
    `BSTART COND, ${label}; subi a${2 + depth}, 1, ->a${2 + depth}; setc.ne a${2 + depth}, zero`,
  frame: (code) => `${code}; ret`,
};

/** Each piece is its text, and a function that does the same to a machine. */
function generate(random, setting) {
  let labels = 0;
  let stores = 0;
  const piece = (text, act) => ({ text, act });
  const sequence = (pieces) =>
    piece(pieces.map(({ text }) => text).join("\n"), (machine) => {
      for (const { act } of pieces) act(machine);
    });

  const assign = ({ values }, name, value) => {
    values.set(`${name}.old`, values.get(name));
    values.set(name, value);
  };

  /** `known` holds the names that have a value on every path. */
  function statement(known) {
    const [sortName, count] = random.pick(Object.entries(setting.sorts));
    const sort = sorts[sortName];
    const sources = [...known].filter(
      (name) =>
        name.startsWith(`%${sortName}`) &&
        (!name.endsWith(".old") || random.oneIn(3)),
    );
    const [a, b] = [random.pick(sources), random.pick(sources)];

    if (a && random.oneIn(3)) {
      const slot = stores++ % slots;
      return piece(sort.store(a, slot), ({ values, out }) =>
        out.set(values.get(a), lanes * slot),
      );
    }

    const to = `%${sortName}${random.below(count)}`;
    known.add(known.has(to) ? `${to}.old` : to);
    const n =
      sort.step === 0 && random.oneIn(2)
        ? Number(random.signed(32))
        : random.below(4096);
    const loaded = times(lanes, (lane) => n + sort.step * lane);
    if (!a || random.oneIn(5))
      return piece(sort.load(n, to), (machine) => assign(machine, to, loaded));

    const op = random.pick(Object.keys(operators));
    const combine = (left, right) =>
      left.map((value, lane) => operators[op](value, right[lane]));
    const computed = piece(sort.compute(op, a, b, to), (machine) =>
      assign(
        machine,
        to,
        combine(machine.values.get(a), machine.values.get(b)),
      ),
    );
    if (!random.oneIn(6)) return computed;

    // An explicit entry, whose age must not count the named value that comes before its read.
    const queue = random.pick(sort.explicit);
    return sequence([
      piece(sort.load(n, queue), () => {}),
      computed,
      piece(sort.compute(op, `${queue}#1`, to, to), (machine) =>
        assign(machine, to, combine(loaded, machine.values.get(to))),
      ),
    ]);
  }

  function branch(known, depth) {
    const bit = random.below(8);
    const [other, end] = [`.L${labels++}`, `.L${labels++}`];
    const [inFirst, inSecond] = [new Set(known), new Set(known)];
    const first = block(inFirst, depth + 1, 1 + random.below(3));
    const second = block(inSecond, depth + 1, random.below(3));
    for (const name of inFirst) if (inSecond.has(name)) known.add(name);

    const text = [
      setting.skipUnless(bit, other),
      first.text,
      setting.jump(end),
      `${other}:`,
      second.text,
      `${end}:`,
    ];
    return piece(text.join("\n"), (flags >> bit) & 1 ? first.act : second.act);
  }

  function loop(known, depth) {
    const [rounds, start] = [1 + random.below(3), `.L${labels++}`];
    const body = block(known, depth + 1, 1 + random.below(4));
    const text = [
      setting.count(depth, rounds),
      `${start}:`,
      body.text,
      setting.again(depth, start),
    ];
    return piece(text.join("\n"), (machine) =>
      times(rounds, () => body.act(machine)),
    );
  }

  function block(known, depth, length) {
    return sequence(
      times(length, () => {
        const make =
          depth < 2 && random.oneIn(8)
            ? random.pick([branch, loop])
            : statement;
        return make(known, depth);
      }),
    );
  }

  return block(new Set(), 0, 8 + random.below(20));
}

test.each(Object.entries({ inBody, inBlocks }))(
  "names %s hold what was assigned to them",
  (_, setting) => {
    const seeds = seedsFor(24, 400);
    let fitting = 0;

    for (const seed of seeds) {
      const program = generate(new Random(seed), setting);
      const machine = { values: new Map(), out: new Int32Array(lanes * slots) };
      program.act(machine);

      const contents = `.globl f; f: ${setting.frame(program.text)}\n.comm results, ${slotAt(slots)}`;
      const { diagnostics, saved } = run({
        files: [{ name: "random.s", contents }],
        runtime: false,
        call: "f",
        arguments: ["results", flags],
        save: { results: { type: "i32" } },
        engine: "reference",
      });

      // Not every program has an assignment of queues.
      const errors = diagnostics.filter(({ severity }) => severity === "error");
      const complaints = diagnostics.filter(
        ({ message }) => !/has room for|two ages|never read/.test(message),
      );
      expect(complaints, contents).toEqual([]);
      if (errors.length > 0) continue;
      expect(saved.results.values, contents).toEqual(machine.out);
      fitting++;
    }
    expect(fitting).toBeGreaterThan(0.4 * seeds.length);
  },
);
