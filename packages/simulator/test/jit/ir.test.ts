import { builders, evaluator, expression } from "@linx/isa";
import { Random } from "@linx/test-support/random";
import { caseCount } from "@linx/test-support/sizes";
import { describe, expect, it } from "vitest";
import { Host } from "../../src/jit/host.ts";
import { eliminateDeadCode } from "../../src/jit/ir/dead-code.ts";
import { Emitter } from "../../src/jit/ir/emit.ts";
import { analyseControlFlow, Block } from "../../src/jit/ir/graph.ts";
import { buildSsa } from "../../src/jit/ir/ssa.ts";
import { Values, Variable } from "../../src/jit/ir/values.ts";
import { verify } from "../../src/jit/ir/verify.ts";
import { FunctionWriter } from "../../src/jit/wasm.ts";

const { add, sub, extend, select } = builders;

it("simplifies a value without changing it, and knows only bits that are zero", () => {
  const random = new Random(1);
  const variables = [1, 16, 32, 64].map((bits) => new Variable(bits));
  const operators =
    "add add sub mul divU remU and or xor shl shrU shrS ne ltU".split(" ");
  const tree = (depth) => {
    const next = () => tree(depth - 1);
    if (depth === 0 || random.oneIn(6))
      return random.oneIn(2)
        ? random.pick(variables)
        : expression(random.word());
    if (random.oneIn(8)) return select(next(), next(), next());
    return random.oneIn(5)
      ? extend(next(), random.pick([8, 16, 32]), random.oneIn(2))
      : builders[random.pick(operators)](next(), next());
  };
  const evaluate = evaluator({ read: (source, held) => held.get(source) });

  for (let round = 0; round < caseCount(2000, 200_000); round++) {
    const values = new Values();
    const root = tree(3);
    const value = values.of(root);
    const held = new Map(
      variables.map(({ source, bits }) => [
        source,
        BigInt.asIntN(64, BigInt.asUintN(bits, random.word())),
      ]),
    );
    const expected = evaluate(root, held);
    expect(evaluate(value, held)).toBe(expected);
    expect(BigInt.asUintN(64, expected) >> BigInt(values.bitsOf(value))).toBe(
      0n,
    );
  }
});

describe("a loop that steps through the Fibonacci numbers", () => {
  function build() {
    const values = new Values();
    const [entry, loop, end] = [new Block(), new Block(), new Block()];
    entry.addEdge(loop);
    const again = loop.addEdge(loop);
    loop.addEdge(end);

    // The fourth register never changes, and the fifth is never used.
    const initial = [0, 1, 50, 7, 0].map((number) => values.of(number));
    const { blocks } = analyseControlFlow(entry);
    buildSsa(blocks, initial, {
      translate(block, registers) {
        const [a, b, left, same, unused] = registers;
        if (block === end)
          block.statements.push({
            inputs: [values.of(add(a, same))],
            outputs: [],
          });
        if (block !== loop) return;

        const next = [
          b,
          add(a, b),
          sub(left, 1),
          sub(add(same, 4), 4),
          add(unused, 1),
        ];
        registers.splice(0, 5, ...next.map((each) => values.of(each)));
        again.condition = registers[2];
      },
    });
    return { blocks, loop };
  }

  it("has parameters only for what changes and is used", () => {
    const { blocks, loop } = build();
    expect(loop.parameters).toHaveLength(4);
    eliminateDeadCode(blocks);
    verify("dead code", blocks);
    expect(loop.parameters).toHaveLength(3);
  });

  it("runs as WebAssembly", () => {
    const wasm = new WebAssembly.Memory({ initial: 1, maximum: 1 });
    const host = new Host({ wasm });
    const code = new FunctionWriter();
    const emitter = new Emitter(code, host.addHelper);
    emitter.graph(build().blocks[0], {
      statement: ({ inputs }) =>
        code.storeSlot(0, () => emitter.push(inputs[0])),
    });
    host.instantiate(code.codeSection())(0);
    expect(new BigInt64Array(wasm.buffer)[0]).toBe(12_586_269_025n + 7n);
  });

  it("fails to verify once a use comes before its definition", () => {
    const { blocks, loop } = build();
    blocks[0].statements.push({ inputs: [loop.parameters[0]], outputs: [] });
    expect(() => verify("a mistake", blocks)).toThrow("not dominated");
  });
});

it("finds the edge that makes a loop irreducible", () => {
  const [entry, a, b] = [new Block(), new Block(), new Block()];
  entry.addEdge(a);
  entry.addEdge(b);
  a.addEdge(b);
  const back = b.addEdge(a);
  expect(analyseControlFlow(entry).irreducible).toEqual([back]);
});
