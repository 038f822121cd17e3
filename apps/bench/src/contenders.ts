/** The ways to build and run a workload: ours, and those of the peers. */
import { join } from "node:path";
import { type Command, execute } from "./processes.ts";

export interface Workload {
  /** Each is the name of a `.s` and a `.c` file in `workloads/`, without the ending. */
  readonly driver: string;
  readonly kernel: string;
  readonly symbols: { readonly COUNT: number; readonly ROUNDS: number };
}

export interface Contender {
  readonly name: string;
  /** The programs that must be installed. */
  readonly needs: readonly string[];
  /** Builds the workload at `output`, and gives the command to time. */
  prepare(workload: Workload, output: string): Command;
}

const workloads = join(import.meta.dirname, "../workloads");
export const cli = join(import.meta.dirname, "../../cli/bin/linx.cjs");

/** The sources of a workload, after a flag that defines each of its symbols. */
function inputsOf(
  { driver, kernel, symbols }: Workload,
  ending: string,
  define: string,
): string[] {
  return [
    ...Object.entries(symbols).map(([name, n]) => `${define}${name}=${n}`),
    ...[driver, kernel].map((name) => join(workloads, name + ending)),
  ];
}

export function linx(...flags: string[]): Contender {
  return {
    name: ["linx run", ...flags].join(" "),
    needs: [],
    prepare(workload: Workload, output: string): Command {
      const inputs = inputsOf(workload, ".s", "--defsym=");
      execute([process.execPath, cli, "ld", ...inputs, "-o", output]);
      return [process.execPath, cli, "run", ...flags, output];
    },
  };
}

/** It never fuses a product with a sum, which would change the checksum. */
export function native(...options: string[]): Contender {
  return {
    name: ["gcc", ...options].join(" "),
    needs: ["gcc"],
    prepare(workload: Workload, output: string): Command {
      const inputs = inputsOf(workload, ".c", "-D");
      execute([
        "gcc",
        ...options,
        "-ffp-contract=off",
        ...inputs,
        "-o",
        output,
      ]);
      return [output];
    },
  };
}

export const nativeScalar: Contender = {
  ...native("-O2", "-fno-tree-vectorize"),
  name: "gcc, scalar",
};

const crossCompiler = "riscv64-linux-gnu-gcc";

export const qemu: Contender = {
  name: "qemu-riscv64",
  needs: [crossCompiler, "qemu-riscv64"],
  prepare(workload: Workload, output: string): Command {
    const inputs = inputsOf(workload, ".c", "-D");
    execute([crossCompiler, "-O2", "-static", ...inputs, "-o", output]);
    return ["qemu-riscv64", output];
  },
};
