/** GNU ld must give the same result on generated scripts, archives and symbol tables. */
import { SourceFile } from "@linx/diagnostics";
import { definedNames } from "@linx/elf";
import { Random, times } from "@linx/test-support/random";
import { seedsFor } from "@linx/test-support/sizes";
import { expect, test } from "vitest";
import { link, linkRelocatable } from "../src/index.ts";
import { generateScript } from "./generated-scripts.ts";
import { gnuTools } from "./gnu.ts";
import { common, data, global, input, weak } from "./objects.ts";

const { forHost, host, lacksGnu, linkByGnu, save } = gnuTools();

const hex = (value) => value.toString(16);
const namesOf = (inputs) => inputs.map(({ name }) => name).join(" ");
const isNamed = ({ binding }) => binding !== "local";

function layoutOf(executable) {
  const { sections, symbols } = executable;
  return {
    sections: Object.fromEntries(
      sections
        .filter(({ flags }) => flags.alloc)
        .map(({ name, address, size }) => [
          name,
          `${hex(address)} + ${hex(size)}`,
        ]),
    ),
    symbols: Object.fromEntries(
      symbols.filter(isNamed).map(({ name, value }) => [name, hex(value)]),
    ),
    stored: storedBytesOf(executable),
  };
}

/** The load address and the bytes of each section that has some. */
function storedBytesOf({ sections, segments }) {
  const rows = sections
    .filter(({ bytes }) => bytes.length > 0)
    .map(({ name, address, bytes }) => {
      const { address: start, loadAddress = start } = segments.findLast(
        (each) => each.address <= address,
      );
      return [
        name,
        `${hex(address - start + loadAddress)}: ${Buffer.from(bytes).toString("hex")}`,
      ];
    });
  return Object.fromEntries(rows);
}

test.for(seedsFor(20, 300))(
  "script %i gives the same layout",
  (seed, { skip }) => {
    skip(...lacksGnu);
    const { inputs, script } = generateScript(seed);
    for (const each of inputs) save(each.name, forHost(each));
    save("a.ld", script);

    const theirs = linkByGnu(`-T a.ld ${namesOf(inputs)}`);
    const scripts = [new SourceFile("a.ld", script)];
    const { executable, diagnostics } = link(inputs, {
      scripts,
      partial: true,
    });
    const [problem] = diagnostics.map(({ message }) => message);
    skip(/more than 64 bits/.test(problem), "GNU ld lets arithmetic wrap");
    skip(
      /no memory region/.test(theirs.stderr),
      "we give every orphan a region",
    );
    skip(
      /overlaps another/.test(theirs.error),
      "GNU ld has made segments that overlap",
    );

    const context = `${script}\n${theirs.stderr}${theirs.error ?? ""}\n${problem}`;
    expect(executable && layoutOf(executable), context).toEqual(
      theirs.file && layoutOf(theirs.file),
    );
  },
);

/** A name has at most one definition in the archives, since GNU ld's choice among several depends on its passes. */
function generateSymbols(seed) {
  const random = new Random(seed);
  const names = [...times(7, (at) => `n${at}`), "__wrap_n0", "__real_n0"];
  const owners = new Map(names.map((name) => [name, 3 + random.below(5)]));
  const hasStrong = new Set();

  const files = times(8, (number) => {
    const home = data(times(16, () => number));
    const symbols = names.flatMap((name, at) => {
      const mayDefine =
        number < 3 ? random.oneIn(4) : owners.get(name) === number;
      if (!mayDefine)
        return random.oneIn(5) ? random.pick([global, global, weak])(name) : [];

      const kind = random.pick(["strong", "weak", "common", "function"]);
      if (kind === "common")
        return common(name, 1 + random.below(30), 2 ** random.below(4));
      if (kind === "weak" || (hasStrong.has(name) && !random.oneIn(4)))
        return weak(name, home, at);
      hasStrong.add(name);
      return global(name, home, at, {
        type: kind === "function" ? kind : "object",
      });
    });
    return input(
      `f${number}.o`,
      [home],
      [global(`file${number}`, home), ...symbols],
    );
  });
  return {
    objects: files.slice(0, 3),
    members: files.slice(3),
    wrap: random.oneIn(2) ? ["n0"] : [],
  };
}

/** For each defined name, its binding and the file that supplies it, or the size of a common symbol. */
function choicesOf({ symbols }) {
  const rows = symbols
    .filter(
      ({ name, section }) => /n\d|^file/.test(name) && section !== "undefined",
    )
    .map(({ name, binding, section, value, size }) => {
      if (section === "common" || section.type === "nobits")
        return [name, `${size} zeros`];
      return [
        name,
        `${binding} of file ${section.bytes[Number(value) - section.address]}`,
      ];
    });
  return Object.fromEntries(rows);
}

test.for(seedsFor(20, 300))(
  "symbol table %i is resolved alike",
  (seed, { skip }) => {
    skip(...lacksGnu);
    const { objects, members, wrap } = generateSymbols(seed);
    for (const each of objects) save(each.name, forHost(each));
    const stored = members.map((each) => ({
      name: each.name,
      bytes: forHost(each),
    }));
    for (const { name, bytes } of stored) save(name, bytes);
    host(`ar rcs x.a ${namesOf(stored.slice(0, 2))}`);
    host(`ar rcs y.a ${namesOf(stored.slice(2))}`);

    const library = members.map((each) => ({
      defines: definedNames(each.object),
      load: () => each,
    }));
    const words = [
      ...wrap.map((name) => `--wrap=${name}`),
      namesOf(objects),
      "-( x.a y.a -)",
    ].join(" ");
    const outcomeOf = (file) => (file ? choicesOf(file) : "refused");

    const { executable } = link(objects, { library, wrap, partial: true });
    expect(outcomeOf(executable)).toEqual(outcomeOf(linkByGnu(words).file));

    const { object } = linkRelocatable(objects, { library, wrap });
    expect(outcomeOf(object)).toEqual(outcomeOf(linkByGnu(`-r ${words}`).file));
  },
);
