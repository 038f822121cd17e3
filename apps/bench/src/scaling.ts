/** Whether the time of `linx check` grows linearly: a program against one of a tenth the length. */
import { writeFileSync } from "node:fs";
import type { Benchmark } from "./benchmarks.ts";
import { type Contender, cli, type Workload } from "./contenders.ts";
import { type Command, execute } from "./processes.ts";

/** Ten blocks: a loop of unknown count, whose first iteration starts the sums and whose others add to them. */
const kernel = `
    BSTART.STD
    addi zero, 0, ->s0
    addi zero, 16, ->s1
    TLOAD.ND2NZ <LB0:16, LB1:s1, FP16>, [a0], ->T<512B>
    TLOAD.ND2ZN <LB0:16, LB1:s1, FP16>, [a1], ->T<512B>
1:  BSTART.STD COND, 2f
    setc.ne s0, zero
    TMATMUL <M:16, N:16, K:s1, FP16>, T#2.reuse, T#1.reuse, ->ACC<1KB>
    BSTART.STD DIRECT, 3f
2:  TMATMUL.ACC <M:16, N:16, K:s1, FP16>, T#2.reuse, T#1.reuse, ACC, ->ACC<1KB>
3:  BSTART.STD COND, 1b
    addi s0, 1, ->s0
    setc.lt s0, a3
    ACCCVT NZ2ND, <Row:16, Col:16, FP32>, ACC, ->U<1KB>
    TSTORE <LB0:16, LB1:16, FP32>, U#1, [a2]
`;
const blocksOfKernel = 10;

/** The kernels follow each other in one function, so the flow analysis cannot take them apart. */
function checking(name: string, times: number): Contender {
  return {
    name,
    needs: [],
    prepare({ symbols }: Workload, output: string): Command {
      const kernels = Math.ceil((symbols.COUNT * times) / blocksOfKernel);
      const source = `${output}.s`;
      writeFileSync(
        source,
        `.globl kernels\nkernels:${kernel.repeat(kernels)}    ret\n`,
      );

      const linx = [process.execPath, cli] as const;
      execute([...linx, "as", "--no-check", source, "-o", output]);
      return [...linx, "check", "--strict", output];
    },
  };
}

/** A ratio of 10 is linear. */
export function scaling(scale: number): Benchmark {
  const symbols = { COUNT: Math.ceil(100_000 * scale), ROUNDS: 10 };
  return {
    name: "check",
    workload: { driver: "", kernel: "", symbols },
    ours: checking("linx check", symbols.ROUNDS),
    peer: checking("a tenth", 1),
  };
}
