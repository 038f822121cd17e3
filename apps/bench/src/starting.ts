/** A job so small that start-up is all of it, against Node doing nothing. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Contender, linx, type Trial } from "./contender.ts";
import { execute } from "./processes.ts";

/** It exits with 0 if the numbers from 1 to 10 add up to 55. */
const tenLines = `        .globl  main
main:   BSTART.STD
        addi    zero, 10, ->a1
        subi    zero, 55, ->a0
1:      BSTART.STD COND, 1b
        add     a0, a1, ->a0
        subi    a1, 1, ->a1
        setc.ne a1, zero
        BSTART.STD RET
        setc.tgt ra
`;

export const starting: Contender = {
  name: "linx as",
  needs: [],
  prepare(folder: string): Trial {
    writeFileSync(join(folder, "sum.s"), tenLines);
    return {
      command: [...linx, "as", "sum.s", "-o", "sum.o"],
      result: () => execute([...linx, "run", "sum.o"], folder).stdout,
    };
  },
};

export const idleNode: Contender = {
  name: "node -e 0",
  needs: [],
  prepare: () => ({ command: [process.execPath, "-e", "0"] }),
};
