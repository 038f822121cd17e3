/** A6 to A8: vector and memory blocks. The manual repeats most of these for each kind. */
import {
  differing,
  type Example,
  guarantee,
  type Rule,
  withBody,
} from "./rule.ts";

/** The manual states the rules of memory blocks for MPAR, and they hold for MSEQ too. */
type Kind = "VSEQ" | "VPAR" | "MPAR";

const noun = (kind: Kind): string =>
  `${kind === "MPAR" ? "memory" : kind} block`;

const separated = (kind: Kind): Rule => ({
  text: `A ${noun(kind)} is always separated.`,
  reason:
    "Its body is fetched again for each group, by another unit than the one that reads headers.",
  kinds: ["static", "trap"],
  wrong: [`BSTART.${kind}`, "v.addi lc0.uh, 1, ->vt.w", "BSTOP"],
  right: withBody(
    [`BSTART.${kind}`, "B.TEXT body"],
    "v.addi lc0.uh, 1, ->vt.w",
  ),
});

const fallsThrough = (kind: Kind): Rule => ({
  text: `A ${noun(kind)} only falls through.`,
  reason:
    "Later blocks start while its groups still run, so what comes next cannot depend on them.",
  kinds: ["static"],
  wrong: withBody([
    `BSTART.${kind} DIRECT, next`,
    "B.TEXT body",
    "next:",
    "BSTART.STD",
  ]),
  right: withBody([
    `BSTART.${kind}`,
    "B.TEXT body",
    "BSTART.STD DIRECT, next",
    "next:",
    "BSTART.STD",
  ]),
});

const noMemory = (kind: Kind): Rule => ({
  text: `A ${noun(kind)} has no global load or store.`,
  reason:
    "The vector unit is wired to the tiles alone. It therefore never waits for memory, and never faults on it.",
  kinds: ["static", "trap"],
  ...differing(
    (name) =>
      withBody(
        [`${name} body, <LB0:64>, [a0]`],
        "v.lwi [ri0.ud, lc0<<2, 0], ->vt.w",
      ),
    kind,
    "MPAR",
  ),
});

const reach = (kind: Kind, sameAs: string): Rule => ({
  ...noMemory(kind),
  text: `A ${noun(kind)} reaches GGPRs, system registers and tiles, never memory.`,
  sameAs: [sameAs],
});

const tileCount = (kind: Kind): Rule => ({
  text: `A ${noun(kind)} reads at most 8 tiles and writes at most 4.`,
  reason:
    "A body has eight formals for input tiles, ta to th, and four for outputs, to to to3.",
  kinds: ["static", "trap"],
  ...differing(
    (count) =>
      withBody([
        `BSTART.${kind}`,
        ...Array(count - 1).fill("B.IOT ->t<256B>"),
        "B.IOT last, ->t<256B>",
        "B.TEXT body",
      ]),
    5,
    4,
  ),
});

const registerCount = (kind: Kind): Rule => ({
  text: `A ${noun(kind)} reads at most 12 GGPRs and writes at most 4.`,
  reason:
    "A body has twelve formals for input GGPRs, ri0 to ri11, and four for outputs, ro0 to ro3.",
  kinds: ["static", "trap"],
  ...differing(
    (length) =>
      withBody([
        `BSTART.${kind}`,
        ...Array.from({ length }, (_, n) => `B.IOR [], [a${n + 1}]`),
        "B.TEXT body",
      ]),
    5,
    4,
  ),
});

const onlyReductionsWrite = (kind: Kind): Rule => ({
  text: `In a ${noun(kind)} only a reduction writes a GGPR.`,
  reason:
    "Every lane of every group has a value of its own, and only a reduction says how they become one.",
  kinds: ["static", "trap"],
  ...differing(
    (line) =>
      withBody([`BSTART.${kind}`, "B.IOR [a1], [a2]", "B.TEXT body"], line),
    "l.addi ri0.ud, 1, ->ro0.d",
    "v.rdadd ri0.ud, ->ro0.d",
  ),
});

const outputIsNoInput = (kind: Kind): Rule => ({
  text: `An output GGPR of a ${noun(kind)} is not also its input.`,
  reason:
    "Groups fold their results into an output as they finish, so a group that read it would see a value that depends on timing.",
  kinds: ["static", "trap"],
  ...differing(
    (output) =>
      withBody(
        [`BSTART.${kind}`, `B.IOR [a1], [${output}]`, "B.TEXT body"],
        "v.rdadd ri0.ud, ->ro0.d",
      ),
    "a1",
    "a2",
  ),
});

const loadTile = "TLOAD <LB0:16, LB1:4, FP32>, [a0], ->T<256B>";

const localLoad = (kind: Kind): Rule => ({
  text: `A local load of a ${noun(kind)} stays inside its input and output tiles.`,
  reason:
    "What lies beyond a tile belongs to other blocks, which may be writing it at that moment.",
  kinds: ["static", "trap"],
  ...differing(
    (lanes) =>
      withBody(
        [loadTile, `${kind} body, <LB0:${lanes}>, T#1`],
        "v.lwi.local [ta, lc0<<2, 0], ->vt.w",
      ),
    65,
    64,
  ),
});

export const localStore = (kind: Kind): Rule => ({
  text: `A local store of a ${noun(kind)} goes to an output or scratch tile.`,
  reason:
    "Other blocks may be reading an input, or a copy of it. Nothing keeps copies in step, because no tile changes.",
  kinds: ["static", "trap"],
  ...differing(
    (base) =>
      withBody(
        [loadTile, `${kind} body, <LB0:64>, T#1, ->T<256B>`],
        `v.swi.local lc0.uh, [${base}, lc0<<2, 0]`,
      ),
    "ta",
    "to",
  ),
});

const raceReason =
  "Parallel groups run in any order, or at once, and nothing compares their addresses.";

const noLocalRace = (kind: Kind): Rule => ({
  text: `No byte of a tile is written by one group of ${kind === "MPAR" ? "an" : "a"} ${kind} block and reached by another.`,
  reason: raceReason,
  kinds: ["sanitizer"],
  ...differing(
    (row) =>
      withBody(
        [`${kind} body, <LB0:64, LB1:2>, ->T<512B>`],
        `v.sw.local lc1.uh, [to, lc0<<2, ${row}]`,
      ),
    "zero.ud<<2",
    "lc1.uh<<8",
  ),
});

const groupKeepsOrder = (kind: Kind, space: string): Rule =>
  guarantee(
    `The ${space} accesses of one group of ${kind === "MPAR" ? "an" : "a"} ${kind} block keep their order for each address. Those of different groups have none.`,
    "A group is one stream of instructions, which must see its own stores. Groups are independent so that they can run at once.",
  );

const commitsWhole = (kind: Kind): Rule =>
  guarantee(
    `${kind === "MPAR" ? "An" : "A"} ${kind} block commits when the last instruction of every group has.`,
    "Later blocks then see its outputs whole, whichever group was the slowest.",
  );

const afterScalarStore = (between: Example): Example =>
  withBody(
    ["BSTART.STD", "swi zero, [a0, 0]", ...between, "MPAR body, <LB0:8>, [a0]"],
    "v.lwi [ri0.ud, lc0<<2, 0], ->vt.w",
  );

// biome-ignore format: a table
export const laneBlockRules = () => ({
  "A6": guarantee(
    "A VSEQ block computes on tiles in groups of lanes, whose accesses keep the order of the groups.",
    "It serves loops in which one group needs what an earlier one stored.",
  ),
  "A6.1": separated("VSEQ"),
  "A6.2": fallsThrough("VSEQ"),
  "A6.3": reach("VSEQ", "A6.4"),
  "A6.4": noMemory("VSEQ"),
  "A6.5": tileCount("VSEQ"),
  "A6.6": registerCount("VSEQ"),
  "A6.7": onlyReductionsWrite("VSEQ"),
  "A6.8": outputIsNoInput("VSEQ"),
  "A6.9": localLoad("VSEQ"),
  "A6.10": localStore("VSEQ"),
  "A6.11": guarantee(
    "The groups of a VSEQ block commit in ascending order, and the block with the last of them.",
    "The result is then that of a loop that takes one group after another.",
  ),
  "A6.12": guarantee(
    "Groups of a VSEQ block may reach the same bytes of a tile, and change them in ascending order.",
    "A running sum or a recurrence can then pass from one group to the next through a tile.",
  ),
  "A6.13": guarantee(
    "The local accesses of a VSEQ block keep their order for each address, within a group and between groups.",
    "Hardware may overlap groups, so long as each load sees the latest store that comes before it.",
  ),

  "A7": guarantee(
    "A VPAR block computes on tiles in groups of lanes, which run in any order.",
    "Groups that need no order can be spread over all the vector units.",
  ),
  "A7.1": separated("VPAR"),
  "A7.2": fallsThrough("VPAR"),
  "A7.3": reach("VPAR", "A7.4"),
  "A7.4": noMemory("VPAR"),
  "A7.5": tileCount("VPAR"),
  "A7.6": registerCount("VPAR"),
  "A7.7": onlyReductionsWrite("VPAR"),
  "A7.8": outputIsNoInput("VPAR"),
  "A7.9": localLoad("VPAR"),
  "A7.10": localStore("VPAR"),
  "A7.11": noLocalRace("VPAR"),
  "A7.12": groupKeepsOrder("VPAR", "local"),
  "A7.13": commitsWhole("VPAR"),

  "A8": guarantee(
    "A memory block moves data between memory and tiles, in groups of lanes.",
    "Waiting for memory is left to one kind of block, while vector blocks compute on what has arrived.",
  ),
  "A8.1": separated("MPAR"),
  "A8.2": fallsThrough("MPAR"),
  "A8.3": guarantee(
    "A memory block reaches GGPRs, system registers, memory and tiles.",
    "It is the one programmable path between memory and the tiles.",
  ),
  "A8.4": tileCount("MPAR"),
  "A8.5": registerCount("MPAR"),
  "A8.6": onlyReductionsWrite("MPAR"),
  "A8.7": outputIsNoInput("MPAR"),
  "A8.8": localLoad("MPAR"),
  "A8.9": localStore("MPAR"),
  "A8.10": noLocalRace("MPAR"),
  "A8.11": groupKeepsOrder("MPAR", "local"),
  "A8.12": {
    text: "No byte of memory is written by one group of an MPAR block and reached by another, unless both are atomic.",
    reason: raceReason,
    kinds: ["sanitizer"],
    ...differing(
      (kind) => withBody([`${kind} body, <LB0:64, LB1:2>, [a0]`], "v.swi lc1.uh, [ri0.ud, lc0<<2, 0]"),
      "MPAR",
      "MSEQ",
    ),
  },
  "A8.13": {
    text: "A SYS block stands between a memory block and a scalar block that reach one byte, if either writes it.",
    reason: "Scalar blocks and memory blocks reach memory by different paths, and neither sees what the other has in flight.",
    kinds: ["sanitizer"],
    ...differing(afterScalarStore, [], ["BSTART.SYS", "fence.d rw, rw"]),
  },
  "A8.14": {
    text: "A memory block holds no barrier. Two blocks with a SYS block between them do that work.",
    reason: "Groups need not all be running at one time, so none can wait for the others.",
    kinds: ["static", "trap"],
    wrong: withBody(["MPAR body"], "fence.d rw, rw"),
    right: withBody(["MPAR body", "BSTART.SYS", "fence.d rw, rw", "MPAR body"]),
  },
  "A8.15": groupKeepsOrder("MPAR", "global"),
  "A8.16": guarantee(
    "A memory block may reach devices and uncached memory, in no order between its groups.",
    "Its accesses go to the same addresses as scalar ones, and ordering its groups would make them wait for each other.",
  ),
  "A8.17": guarantee(
    "The atomic accesses of a memory block are atomic, in no order between its groups.",
    "They are how parallel groups share a counter or a histogram without a race.",
  ),
  "A8.18": commitsWhole("MPAR"),
} satisfies Record<string, Rule>);
