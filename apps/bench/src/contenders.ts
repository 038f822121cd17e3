/** The ways to build and run a workload: ours, and those of the peers. */
import { join } from "node:path";
import { type Command, execute } from "./processes.ts";

export interface Workload {
  /** The name of a `.s` and a `.c` file in `workloads/`, without the ending. */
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
const cli = join(import.meta.dirname, "../../cli/bin/linx.cjs");

/** The sources of a workload, after a flag that defines each of its symbols. */
function inputsOf(
  { kernel, symbols }: Workload,
  ending: string,
  define: string,
): string[] {
  return [
    ...Object.entries(symbols).map(([name, n]) => `${define}${name}=${n}`),
    ...["driver", kernel].map((name) => join(workloads, name + ending)),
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

export const nativeScalar: Contender = {
  name: "gcc, scalar",
  needs: ["gcc"],
  prepare(workload: Workload, output: string): Command {
    const flags = ["-O2", "-fno-tree-vectorize", "-ffp-contract=off"];
    execute(["gcc", ...flags, ...inputsOf(workload, ".c", "-D"), "-o", output]);
    return [output];
  },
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
