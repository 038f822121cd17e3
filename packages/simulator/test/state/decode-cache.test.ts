/** A very large program does not keep all of its blocks. Here a small one does not. */
import { expect, it, vi } from "vitest";
import { Program } from "../../src/state/program.ts";
import { build, engines, exit, registersOf, run } from "../scalar/programs.ts";
import { times } from "../scalar/random.ts";

it.each(engines)("the %s engine reads blocks again after a flush", (engine) => {
  const program = build(`
    BSTART.STD; addi zero, 50, ->a1; addi zero, 0, ->a0
  1:
    ${times(20, (at) => `BSTART.STD; addi a0, ${at + 1}, ->a0`).join("\n")}
    BSTART.STD COND, 1b; subi a1, 1, ->a1; setc.ne a1, zero
    ${exit}`);

  const blockAt = vi.spyOn(Program.prototype, "blockAt");
  const { ending, machine } = run(program, {
    engine,
    hotAfter: 3,
    capacity: 10,
  });
  const seen = new Set(blockAt.mock.results.map(({ value }) => value));
  blockAt.mockRestore();

  expect(ending).toMatchObject({ kind: "exit", status: 0 });
  expect(registersOf(machine).a0).toBe(50n * ((20n * 21n) / 2n));
  expect(seen.size).toBeGreaterThan(2 * 23);
});
