/**
 * A test case is one instruction with its immediates chosen, a model of it, and rows
 * of inputs. For each row a driver loads a0 to a7, jumps to the test case's code, and
 * stores x0 and x1, where the code has left its results.
 *
 * The models run first. Whatever memory they touch is given random contents at
 * that moment, and the program starts with those contents patched in.
 */
import { hex } from "@linx/diagnostics";
import { build, exit, loadAddress, run } from "./programs.ts";
import { Random, times } from "./random.ts";

const inputCount = 8;
/** A row in memory: the address of the code, the inputs, and two results. */
const rowWords = 1 + inputCount + 2;
const firstRow = 0x4800_0000;
/** What x0 and x1 hold until an instruction writes them. */
const unwritten = 0x5a5n;
const lineSize = 32n;

const driver = `
  BSTART.STD
  lui ${firstRow >> 12}, ->s0
next:
  BSTART.STD IND
  ${times(inputCount, (n) => `ldi [s0, ${8 + 8 * n}], ->a${n}`).join("\n")}
  addi zero, ${unwritten}, ->x0
  addi zero, ${unwritten}, ->x1
  ${loadAddress("record", "s1")}
  ldi [s0, 0], ->s2
  setc.tgt s2
record:
  BSTART.STD DIRECT, next
  sdi x0, [s0, ${8 * (rowWords - 2)}]
  sdi x1, [s0, ${8 * (rowWords - 1)}]
  addi s0, ${8 * rowWords}, ->s0
done:
  ${exit}`;

/**
 * `model` takes the inputs and `{ pc, memory }`, and gives nothing, x0, or both
 * results. `before` and `after` are the code around the instruction.
 */
export function testCase(mnemonic, operands, rows, model, context = {}) {
  const { suffix = "", before = "BSTART.STD", after = "" } = context;
  const text = `${mnemonic}${suffix} ${operands}`;
  return { mnemonic, text, rows, model, before, after };
}

/** A test case of each line that starts with `>`, among the others and under one model. */
export function* scenario(source, rows, model) {
  const lines = source.split("\n").map((line) => line.trim());
  const code = (part) => part.map((line) => line.replace(/^> /, "")).join("\n");

  for (const [at, line] of lines.entries()) {
    const [, mnemonic, operands] = line.match(/^> (\S+)(.*)/) ?? [];
    if (!mnemonic) continue;
    yield testCase(mnemonic, operands, rows, model, {
      before: code(lines.slice(0, at)),
      after: code(lines.slice(at + 1)),
    });
  }
}

/** The instruction of test case n is at the symbol `instruction${n}`. */
export function programOf(testCases, dialect) {
  return build([driver, ...testCases.map(codeOf)].join("\n"), dialect);
}

/** Returns a function that runs the test cases on an engine, and lists where they depart from the models. */
export function prepare(testCases, dialect) {
  const program = programOf(testCases, dialect);
  const memory = new ModelMemory(program.executable.segments);

  const cases = testCases.flatMap(({ text, rows, model }, number) =>
    rows.map((row) => {
      const inputs = row.map((value) => BigInt.asIntN(64, value));
      const pc = program.symbols.get(`instruction${number}`);
      const name = () => `${text} on ${inputs.map(show).join(", ")}`;
      memory.user = name;

      const [x0 = unwritten, x1 = unwritten] = [
        model(inputs, { pc, memory }) ?? [],
      ].flat();
      const code = program.symbols.get(`testCase${number}`);
      return { name, code, inputs, results: [x0, x1].map(BigInt) };
    }),
  );

  const table = new BigInt64Array(rowWords * (cases.length + 1));
  cases.forEach(({ code, inputs }, row) => {
    table.set([code, ...inputs], rowWords * row);
  });
  table[rowWords * cases.length] = program.symbols.get("done");
  const patches = [
    { address: firstRow, bytes: new Uint8Array(table.buffer) },
    ...memory.patches,
  ];

  return (engine) => {
    const { ending, machine } = run(program, {
      engine,
      patches,
      bareMetal: true,
    });
    if (ending.kind !== "exit") return [JSON.stringify(ending.finding)];
    return [
      ...wrongResults(cases, machine.memory),
      ...memory.differences(machine.memory),
    ];
  };
}

function codeOf({ before, text, after }, number) {
  return `
testCase${number}: ${before}
instruction${number}: ${text}
  ${after}
  BSTART.STD IND
  setc.tgt s1`;
}

function wrongResults(cases, memory) {
  return cases.flatMap(({ name, results }, row) =>
    results.flatMap((expected, n) => {
      const address = firstRow + 8 * (rowWords * (row + 1) - 2 + n);
      const actual = memory.load(BigInt(address), 8);
      if (actual === BigInt.asIntN(64, expected)) return [];
      return `${name()}: x${n} is ${show(actual)}, not ${show(expected)}`;
    }),
  );
}

function show(value) {
  return hex(BigInt.asUintN(64, value));
}

/** Little-endian bytes, in lines that come to exist when they are first touched. */
class ModelMemory {
  patches = [];
  /** Names the case whose model is running. */
  user;

  #lines = new Map();
  #random = new Random(1);
  #segments;

  constructor(segments) {
    this.#segments = segments;
  }

  /** Zero-extended. */
  load(address, size) {
    let value = 0n;
    for (let at = address + BigInt(size) - 1n; at >= address; at--)
      value = (value << 8n) | BigInt(this.#line(at)[Number(at % lineSize)]);
    return value;
  }

  store(address, size, value) {
    // The neighbours are watched too, so that a store that is too wide shows.
    this.load(address - 8n, size + 16);
    for (let n = 0n; n < size; n++) {
      const at = address + n;
      this.#line(at)[Number(at % lineSize)] = Number(
        (value >> (8n * n)) & 255n,
      );
    }
  }

  differences(memory) {
    return [...this.#lines].flatMap(([start, { bytes, user }]) => {
      const actual = memory.bytes(start, bytes.length);
      const at = bytes.findIndex((byte, n) => byte !== actual[n]);
      if (at < 0) return [];
      return `${user()}: the byte at ${show(start + BigInt(at))} is ${actual[at]}, not ${bytes[at]}`;
    });
  }

  #line(address) {
    const start = address - (address % lineSize);
    if (!this.#lines.has(start)) {
      const bytes = new Uint8Array(Number(lineSize)).map((_, n) =>
        this.#initialByte(Number(start) + n),
      );
      this.patches.push({ address: Number(start), bytes: bytes.slice() });
      this.#lines.set(start, { bytes, user: this.user });
    }
    return this.#lines.get(start).bytes;
  }

  #initialByte(at) {
    const segment = this.#segments.find(
      ({ address, bytes }) => at >= address && at < address + bytes.length,
    );
    return segment?.bytes[at - segment.address] ?? this.#random.below(256);
  }
}
