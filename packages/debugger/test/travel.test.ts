/** Wherever the debugger stands, the machine is as it was at that point of a run that never stopped. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { dataTypes, ggprNames } from "@linx/isa";
import { describe, expect, it } from "vitest";
import { Debugger } from "../src/index.ts";
import { silent, targetOf } from "./programs.ts";

const root = join(import.meta.dirname, "../../../fixtures");

const fixtures = [
  "examples/bare-metal.s",
  "blocks/frames-nest.s",
  "blocks/copy-and-fill.s",
  "blocks/fixup-after-a-fault.s",
  "blocks/queues-survive-a-separated-block.s",
  "traps/fault-in-a-lane.s",
  "traps/call-through-null.s",
].map((name) => ({ name, text: readFileSync(join(root, name), "utf8") }));

const onBoard = (code, body = "") => `.globl _start
  _start: BSTART.SYS
  la counts, ->s0
  ${code}
  last: BSTART.STD; lui 0x10000, ->u; swi zero, [u#1, 4]; BSTOP
  ${body}
  .data; .balign 64
  counts: .zero 512
  __end_init_stack:`;

const counting = `body: v.addi lc0.uh, 1, ->vt.w
  v.swi vt#1.reuse.uw, [ri0.ud, lc0<<2, 0]
  v.rdadd vt#1.sw, ->ro0.d
  BSTOP`;

/** A pause inside these cannot go on without a replay, but for the first. */
const written = Object.entries({
  "groups and tiles": onBoard(
    `MPAR body, <LB0:20, VS8>, [s0], ->[a2]
     TLOAD <ValidRow:2, ValidCol:8, Col:8, S32>, [s0], ->T<256B>
     BSTART.STD; addi s0, 128, ->s1
     TSTORE <ValidRow:2, ValidCol:8, Col:8, S32>, T#1, [s1]`,
    counting,
  ),
  "groups under a handler": onBoard(
    `la last, ->a0; ssrset a0, EVBASE_ACR0
     MSEQ body, <LB0:20, VS8>, [s0], ->[a2]`,
    counting,
  ),
  "an atomic block": onBoard(
    `loop: BSTART.SYS; B.CATR atomic
     ldi [s0, 0], ->t; addi t#1, 1, ->a0; sdi a0, [s0, 0]; sdi a0, [s0, 8]
     BSTART.STD COND, loop; setc.lti a0, 3`,
  ),
}).map(([name, text]) => ({ name, text }));

function dataOf({ segments }) {
  const { address, size } = segments.find(({ write }) => write) ?? {};
  return size ? { address, size: Math.min(size, 512) } : undefined;
}

/** By the reference engine, with an observer that only looks. */
function history(text) {
  const target = targetOf(text, { engine: "reference", lanes: 8 });
  const session = target.load(silent);
  const { machine } = session;
  const data = dataOf(target.executable);
  const positions = [];
  let group = null;

  const note = (address) =>
    positions.push({
      address,
      blocks: machine.blocks,
      registers: ggprNames.map((_, at) => machine.registers.ggpr(at)),
      newest: (group?.scalars ?? machine.registers).entry("t", 1),
      vector: group?.vectors.find({ hand: 0, distance: 1 })?.lanes,
      data:
        data &&
        new Uint8Array(
          machine.memory.view.buffer,
          data.address + machine.memory.bias,
          data.size,
        ).join(),
    });
  session.watch({
    enterBlock({ address }) {
      group = null;
      note(address);
    },
    enterGroup(entered) {
      group = entered;
    },
    enterStep: (address) => address !== machine.barg.address && note(address),
    leaveGroup: (stop) => stop && note(stop),
  });
  return { positions, ending: session.finish(), data };
}

describe.each([...fixtures, ...written])("$name", ({ text }) => {
  const { positions, ending, data } = history(text);
  const open = (checkpointInterval) =>
    new Debugger({
      ...targetOf(text, { lanes: 8 }),
      host: () => silent,
      checkpointInterval,
    });
  const seen = ({ state }) => ({
    address: state.address,
    blocks: state.blocks,
    registers: state.registers(),
    newest: new Map(state.queues()).get("t#1"),
    vector: state
      .group()
      ?.vectors()
      .find(({ name }) => name === "vt#1")?.lanes,
    data: data && state.memory(data.address, data.size).join(),
  });

  it("steps through every position to the same ending, and back from it", () => {
    const debugged = open();
    const visited = [];
    do visited.push(seen(debugged));
    while (debugged.step("instruction").reason === "arrived");

    expect(visited).toEqual(positions);
    expect(debugged.state.ending.finding).toEqual(ending.finding);
    expect(debugged.state.ending.status).toBe(ending.status);

    debugged.stepBack("instruction");
    expect(seen(debugged)).toEqual(positions.at(-1));
    const middle = Math.floor(positions.length / 3);
    debugged.stepBack("instruction", positions.length - 1 - middle);
    expect(seen(debugged)).toEqual(positions[middle]);
  });

  it("stops at a breakpoint each time, in both directions", () => {
    const { address } = positions[Math.floor(positions.length / 2)];
    const wanted = positions.filter((position) => position.address === address);
    const debugged = open(0);
    debugged.breakpoints.breakAt([address]);

    const visited = [];
    for (
      let stop = debugged.restart();
      stop.reason !== "ended";
      stop = debugged.resume()
    )
      if (stop.reason === "hit") visited.push(seen(debugged));
    expect(visited).toEqual(wanted);

    for (const position of wanted.slice(-2).reverse()) {
      expect(debugged.resumeBackward().reason).toBe("hit");
      expect(seen(debugged)).toEqual(position);
    }
  });

  if (!data) return;

  it("stops after each change of watched memory, and going back before it", () => {
    const changes = positions.flatMap((position, at) =>
      at > 0 && position.data !== positions[at - 1].data ? at : [],
    );
    const debugged = open();
    debugged.breakpoints.watch({
      kind: "change",
      address: data.address,
      type: dataTypes.U8,
      count: data.size,
    });

    const visited = [];
    let stop = debugged.resume();
    for (; stop.reason === "hit"; stop = debugged.resume())
      visited.push(seen(debugged));
    expect(visited).toEqual(changes.map((at) => positions[at]));

    const last = stop.hits.length > 0 ? positions.length : changes.at(-1);
    expect(debugged.resumeBackward().reason).toBe(last ? "hit" : "start");
    expect(seen(debugged)).toEqual(positions[last ? last - 1 : 0]);
  });
});
