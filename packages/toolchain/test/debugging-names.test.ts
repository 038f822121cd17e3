import { evaluate, integerIn, Scope } from "@linx/debugger";
import { describe, expect, it } from "vitest";
import { debug } from "../src/debug.ts";
import { assemble, check, formatDiagnostic, link } from "../src/index.ts";

const source = {
  name: "names.s",
  contents: `
        .section .text.unused
unused: BSTART; li 1, ->%x; mv %x, ->a0; ret
        .text
        .globl  main
count   .req    r3
main:   BSTART
        li      6, ->count
        li      40, ->%n
        TEXPANDS <Row:1, Col:8, S32>, [count], ->%sixes<256B>
header: VPAR    body, <LB0:4>, %sixes, [count]
        BSTART
        mv      %n, ->a0
        ret
        .unreq  count
        .section .text.body
factor  .req    ri0
body:   v.mul   lc0.uh, factor.uw, ->%x.w
        v.addi  %x.sw, 1, ->%x.w
sum:    v.add   %x.sw, %x.old.sw, ->%_.w
        BSTOP
`,
};

/** Gives a function that evaluates an integer at a label. */
function stoppedAt(label, files) {
  const { debugger: target } = debug({
    files,
    onOutput() {},
    onDiagnostic() {},
  });
  target.breakpoints.breakAt([Number(target.code.findSymbol(label).value)]);
  target.resume();
  const scope = new Scope(target);
  return (text) => Number(integerIn(scope, evaluate(scope, text)));
}

const linked = (options) => {
  const { object } = assemble({ file: source, debugInfo: true });
  const { executable } = link({
    files: [{ name: "a.o", contents: object }],
    ...options,
  });
  return { name: "a.out", contents: executable };
};

describe.each([
  ["source", () => source],
  ["an executable", () => linked({ gcSections: true })],
])("from %s", (_, fileOf) => {
  it("the debugger knows scalars, tiles and aliases", () => {
    const at = stoppedAt("header", [fileOf()]);
    expect(
      ["%n", "%sixes[0, 7]", "count", "$count", "%n %count"].map(at),
    ).toEqual([40, 6, 6, 6, 4]);
    expect(() => at("%x")).toThrow("`%x` has no value here");
    expect(() => at("%z")).toThrow("reads no `%z`");
    expect(() => at("%sixs")).toThrow(/live here: .*`%sixes`/);
    expect(() => at("%n.ud")).toThrow("as in `%n:f32`");
  });

  it("the debugger knows vectors and formals", () => {
    const at = stoppedAt("sum", [fileOf()]);
    expect(["%x[3]", "%x.old[3]", "factor"].map(at)).toEqual([19, 18, 6]);
  });
});

it("stripping removes the names", () => {
  const hasNames = ({ contents }) => Buffer.from(contents).includes("%sixes");
  expect([linked(), linked({ strip: true })].map(hasNames)).toEqual([
    true,
    false,
  ]);
});

it("a diagnostic says what the names of its lines became", () => {
  const contents = source.contents.replace("%x.old.sw", "%x.old.sd");
  const [report] = check({ files: [{ ...source, contents }] }).diagnostics.map(
    formatDiagnostic,
  );
  expect(report).toContain(
    "note: line 20 became `v.add vt#1.sw, vt#2.sd, ->vt.w`",
  );
  expect(report).toContain(
    "note: line 18 became `v.mul lc0.uh, ri0.uw, ->vt.w`",
  );
});
