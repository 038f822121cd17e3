/** The assemblers and linkers, on the twin programs. Their products are run to check them. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { assemble } from "@linx/toolchain";
import { type Contender, linx, type Trial } from "./contender.ts";
import { execute } from "./processes.ts";
import { unitsOf } from "./twins/program.ts";
import type { Machine } from "./twins/statements.ts";

/** Neither side shortens code at link time. */
const gnuAs = ["riscv64-linux-gnu-as", "-mno-relax"] as const;
const gnuLd = ["riscv64-linux-gnu-ld", "--no-relax"] as const;
const llvmMc = [
  "llvm-mc",
  "-triple=riscv64",
  "-mattr=+m",
  "-filetype=obj",
] as const;
const qemu = "qemu-riscv64";

interface Tool {
  readonly name: string;
  readonly machine: Machine;
  readonly command: readonly [program: string, ...flags: string[]];
}

// biome-ignore format: a table
export const tools = {
  as:          { name: "linx as",            machine: "linx",  command: [...linx, "as"] },
  gnuAs:       { name: "GNU as",             machine: "riscv", command: gnuAs },
  llvmMc:      { name: "llvm-mc",            machine: "riscv", command: llvmMc },
  ld:          { name: "linx ld",            machine: "linx",  command: [...linx, "ld"] },
  uncheckedLd: { name: "linx ld --no-check", machine: "linx",  command: [...linx, "ld", "--no-check"] },
  gnuLd:       { name: "GNU ld",             machine: "riscv", command: gnuLd },
  lld:         { name: "lld",                machine: "riscv", command: ["ld.lld"] },
} as const satisfies Record<string, Tool>;

export function assembling(
  { name, machine, command }: Tool,
  units: number,
): Contender {
  return {
    name,
    needs: machine === "linx" ? [] : [command[0], gnuLd[0], qemu],
    prepare(folder: string): Trial {
      writeFileSync(join(folder, "all.s"), unitsOf(machine, units).join(""));
      return {
        command: [...command, "all.s", "-o", "all.o"],
        result(): string {
          const linker = machine === "linx" ? tools.ld.command : gnuLd;
          execute([...linker, "all.o", "-o", "program"], folder);
          return checksumOf(machine, folder);
        },
      };
    },
  };
}

export function linking(
  { name, machine, command }: Tool,
  units: number,
): Contender {
  return {
    name,
    needs: machine === "linx" ? [] : [command[0], llvmMc[0], qemu],
    prepare(folder: string): Trial {
      const objects = unitsOf(machine, units).map((text, unit) => {
        const object = `${unit}.o`;
        writeObject(machine, text, join(folder, object));
        return object;
      });
      return {
        command: [...command, ...objects, "-o", "program"],
        result: () => checksumOf(machine, folder),
      };
    },
  };
}

/** Like ours, and unlike GNU as, llvm-mc leaves no relocation for a branch within a section. */
function writeObject(machine: Machine, contents: string, path: string): void {
  if (machine === "linx") {
    const { object = "" } = assemble({ file: { name: "unit.s", contents } });
    writeFileSync(path, object);
  } else {
    writeFileSync(`${path}.s`, contents);
    execute([...llvmMc, `${path}.s`, "-o", path], ".");
  }
}

function checksumOf(machine: Machine, folder: string): string {
  const runner = machine === "linx" ? [...linx, "run"] : [qemu];
  return execute([...runner, "program"], folder).stdout;
}
