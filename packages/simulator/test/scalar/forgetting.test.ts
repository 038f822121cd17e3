/** A very large program does not keep all of its blocks. Here a small one does not. */
import { expect, it, vi } from "vitest";
import { build, engines, exit, registersOf, run } from "./programs.ts";
import { times } from "./random.ts";

const seen = vi.hoisted(() => new Set());

vi.mock("../../src/program.ts", async (original) => {
  const { Program } = await original();
  return {
    Program: class extends Program {
      constructor(image, policy) {
        super(image, policy, 10);
      }

      blockAt(address) {
        const block = super.blockAt(address);
        seen.add(block);
        return block;
      }
    },
  };
});

it.each(engines)("the %s engine reads forgotten blocks again", (engine) => {
  const program = build(`
    BSTART.STD; addi zero, 50, ->a1; addi zero, 0, ->a0
  1:
    ${times(20, (at) => `BSTART.STD; addi a0, ${at + 1}, ->a0`).join("\n")}
    BSTART.STD COND, 1b; subi a1, 1, ->a1; setc.ne a1, zero
    ${exit}`);

  seen.clear();
  const { ending, machine } = run(program, { engine, hotAfter: 3 });
  expect(ending).toMatchObject({ kind: "exit", status: 0 });
  expect(registersOf(machine).a0).toBe(50n * ((20n * 21n) / 2n));
  expect(seen.size).toBeGreaterThan(2 * 23);
});
