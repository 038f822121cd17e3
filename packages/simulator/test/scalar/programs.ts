/** From assembly source to a finished simulation. */
import { assemble } from "@linx/assembler";
import { Image } from "@linx/blocks";
import { SourceFile } from "@linx/diagnostics";
import { link } from "@linx/linker";
import { Counter, startSession } from "../../src/index.ts";

export const engines = ["reference", "fast"];
export const dialects = ["manual", "llvm"];

/** In the order of their codes. */
export const ggprs =
  "zero sp a0 a1 a2 a3 a4 a5 a6 a7 ra s0 s1 s2 s3 s4 s5 s6 s7 s8 x0 x1 x2 x3".split(
    " ",
  );

/** Every dialect on every engine. */
export const settings = dialects.flatMap((dialect) =>
  engines.map((engine) => ({ dialect, engine })),
);

/** A block that ends the program with status 0, by a store to the board. It pushes onto U. */
export const exit = `
  BSTART.STD
  lui 0x10000, ->u
  swi zero, [u#1, 4]
  BSTOP`;

/** It pushes onto T. */
export function loadAddress(label, to) {
  return `addtpc ${label}, ->t; addi t#1, %tpcrel_lo(${label}), ->${to}`;
}

/** Any 64-bit value, in either dialect. It pushes onto T. */
export function loadConstant(value, to) {
  const [high, low] = [
    BigInt.asIntN(32, value >> 32n),
    BigInt.asUintN(32, value),
  ];
  return `hl.lis ${high}, ->t; slli t#1, 32, ->t; hl.liu ${low}, ->t; or t#1, t#2, ->${to}`;
}

/** The program starts at the first line of `source`. */
export function build(source, dialect = "manual") {
  const text = `.globl _start\n_start:\n${source}\n`;
  const { object, diagnostics } = assemble(new SourceFile("test.s", text), {
    dialect,
  });
  if (!object) throw failure(diagnostics, text);

  const linked = link([{ name: "test.o", object }]);
  const { executable } = linked;
  if (!executable) throw failure(linked.diagnostics, text);

  const symbols = new Map(
    executable.symbols.map(({ name, value }) => [name, value]),
  );
  return { executable, image: new Image(executable), symbols };
}

/** A patch maps the memory from here up, where tests keep their data. */
export const mapped = 0x47ff_0000;
const testData = { address: mapped, bytes: new Uint8Array() };

/** Unless told otherwise, the fast engine translates every block when it first meets it. */
export function start({ executable, image }, options = {}) {
  const session = startSession(executable, image, {
    output() {},
    hotAfter: 0,
    maxBlocks: 1_000_000,
    // Generated bodies take any bits for any operand.
    policy: { allow: ["number-format", "runs-once"] },
    ...options,
    patches: [testData, ...(options.patches ?? [])],
  });
  if ("error" in session) throw new Error(session.error);
  return session;
}

/**
 * With `isCounted`, the result has the counts of each instruction that has any. `before` is given
 * the session before those start.
 */
export function run(program, { isCounted, before, ...options } = {}) {
  const output = [];
  const session = start(program, {
    output: (_, bytes) => output.push(...bytes),
    ...options,
  });
  before?.(session);

  const counter = isCounted ? new Counter(session) : undefined;
  if (counter) session.watch(counter);
  const ending = session.finish();
  const counts = counter
    ?.sites()
    .filter((site) => Object.values(site.counts).some(Boolean))
    .sort((a, b) => a.address - b.address || a.start - b.start);
  return { ending, machine: session.machine, output, counts, counter };
}

/** The registers by name, `t#1` to `u#4` included. */
export function registersOf({ registers }) {
  const entries = ["t", "u"].flatMap((queue) =>
    [1, 2, 3, 4].map((n) => [`${queue}#${n}`, registers.entry(queue, n)]),
  );
  return Object.fromEntries([
    ...ggprs.map((name, code) => [name, registers.ggpr(code)]),
    ...entries,
  ]);
}

function failure(diagnostics, text) {
  const lines = text.split("\n");
  const messages = diagnostics.map(
    ({ message, labels }) =>
      `${message}: ${lines[labels[0]?.location.line - 1]}`,
  );
  return new Error(messages.slice(0, 10).join("\n"));
}
