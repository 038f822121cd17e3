/** `linx check` on a program of tile loops, which is the hardest work for the flow analysis. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Contender, linx, type Trial } from "./contender.ts";
import { execute } from "./processes.ts";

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

/** A deliberate error: it reads a tile that the last kernel released. Finding it proves that the analysis reached the end. */
const mistake = `
    TSTORE <LB0:16, LB1:16, FP32>, U#1, [a2]
    ret
`;

/** The kernels follow each other in one function, so the flow analysis cannot take them apart. */
export function checking(blocks: number): Contender {
  return {
    name: `${blocks} blocks`,
    needs: [],
    prepare(folder: string): Trial {
      const kernels = kernel.repeat(Math.ceil(blocks / blocksOfKernel));
      writeFileSync(
        join(folder, "all.s"),
        `.globl kernels\nkernels:${kernels}${mistake}`,
      );
      execute([...linx, "as", "--no-check", "all.s", "-o", "all.o"], folder);
      return {
        command: [...linx, "check", "--format=json", "all.o"],
        status: 1,
        result(output: string): string {
          const codes = output.match(/(?<="code": ?")[\w.-]+/g)?.join();
          if (codes !== "B7") throw new Error(`the check found ${output}`);
          return codes;
        },
      };
    },
  };
}
