/** The worker's half that runs programs, asked as the page asks it. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { createRunner } from "../src/worker/running/runner.ts";
import { Slices } from "../src/worker/running/slices.ts";

const fixture = (name) =>
  readFileSync(
    join(import.meta.dirname, `../../../fixtures/${name}.s`),
    "utf8",
  );
const lineOf = (source, text) =>
  source.split("\n").findIndex((line) => line.includes(text)) + 1;
const main = (code, data = "") => `.globl main
main: FENTRY [ra ~ s0], sp!, 16
${code}
FRET.STK [ra ~ s0], sp!, 16
${data}`;

const run = { kind: "run" };
const step = (unit) => ({ kind: "step", unit });
const seek = (goal) => ({ kind: "seek", goal });

/** Its slices are as short as can be, so that every motion is cut up. */
function driverOf(source, settings = {}, slice = 0, patience = undefined) {
  const runner = createRunner(new Slices(slice, patience));
  const program = { source, lanes: 64, sanitize: true, ...settings };
  let isStarted = false;

  const move = ({ breakpoints = [], ...motion }) => {
    let snapshot = isStarted
      ? runner.move(motion, breakpoints)
      : runner.start(program, motion, breakpoints);
    isStarted = true;
    while (snapshot.status.kind === "running")
      snapshot = runner.proceed(breakpoints);
    return snapshot;
  };
  return { runner, program, move };
}

const named = (rows, name) => rows.find((row) => row.name === name);
const textOf = ({ output }) => output.pieces.map(({ text }) => text).join("");

describe.each([true, false])("with the sanitizer %s", (sanitize) => {
  it.each(["dot-product", "transpose", "bare-metal"])(
    "runs %s as it says",
    (name) => {
      const source = fixture(`examples/${name}`);
      const said = (key) =>
        [...source.matchAll(new RegExp(`^# ${key}: (.*\n)`, "gm"))].map(
          (at) => at[1],
        );
      const end = driverOf(source, { sanitize }).move(run);

      expect(end.status).toEqual({
        kind: "exited",
        code: Number(said("exit")[0]),
      });
      expect(textOf(end)).toBe(said("stdout").join(""));
      expect(end.problems).toEqual([]);
    },
  );

  it("misses no breakpoint at the end of a slice", () => {
    const source = fixture("mistakes/endless-loop");
    const { move } = driverOf(source, { sanitize });
    const breakpoints = [lineOf(source, ".Lcount:")];

    for (let pass = 0; pass < 40; pass++) {
      const { machine } = move({ kind: "run", breakpoints });
      expect(named(machine.registers, "a0").meaning).toBe(`${1 + 2 * pass}`);
    }
  });

  it("comes back from an endless loop after each slice", () => {
    const { runner, program } = driverOf(fixture("mistakes/endless-loop"), {
      sanitize,
    });
    const [first, second] = [
      runner.start(program, run, []),
      runner.proceed([]),
    ];

    expect(second.status.kind).toBe("running");
    expect(second.machine.blocks).toBeGreaterThan(first.machine.blocks);
  });
});

it("does a long translated kernel only once, however short the slices", () => {
  const source = main(
    `BSTART.STD
    addi zero, 0, ->s0
    BSTART.MPAR VS8
    B.DIM zero, 4096, ->lb0
    B.DIM zero, 100, ->lb1
    B.IOR [], [s0]
    B.TEXT body`,
    ".section .text.body\nbody: v.rdadd lc0.uh, ->ro0.d\nBSTOP",
  );
  const { machine } = driverOf(source, { sanitize: false }).move({
    kind: "run",
    breakpoints: [lineOf(source, "FRET")],
  });
  expect(named(machine.registers, "s0").meaning).toBe(
    `${(100 * 4095 * 4096) / 2}`,
  );
});

describe("stepping", () => {
  const source = fixture("examples/dot-product");

  it("starts in the source, and marks what a step changes", () => {
    const { move } = driverOf(source);
    expect(move(step("block")).machine.position.line).toBe(
      lineOf(source, "FENTRY"),
    );

    move(step("block"));
    const { registers, queues } = move(step("block")).machine;
    expect(named(registers, "s1")).toMatchObject({
      meaning: "y",
      isChanged: true,
    });
    expect(named(registers, "sp").isChanged).toBe(false);
    expect(queues.map(({ name }) => name)).toContain("u#4");
  });

  it("goes through a kernel by group and instruction, and back", () => {
    const { move } = driverOf(source, { lanes: 8 });
    move(seek("kernel"));
    move(step("group"));
    const { group, launches, progress, position } = move(
      step("instruction"),
    ).machine;

    expect(group.vectors[0].values.signed).toEqual(
      "8 9 10 11 12 13 14 15".split(" "),
    );
    expect(group.mask).toBe("0xff");
    expect(launches).toMatchObject([{ kind: "MPAR", groups: 125 }]);
    expect(launches[0].rows.slice(0, 3).map(({ state }) => state)).toEqual([
      "done",
      "running",
      "waiting",
    ]);
    expect(named(progress, "GroupID").value).toBe("1");
    expect(position.blockLine).toBe(lineOf(source, "BSTART.MPAR"));

    expect(
      move({ kind: "back", unit: "instruction" }).machine.group,
    ).toMatchObject({ number: 1, vectors: [] });
  });

  it("passes over the library both ways, and prints once", () => {
    const { move } = driverOf(source);
    const call = lineOf(source, "CALL, printf");
    move({ kind: "run", breakpoints: [call] });

    expect(move(step("block")).machine.position.line).toBe(
      lineOf(source, "1:  "),
    );
    expect(move({ kind: "back", unit: "block" }).machine.position.line).toBe(
      call,
    );
    expect(textOf(move(run))).toBe("x . y = 999000\n");
  });
});

describe("Kernel and Tile", () => {
  const source = fixture("examples/transpose");
  const lineAfter = (move, ...motions) =>
    motions.map(move).at(-1).machine.position.line;
  const back = (unit) => ({ kind: "back", unit });

  it.each([seek("kernel"), seek("tile"), step("block"), step("group")])(
    "stop at a breakpoint, as steps do: %o",
    (motion) => {
      const breakpoints = [lineOf(source, "la      result")];
      const { move } = driverOf(source);
      expect(
        lineAfter(move, step("block"), step("block"), {
          ...motion,
          breakpoints,
        }),
      ).toBe(breakpoints[0]);
    },
  );

  it("finish the tile that is being made", () => {
    const { move } = driverOf(source);
    expect(lineAfter(move, seek("kernel"), seek("tile"))).toBe(
      lineOf(source, "# The same for") + 1,
    );
  });

  it.each([
    ["kernel", "transpose"],
    ["tile", "gemm"],
  ])(
    "are undone by Back, however often its replay is interrupted: %s",
    (goal, name) => {
      const text = fixture(`examples/${name}`);
      const { move } = driverOf(text, { sanitize: false }, 0, 0.01);
      const { blocks, position } = move(seek(goal)).machine;
      move(seek(goal));

      expect(move(back(goal)).machine).toMatchObject({ blocks, position });
      expect(lineAfter(move, back(goal))).toBe(lineOf(text, "main:"));
    },
  );
});

it("comes back from an endless body in translated code, with its machine", () => {
  const source = main(
    "BSTART.MPAR VS8\nB.DIM zero, 60000, ->lb0\nB.TEXT body",
    ".section .text.body\nbody: v.addi lc0.uh, 1, ->vt.w\nj body\nBSTOP",
  );
  const { runner, program } = driverOf(source, { sanitize: false }, 5, 50);
  let snapshot = runner.start(program, run, []);
  for (let slice = 0; slice < 30; slice++) snapshot = runner.proceed([]);

  expect(snapshot).toMatchObject({
    status: { kind: "running" },
    machine: { group: { number: 0 } },
  });
});

it("names the call that led to a trap in the library", () => {
  const { problems } = driverOf(
    main("BSTART.STD CALL, puts, ra=1f\nli 8, ->a0\n1:"),
  ).move(run);
  expect(problems[0].remarks.at(-1).where).toBe("line 3");
});

describe("BARG", () => {
  const fieldsOf = ({ machine }) =>
    Object.fromEntries(machine.barg.map(({ name, value }) => [name, value]));
  const source = fixture("examples/dot-product");

  it("has the branch of a scalar block", () => {
    const { move } = driverOf(source);
    const loop = fieldsOf(
      move({ kind: "run", breakpoints: [lineOf(source, ".Lfill:")] }),
    );
    expect(loop).toEqual({
      BPC: expect.stringContaining("main+"),
      BlockType: "STD",
      BPCN: loop.BPC,
      TYPE: "COND",
      TAKEN: "0",
      "AQ, RL": "0, 0",
    });
  });

  it("has the way back and the outputs of a separated block, and no branch", () => {
    const { move } = driverOf(source);
    const kernel = fieldsOf(move(seek("kernel")));
    expect(kernel).toEqual({
      BPC: expect.stringContaining("main+"),
      BlockType: "MPAR",
      // B.TEXT is the last of this header.
      LRA: fieldsOf(move(step("block"))).BPC,
      RegDst0: "a1",
      "AQ, RL": "0, 0",
    });
  });
});

it("steps through the lines of a repetition", () => {
  const { move } = driverOf(
    main("BSTART.STD\n.rept 2\nli 1, ->a0\nli 2, ->a0\n.endr"),
  );
  const next = () => move(step("instruction")).machine.position.line;
  expect(Array.from({ length: 6 }, next)).toEqual([2, 3, 5, 6, 5, 6]);
});

describe("a race", () => {
  const source = fixture("mistakes/race");

  it("is on the grid with both its lanes, and only once after a replay", () => {
    const { move } = driverOf(source);
    move(run);
    const { machine, problems } = move({ kind: "back", unit: "block" });

    expect(problems.map(({ code }) => code)).toEqual(["A8.12"]);
    expect(machine.launches).toMatchObject([
      {
        groups: 11,
        races: [
          {
            parties: [{ group: 0, line: lineOf(source, "v.sw") }, { group: 1 }],
          },
        ],
      },
    ]);
  });

  it("marks each lane that takes part, and no other", () => {
    const racingIn = (text) =>
      driverOf(text)
        .move(run)
        .machine.launches[0].rows.map(({ racing }) => racing);
    // Each lane of each row stores what the same lane of the next row loads.
    expect(racingIn(source)).toEqual(Array(11).fill([...Array(16).keys()]));

    // Lanes 0 and 1 store to one word, and lane 2 to the next.
    const halves = main(
      "BSTART.STD\nla words, ->a0\nMPAR body, <LB0:3>, [a0]",
      `.section .text.body
body: v.srli lc0.uh, 1, ->vt.w
v.sw lc0.uh, [ri0.ud, vt#1.uw<<2]
BSTOP
.data
words: .zero 8`,
    );
    expect(racingIn(halves)).toEqual([[0, 1]]);
  });

  it("is gone in a sequential block, as the example says", () => {
    const end = driverOf(source.replace("BSTART.MPAR", "BSTART.MSEQ")).move(
      run,
    );
    expect(end).toMatchObject({ problems: [], machine: { launches: [] } });
  });
});

it("refuses an illegal block, and runs it once it is mended as the example says", () => {
  const source = fixture("mistakes/illegal-block");
  expect(driverOf(source).move(run)).toMatchObject({
    status: { kind: "refused" },
    problems: [{ code: "A14" }],
  });

  const mended = source.replace(/subi {4}.*/, "$&\nsetc.ne a0, zero");
  expect(textOf(driverOf(mended).move(run))).toBe("55\n");
});

it("gives a trap its line", () => {
  const { status, problems } = driverOf(
    main("BSTART.STD\nldi [zero, 0], ->a0"),
  ).move(run);
  expect(status.kind).toBe("trapped");
  expect(problems).toMatchObject([
    {
      code: "memory",
      remarks: expect.arrayContaining([
        expect.objectContaining({ where: "line 4" }),
      ]),
    },
  ]);
});

it("pauses a flood of output, and keeps only its end", () => {
  const source = main(
    `1: BSTART.STD CALL, write, ra=1b
    addi zero, 1, ->a0
    la text, ->a1
    hl.addi zero, 50000, ->a2`,
    ".data\ntext: .fill 49999, 1, 'x'\n.byte '!'",
  );
  const end = driverOf(source, {}, Infinity).move(run);

  expect(end.status.kind).toBe("flooded");
  expect(textOf(end)).toBe(`${"x".repeat(32767)}!`);
  expect((end.output.dropped + 32768) % 50000).toBe(0);
});

describe("a tile", () => {
  it("is drawn by rows whatever its layout, with the place of each element", () => {
    const { runner, move } = driverOf(
      fixture("examples/gemm"),
      { sanitize: false },
      Infinity,
    );
    expect(move(seek("tile")).machine.tiles).toMatchObject([
      { name: "T#1", summary: "32×32 FP16 NZ" },
    ]);

    // a[i][j] is (70 i + j) mod 13. In NZ, fractals of 256 go down and then across.
    const { values, range, fractal, rowOffsets, columnOffsets } =
      runner.picture("T#1", "signed");
    expect([...values]).toEqual(
      Array.from(values, (_, at) => (70 * (at >> 5) + (at & 31)) % 13),
    );
    expect(range).toEqual({ least: 0, most: 12, offScale: 0 });
    expect(fractal).toEqual({ rows: 16, columns: 16 });
    expect([
      rowOffsets[1],
      rowOffsets[16],
      columnOffsets[1],
      columnOffsets[16],
    ]).toEqual([16, 256, 1, 512]);
  });

  it("that a body has made is drawn by the width of its stores", () => {
    const { runner, move } = driverOf(fixture("examples/transpose"));
    move(seek("tile"));
    const { extent, values } = runner.picture("T#1", "signed");

    expect(extent).toEqual({ rows: 16, columns: 16 });
    expect(String.fromCharCode(...values.slice(16, 24).map(Number))).toBe(
      "lraiuala",
    );
  });
});
