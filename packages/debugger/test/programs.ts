/** From assembly source to a debugger. */
import { assemble } from "@linx/assembler";
import { Image } from "@linx/blocks";
import { SourceFile } from "@linx/diagnostics";
import { link } from "@linx/linker";
import { startSession } from "@linx/simulator";
import { Debugger } from "../src/index.ts";

export const exit = `
  BSTART.SYS
  addi zero, 0, ->a0
  addi zero, 93, ->a7
  acrc 1
  BSTOP`;

/** The fast engine translates all that it can. */
export function targetOf(text, options = {}) {
  const { object, diagnostics } = assemble(new SourceFile("test.s", text), {});
  if (!object) throw new Error(diagnostics[0].message);

  const { executable } = link([{ name: "test.s", object }], {});
  const image = new Image(executable);
  return {
    executable,
    image,
    locate: () => ({ file: "test" }),
    load: (host) =>
      startSession(executable, image, { hotAfter: 0, ...options, ...host }),
  };
}

export const silent = { output() {}, environment: { memory: 16 * 2 ** 20 } };

/** The program starts at the first line of `source`. */
export function debug(
  source,
  { host = silent, isInterrupted, checkpointInterval, ...options } = {},
) {
  const target = targetOf(`.globl _start\n_start:\n${source}\n`, options);
  const debugged = new Debugger({
    ...target,
    host: () => host,
    isInterrupted,
    checkpointInterval,
  });
  const addressOf = (label) =>
    Number(target.executable.symbols.find(({ name }) => name === label).value);
  return Object.assign(debugged, { addressOf });
}
