/** Headers, stops and frames: where control goes, and what a block may hold. */
import { loadAddress } from "../programs.ts";
import { scenario, testCase } from "../test-cases.ts";

/** An instruction that makes a block of another kind illegal. */
const hallmarks = { STD: "", FP: "max a0, a0, ->t", SYS: "assert s1" };

const withOffset = ["FALL", "fixup", "DIRECT", "COND", "CALL"];
const indirect = ["IND", "ICALL", "RET"];

/** x0 says that the next block has run, and x1 that the target has. */
const [fell, jumped, returned] = [
  [1n, 0n],
  [0n, 1n],
  [1n, 1n],
];

/** a0 is zero or an address, and a1 is the target. */
// biome-ignore format: a table
const branches = {
  FALL:   ["FALL",       "",                        () => fell],
  fixup:  ["FALL, 2f",   "lbi [a0, 0], ->t",        ([a0]) => (a0 ? fell : jumped)],
  DIRECT: ["DIRECT, 2f", "",                        () => jumped],
  COND:   ["COND, 2f",   "setc.ne a0, zero",        ([a0]) => (a0 ? jumped : fell)],
  CALL:   ["CALL, 2f",   "c.setret 1f",             () => returned],
  IND:    ["IND",        "setc.tgt a1",             () => jumped],
  ICALL:  ["ICALL",      "setret 1f; setc.tgt a1",  () => returned],
  RET:    ["RET",        "setc.tgt a1",             () => jumped],
};

function* headersOf(dialect) {
  for (const bare of ["C.BSTART", "BSTART"])
    yield [bare, "STD", ["DIRECT", "COND", "CALL"]];

  for (const kind of Object.keys(hallmarks)) {
    const some = (names) =>
      names.filter((name) => kind !== "SYS" || /FALL|fixup/.test(name));
    yield [`C.BSTART.${kind}`, kind, some(["FALL", ...indirect])];
    yield [`BSTART.${kind}`, kind, some([...withOffset, ...indirect])];
    yield [`HL.BSTART.${kind}`, kind, some(withOffset)];
    if (dialect === "manual")
      yield [`L.BSTART.${kind}`, kind, some(withOffset)];
  }
}

export function* scalarHeaders(random, dialect) {
  const rows = [[0n], [random.address()]];
  const before = `BSTART.STD; c.movi 0, ->x0; c.movi 0, ->x1
    ${loadAddress("2f", "a1")}; ${loadAddress("3f", "a2")}; addi a2, 0, ->ra`;

  for (const [mnemonic, kind, names] of headersOf(dialect)) {
    for (const [operands, body, model] of names.map((name) => branches[name])) {
      const after = `${body}; ${hallmarks[kind]}
        1: BSTART.STD DIRECT, 3f; c.movi 1, ->x0
        2: BSTART.STD RET; c.movi 1, ->x1; setc.tgt ra
        3:`;
      yield testCase(mnemonic, operands, rows, model, { before, after });
    }
  }
}

export function* stops(_, dialect) {
  const long = dialect === "manual" ? ["L.BSTOP"] : [];
  for (const mnemonic of ["C.BSTOP", "BSTOP", ...long]) {
    yield testCase(mnemonic, "", [[]], () => 1n, {
      before: "BSTART.STD DIRECT, 1f; c.movi 1, ->x0",
      after: "c.movi 2, ->x0; 1:",
    });
  }

  // It is a block of its own, which a branch may land on.
  yield testCase("B.HINT", "TRACE.begin", [[]], () => 1n, {
    before: "BSTART.STD DIRECT, 1f; c.movi 1, ->x0; 1:",
  });
}

/** The assertion fails, and the atomic block undoes all that it has done. */
export function* controlAttributes(random) {
  yield* scenario(
    `BSTART.SYS FALL, 1f
     > B.CATR atomic
     sdi a0, [a0, 0]; c.movi 1, ->x0; assert zero; c.movi 1, ->x1
     1:`,
    [[random.address(16)]],
    ([a0], { memory }) => {
      memory.load(a0, 8);
      return [];
    },
  );
}

/** ../frames.test.ts tries other ranges and sizes. Here x0 is sp, and x1 tells where control went. */
export function* frames(random) {
  const frame = "[a1 ~ a2], sp!, 32";
  const rows = [[random.address(16), random.word(), random.word()]];

  yield* scenario(
    `BSTART.STD; addi a0, 0, ->sp
     > FENTRY ${frame}
     BSTART.STD; addi sp, 0, ->x0`,
    rows,
    ([a0, a1, a2], { memory }) => {
      memory.store(a0 - 8n, 8, a1);
      memory.store(a0 - 16n, 8, a2);
      return a0 - 32n;
    },
  );

  const exits = { FEXIT: 7n, "FRET.RA": 6n, "FRET.STK": 4n };
  for (const [mnemonic, path] of Object.entries(exits)) {
    yield* scenario(
      `BSTART.STD; addi a0, 0, ->sp; ${loadAddress("1f", "a3")}; addi a3, 0, ->ra
       ${loadAddress("2f", "a3")}; sdi a3, [sp, 24]; c.movi 0, ->x1
       > ${mnemonic} ${frame}
       BSTART.STD; ori x1, 1, ->x1
       1: BSTART.STD; ori x1, 2, ->x1
       2: BSTART.STD; ori x1, 4, ->x1; xor sp, a2, ->x0; sdi zero, [a0, 24]`,
      rows,
      ([a0], { memory }) => {
        memory.store(a0 + 24n, 8, 0n);
        return [(a0 + 32n) ^ memory.load(a0 + 16n, 8), path];
      },
    );
  }
}
