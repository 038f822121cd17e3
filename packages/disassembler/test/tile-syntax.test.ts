import { readsAccumulator, tileOperations } from "@linx/isa";
import { describe, expect, it } from "vitest";
import { assembled, disassembled } from "./tools.ts";

const engines = {
  TMA: ["load", "store", "move", "gather", "scatter"],
  CUBE: ["product", "drain"],
};

/** An operation with all that it takes: on one line, and as the manual's pages expand it. */
function bothForms(operation) {
  const { name, work, types, attributes, layouts } = operation;
  const engine =
    Object.keys(engines).find((each) => engines[each].includes(work.kind)) ??
    "TEPL";
  const words = {
    layout: layouts?.at(-1),
    type: "U16",
    padding: work.kind === "histogram" ? "Byte1" : "Min",
    comparison: "LE",
    rounding: "RUP",
    saturate: "sat",
  };
  const data = attributes.flatMap((each) => words[each] ?? []);
  const type = types.at(-1).name;

  const bounds = ["LB0:7", "LB1:a0", "LB2:a1+300"];
  const dimensions = [
    "C.B.DIMI 7, ->lb0",
    "C.B.DIM a0, ->lb1",
    "B.DIM a1, 300, ->lb2",
  ];
  bounds.length = operation.bounds.length;
  dimensions.length = operation.bounds.length;

  const tiles = operation.sources.map((_, at) => `U#${at + 1}`);
  const registers = operation.registers.map((_, at) => `a${at + 2}`);
  const hand = work.kind === "product" ? "ACC" : "M";
  const outputs = operation.outputs.most > 0 ? [`->${hand}<2KB>`] : [];

  const line = [
    `${name} <${[...bounds, type, ...data]}>`,
    ...tiles,
    ...(readsAccumulator(operation) ? ["ACC"] : []),
    `[${registers}]`,
    ...outputs,
  ];

  const pairs = [];
  while (tiles.length > 2) pairs.push(`B.IOT ${tiles.splice(0, 2)}`);
  const expanded = [
    `BSTART.${engine} ${name}, ${type}`,
    ...(data.length > 0 ? [`B.DATR ${data}`] : []),
    ...dimensions,
    ...pairs,
    `B.IOT ${[...tiles, "last", ...outputs]}`,
    ...(registers.length > 0 ? [`B.IOR ${registers}`] : []),
  ];
  return { line: line.join(", "), expanded: expanded.join("\n") };
}

// TMA has 7 operations and CUBE 13. The manual gives TEPL 74 selectors, and the catalog 43.
describe.each([
  ["manual", 7 + 13 + 74],
  ["llvm", 7 + 13 + 43],
])("in the %s dialect", (dialect, count) => {
  /** The bytes and the text of each instruction. */
  function listingOf(source) {
    const { object, diagnostics } = assembled(source, { dialect });
    expect(diagnostics).toEqual([]);

    const { text } = disassembled(object);
    const lines = [...text.matchAll(/^ +\w+: +(\w+) +(.*)$/gm)];
    return lines.map(([, bytes, instruction]) => ({ bytes, instruction }));
  }

  const forms = [...tileOperations.values()].map(bothForms);
  const hasSelector = ({ expanded }) => assembled(expanded, { dialect }).object;

  it("each operation has the bytes of its expanded form, and its listing assembles back", () => {
    const selected = forms.filter(hasSelector);
    expect(selected).toHaveLength(count);

    for (const { line, expanded } of selected) {
      const listing = listingOf(line);
      expect(listing, line).toHaveLength(expanded.split("\n").length);
      expect(listing, line).toEqual(listingOf(expanded));

      const printed = listing.map(({ instruction }) => instruction);
      expect(listingOf(printed.join("\n")), line).toEqual(listing);
    }
  });

  it("each other operation is refused in both forms", () => {
    const others = forms.filter((each) => !hasSelector(each));
    const message = expect.stringContaining(`has no selector in ${dialect}`);

    expect(others).toHaveLength(tileOperations.size - count);
    for (const source of others.flatMap(Object.values))
      expect(assembled(source, { dialect }).diagnostics[0]).toMatchObject({
        message,
      });
  });
});

it.each([
  ["TADD", "MPAR"],
  ["TSUB", "MSEQ"],
  ["TMAX", "VPAR"],
  ["TMIN", "VSEQ"],
])(
  "in llvm, %s of FP64 has the bits of %s, and B.TEXT tells them apart",
  (operation, kind) => {
    const { object } = assembled(`.dialect llvm
    ${operation} <LB0:32, FP64>, T#1, T#2, ->T<256B>
    ${kind} body, <LB0:32>
    body: BSTOP`);
    const headers = disassembled(object).text.match(/BSTART.*?(?= {2}#|$)/gm);
    expect(headers).toEqual([
      `BSTART.TEPL ${operation}, FP64`,
      `BSTART.${kind} VS16`,
    ]);
  },
);
