/** Every wrong example of the specification is caught in each way that its rule claims, and every right one is clean. */
import { allRules, exampleText } from "@linx/isa";
import { describe, expect, it } from "vitest";
import { assemble, check, link, run } from "../src/index.ts";

const programOf = (example) => ({
  name: "example.s",
  contents: `
    .globl _start
_start:
    BSTART.STD
    addtpc %tpcrel_hi(memory), ->t
    addi t#1, %tpcrel_lo(memory), ->a0
    BSTART.SYS
${exampleText(example)}
    .text
    BSTART.SYS
    addi zero, 0, ->a0
    addi zero, 93, ->a7
    acrc 1

    .bss
    .balign 64
memory:
    .zero 8192
`,
});

const codesOf = ({ diagnostics }) => diagnostics.map(({ code }) => code);
const running = (file, options) =>
  run({
    files: [file],
    check: false,
    runtime: false,
    bareMetal: true,
    ...options,
  });

/** These wait for what no example sets up, and so are only checked. */
const endless = /^(bwe|bwi) /;

const breakable = Object.entries(allRules()).filter(([, { wrong }]) => wrong);

describe.each(breakable)("%s", (code, { kinds, sameAs, wrong, right }) => {
  const reported = [expect.toBeOneOf(sameAs ?? [code])];
  const sanitizing = {
    sanitize: true,
    sanitizeScalarOverlap: code === "A8.13",
    runtime: code === "use-after-free",
    bareMetal: code !== "use-after-free",
    call: code === "missing-argument" ? "_start" : undefined,
  };
  const file = programOf(wrong);

  it("is broken by its wrong example, and no other rule is", () => {
    const checked = check({ files: [file] });
    expect(codesOf(checked)).toEqual(kinds.includes("static") ? reported : []);
    for (const { help } of checked.diagnostics) expect(help).toBeDefined();

    if (kinds.includes("trap"))
      expect(codesOf(running(file))).toEqual(reported);
    if (kinds.includes("sanitizer"))
      expect(codesOf(running(file, sanitizing))).toEqual(reported);
  });

  const { object } = assemble({ file, check: false });
  it.runIf(object && kinds.includes("static"))(
    "is found in an object and in an executable too",
    () => {
      const files = [{ name: "example.o", contents: object }];
      const { executable } = link({ files, check: false, runtime: false });

      for (const contents of [object, executable]) {
        const checked = check({ files: [{ name: "binary", contents }] });
        expect(codesOf(checked)).toEqual(reported);
        expect(checked.diagnostics[0].labels[0].location.symbol).toBeDefined();
      }
    },
  );

  it("is kept by its right example", () => {
    const file = programOf(right);

    expect(check({ files: [file] }).diagnostics).toEqual([]);
    if (!right.some((line) => endless.test(line)))
      expect(running(file, sanitizing)).toMatchObject({
        status: 0,
        diagnostics: [],
      });
  });
});
