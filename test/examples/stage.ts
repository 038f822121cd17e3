/** A folder with the files that the examples name, and a way to run their lines with no shell. */
import { spawnSync } from "node:child_process";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { assemble, link, run } from "../../dist/index.js";
import { listing, read, root } from "./pages.ts";

const main = `
        .globl  main
main:   BSTART.VPAR
        B.DIM   zero, 10, ->lb0
        B.IOR   [], [a1]
        B.TEXT  sum
        BSTART.STD RET
        addi    zero, 0, ->a0
        setc.tgt ra
        BSTOP`;
const body = `
        .globl  sum
sum:    v.rdadd lc0.uh, ->ro0.d
        BSTOP`;

const objectOf = (contents) =>
  assemble({ file: { name: "source.s", contents } }).object;

/** Version 1.0 of the format, with six float64. */
function npyOf(values) {
  const header = "{'descr': '<f8', 'fortran_order': False, 'shape': (6,), }";
  return Buffer.concat([
    Buffer.from(`\x93NUMPY\x01\0\x76\0${header.padEnd(117)}\n`, "latin1"),
    Buffer.from(Float64Array.from(values).buffer),
  ]);
}

function filesOfExamples() {
  const kernel = read("fixtures/examples/saxpy.s");
  const { cycles } = run({
    files: [{ name: "main.s", contents: main + body }],
    cycles: true,
  });
  const estimate = JSON.stringify({ cycles });
  const x = [0, 0.2, 0.4, 0.6, 0.8, 1];
  return {
    "kernel.s": kernel,
    "kernel.o": objectOf(kernel),
    "main.s": main,
    "main.o": objectOf(main),
    "body.s": body,
    "body.o": objectOf(body),
    "saxpy.o": objectOf(body),
    "gemm.o": objectOf(read("fixtures/examples/gemm.s")),
    solver: link({ files: [{ name: "solver.s", contents: main + body }] })
      .executable,
    "commands.txt": "",
    "board.ld": listing("docs/reference/linker-scripts.md", "MEMORY"),
    "scale.s": listing("docs/guides/data.md", "void scale"),
    "by-hand.s": listing("docs/guides/compiled-kernels.md", "v.fadd"),
    "machine.json": listing("docs/reference/timing.md", "cubeSteps"),
    "before.json": estimate,
    "after.json": estimate,
    "x.npy": npyOf(x),
    "want.npy": npyOf(x.map((value) => 3 * value)),
  };
}

export class Stage {
  folder = mkdtempSync(join(tmpdir(), "linx-"));

  constructor() {
    for (const [name, contents] of Object.entries(filesOfExamples()))
      writeFileSync(this.at(name), contents);

    for (const folder of ["examples", "compiled", "tuning"])
      cpSync(join(root, "fixtures", folder), this.at(`fixtures/${folder}`), {
        recursive: true,
      });
    mkdirSync(this.at("work"));
    mkdirSync(this.at("node_modules"));
    symlinkSync(root, this.at("node_modules/linx-toolchain"), "junction");
    this.run("linx ar rcs libkernels.a saxpy.o");
  }

  at(name) {
    return join(this.folder, name);
  }

  /** Takes single quotes, `< FILE`, `> FILE`, `2> FILE` and a comment. */
  run(line) {
    const [, command, direction, file] = line
      .replace(/^(?:npx )?linx|\s+#.*/g, "")
      .match(/^(.*?)(?: (<|2?>) (\S+))?$/);
    const words = command
      .match(/'[^']*'|\S+/g)
      .map((word) => word.replaceAll("'", ""));

    const input = direction === "<" ? readFileSync(this.at(file)) : "";
    const result = this.node(
      [join(root, "apps/cli/bin/linx.cjs"), ...words],
      input,
    );
    if (direction === ">") writeFileSync(this.at(file), result.stdout);
    if (direction === "2>") writeFileSync(this.at(file), result.stderr);
    return result;
  }

  node(words, input = "") {
    const options = { cwd: this.folder, encoding: "utf8", input };
    return spawnSync(process.execPath, words, { ...options, maxBuffer: 1e8 });
  }
}
