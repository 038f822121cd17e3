/** The ways to build and run a program of `workloads/`: ours, and those of the peers. */
import { join } from "node:path";
import { type Contender, linx, type Trial } from "./contender.ts";
import { type Command, execute } from "./processes.ts";

export interface Workload {
  /** Each is the name of a `.s` and a `.c` file, without the ending. */
  readonly files: readonly string[];
  readonly symbols: Readonly<Record<string, number | string>>;
}

const workloads = join(import.meta.dirname, "../workloads");

/** The sources of a workload, after a flag that defines each of its symbols. */
function inputsOf(
  { files, symbols }: Workload,
  ending: string,
  define: string,
): string[] {
  return [
    ...Object.entries(symbols).map(([name, n]) => `${define}${name}=${n}`),
    ...files.map((name) => join(workloads, name + ending)),
  ];
}

/** The compiler must not fuse a product with a sum, which would change the checksum. */
function cInputsOf(workload: Workload): string[] {
  return ["-ffp-contract=off", ...inputsOf(workload, ".c", "-D"), "-lm"];
}

/** `build` and `run` are each given the program's path as their last word. */
function contender(
  name: string,
  needs: string[],
  build: Command,
  run: readonly string[],
): Contender {
  return {
    name,
    needs,
    prepare(folder: string): Trial {
      const program = join(folder, "program");
      execute([...build, "-o", program], folder);
      return { command: [...run, program], result: (output) => output };
    },
  };
}

export function simulated(workload: Workload, ...flags: string[]): Contender {
  return contender(
    ["linx run", ...flags].join(" "),
    [],
    [...linx, "ld", ...inputsOf(workload, ".s", "--defsym=")],
    [...linx, "run", ...flags],
  );
}

export function native(workload: Workload, ...options: string[]): Contender {
  return contender(
    ["gcc", ...options].join(" "),
    ["gcc"],
    ["gcc", ...options, ...cInputsOf(workload)],
    [],
  );
}

export function emulated(workload: Workload): Contender {
  const compiler = "riscv64-linux-gnu-gcc";
  return contender(
    "qemu-riscv64",
    [compiler, "qemu-riscv64"],
    [compiler, "-O2", "-static", ...cInputsOf(workload)],
    ["qemu-riscv64"],
  );
}
