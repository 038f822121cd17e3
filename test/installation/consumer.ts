/** A user's module. It is checked against the installed types, and then run. */
import {
  assemble,
  type Diagnostic,
  formatDiagnostic,
  type RunOptions,
  run,
} from "linx-toolchain";

const contents = `
        .globl  main
main:   BSTART.VPAR
        B.DIM   zero, 10, ->lb0
        B.IOR   [], [a0]
        B.TEXT  sum
        ret
sum:    v.rdadd lc0.uh, ->ro0.d
        BSTOP`;

const { object } = assemble({ file: { name: "sum.s", contents } });
const options: RunOptions = {
  files: object ? [{ name: "sum.o", contents: object }] : [],
  call: "main",
  onProgress(): void {},
};
const result = run(options);
const diagnostics: readonly Diagnostic[] = result.diagnostics;

console.log(result.returned, ...diagnostics.map(formatDiagnostic));

export const codes: string[] = diagnostics
  .map(({ code }) => code)
  .filter((code) => code === "A14" || code === "syntax");

export function misuse(): void {
  // @ts-expect-error: there is no such engine
  run({ ...options, engine: "slow" });
  // @ts-expect-error: there is no such code
  diagnostics.some(({ code }) => code === "sintax");
}
