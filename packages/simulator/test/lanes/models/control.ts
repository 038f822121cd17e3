/** Branches within a body, and hardware queues. */
import { loadAddress } from "../../scalar/programs.ts";
import { arena, edges, times } from "../../scalar/random.ts";
import { everyLane, testCase } from "../test-cases.ts";
import { conditions } from "./integers.ts";
import { maskOf, product, sourcesOf } from "./operands.ts";

/** It leaves 1 in T if the branch is taken, and 0 if not. */
function branch(mnemonic, lines, details, isTaken) {
  const code = `${lines}\naddi zero, 0, ->t\nj 2f\n1: addi zero, 1, ->t\n2:`;
  const model = (group) => ({ scalar: BigInt(isTaken(group)) });
  return testCase(mnemonic, code, { scalar: "t#1", model, ...details });
}

export function* branches() {
  const sources = sourcesOf(["sd", "sd"], () => true);
  const ends = edges.filter((edge) => edge < 2n || edge >= 2n ** 31n);
  const rows = product(ends, ends).map(([left, right], at) => ({
    mask: BigInt(at % 4),
    columns: [[left], [right]],
  }));
  for (const [name, test] of Object.entries(conditions)) {
    const isTaken = ({ values: [pair] }) => test(...pair);
    yield branch(
      `b.${name}`,
      `b.${name} t#2, t#1, 1f`,
      { sources, rows, width: 2 },
      isTaken,
    );
  }

  const masks = [0n, 1n, 1n << 31n, 1n << 32n, 1n << 63n, everyLane];
  const masked = { rows: masks.map((mask) => ({ mask })) };
  const isAnyActive = ({ isActive }) => isActive.includes(true);
  yield branch("b.z", "b.z 1f", masked, (group) => !isAnyActive(group));
  yield branch("b.nz", "b.nz 1f", masked, isAnyActive);
  yield branch("j", "j 1f", masked, () => true);

  for (const offset of [0, 8, 4094, -2048]) {
    const skip = `
      ${loadAddress("1f", "t")}
      ${offset < 0 ? "addi" : "subi"} t#1, ${Math.abs(offset)}, ->t
      addi zero, 1, ->t
      jr t#2, ${offset}
      addi zero, 0, ->t
      1:`;
    const model = () => ({ scalar: 1n });
    yield testCase("jr", skip, { ...masked, scalar: "t#1", model });
  }

  const loop = `
    v.mov zero.ud, ->vn.d
    1: v.add vn#1.ud, t#1.ud, ->vn.d
    subi t#1, 1, ->t
    b.ne t#1, zero, 1b`;
  yield testCase("b.ne", loop, {
    sources: sourcesOf(["ud"], () => true),
    rows: [1n, 2n, 9n].map((count) => ({ mask: 0xf0f1n, columns: [[count]] })),
    width: 16,
    vector: 64,
    model: ({ values, isActive }) => ({
      vector: values.map(([n], lane) =>
        isActive[lane] ? (n * (n + 1n)) / 2n : 0n,
      ),
    }),
  });
}

const full = 1n << 62n;

/** A queue in a page of its own, the block that makes it, and a model of it. */
function queueAt(index, capacity) {
  const page = (arena.start >> 12) + index;
  const entries = [];
  return {
    setup: `BSTART.SYS\nlui ${page}, ->a1\naddi zero, ${capacity}, ->a2\nhl.qmt.i a1, a2, ->a3`,
    point: `lui ${page}, ->t`,
    pop: () => entries.shift(),
    push: (value) =>
      entries.length < capacity ? BigInt(capacity - entries.push(value)) : full,
  };
}

export function* hardwareQueues(random) {
  let pages = 0;
  const sources = sourcesOf(["ud"]);
  const rowsOf = (masks) =>
    masks.map((mask) => ({ mask, columns: [times(64, () => random.word())] }));
  const rows = () =>
    rowsOf([
      random.unsigned(64),
      0n,
      everyLane,
      random.unsigned(64),
      everyLane,
    ]);

  for (const capacity of [1, 40, 128]) {
    const pushed = queueAt(pages++, capacity);
    yield testCase(
      "v.qpush",
      `${pushed.point}\nv.qpush t#1.ud, vt#1.ud, ->vn.d`,
      {
        setup: pushed.setup,
        sources,
        rows: rows(),
        vector: 64,
        model: ({ values, isActive }) => ({
          vector: values.map(([value], lane) =>
            isActive[lane] ? pushed.push(value) : 0n,
          ),
        }),
      },
    );

    // The active lanes push, and then the others pop.
    const popped = queueAt(pages++, capacity);
    const relay = `
      ${popped.point}
      v.qpush t#1.ud, vt#1.ud, ->vn.d
      l.xori p, -1, ->p
      v.qpop t#1.ud, ->vn.d`;
    yield testCase("v.qpop", relay, {
      setup: popped.setup,
      sources,
      rows: rows(),
      vector: 64,
      scalar: "p",
      model: ({ values, isActive }) => {
        for (const [value] of values.filter((_, lane) => isActive[lane]))
          popped.push(value);
        const taken = isActive.map((hasPushed) =>
          hasPushed ? undefined : popped.pop(),
        );
        return {
          vector: taken.map((value) => value ?? 0n),
          scalar: maskOf(taken.map((value) => value !== undefined)),
        };
      },
    });
  }

  const damaged = `
    ${queueAt(pages++).point}
    v.qpush t#1.ud, vt#1.ud, ->vn.d
    v.srli vn#1.ud, 62, ->vn.d`;
  yield testCase("v.qpush", damaged, {
    sources,
    rows: rows(),
    vector: 64,
    model: ({ isActive }) => ({ vector: isActive.map((is) => (is ? 2n : 0n)) }),
  });

  const once = {
    sources: sourcesOf(["ud"], () => true),
    width: 2,
    scalar: "t#1",
  };
  const filled = queueAt(pages++, 3);
  yield testCase("l.qpush", `${filled.point}\nl.qpush t#1.ud, t#2.ud, ->t.d`, {
    ...once,
    setup: filled.setup,
    rows: rows(),
    model: ({ values: [[value]] }) => ({ scalar: filled.push(value) }),
  });

  // It pops first, so each row gets the value of the row before, and the first row finds none.
  const delayed = queueAt(pages++, 3);
  const delay = `
    ${delayed.point}
    l.qpop t#1.ud, ->t.d
    l.qpush t#2.ud, t#3.ud, ->t.d
    addi t#2, 0, ->t`;
  yield testCase("l.qpop", delay, {
    ...once,
    setup: delayed.setup,
    rows: rows(),
    model: ({ values: [[value]] }) => {
      const scalar = delayed.pop() ?? 0n;
      delayed.push(value);
      return { scalar };
    },
  });
}
