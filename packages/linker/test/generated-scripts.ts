/** Seeded linker scripts, with objects for them to lay out. */
import { Random, times } from "@linx/test-support/random";
import { global, input, section } from "./objects.ts";

const families = [
  { stem: ".rodata", flags: "a" },
  { stem: ".tab", flags: "a" },
  { stem: ".data", flags: "aw" },
  { stem: "mine", flags: "aw" },
  { stem: ".bss", flags: "aw", type: "nobits" },
  { stem: ".room", flags: "aw", type: "nobits" },
];
const suffixes = ["", ".a", ".b", ".c"];
const files = ["c.o", "a.o", "b.o"];

/** GNU ld makes these for its own machine. Even empty, they would be orphans that move others. */
const withoutHostSections =
  "/DISCARD/ : { *(.got* .igot* .plt* .iplt .rela.* .eh_frame .sframe) }";

function shuffled(random, items) {
  const rest = [...items];
  return items.map(() => rest.splice(random.below(rest.length), 1)[0]);
}

/** Each file has some sections of every family, and each section has a label. */
function objectOf(random, file) {
  const homes = families.flatMap(({ stem, flags, type = "progbits" }) =>
    shuffled(random, suffixes)
      .slice(random.pick([2, 3]))
      .map((suffix) => {
        const size = 1 + random.below(20);
        const content =
          type === "nobits" ? size : times(size, () => 1 + random.below(255));
        const alignment = 2 ** random.below(5);
        return section(stem + suffix, flags, content, { type, alignment });
      }),
  );
  const labelOf = (home) =>
    global(file[0] + home.name.replaceAll(".", "_"), home);
  return input(file, shuffled(random, homes), homes.map(labelOf));
}

class ScriptWriter {
  /** What expressions may name so far. */
  symbols = [];
  sections = [];

  constructor(random, labels) {
    this.random = random;
    this.labels = labels;
    this.hasRegions = random.oneIn(3);
  }

  choose(...makers) {
    return this.random.pick(makers)();
  }

  sometimes(count, make) {
    return this.random.oneIn(count) ? make() : "";
  }

  power = () => 2 ** this.random.below(8);

  term() {
    const { random, symbols, sections } = this;
    const property = random.pick(["ADDR", "SIZEOF", "LOADADDR", "ALIGNOF"]);
    return this.choose(
      () => ".",
      () => random.below(300),
      () => random.pick(this.labels),
      () => random.pick(symbols) ?? 1,
      () => (sections.length > 0 ? `${property}(${random.pick(sections)})` : 2),
      () => `ALIGN(${this.power()})`,
      () => `DEFINED(${random.pick(["none", "s2", "s5", this.labels[0]])})`,
    );
  }

  expression(depth = this.random.below(3)) {
    if (depth === 0) return this.term();

    const { random } = this;
    const inner = () => this.expression(depth - 1);
    return this.choose(
      () =>
        `(${inner()} ${random.pick(["+", "-", "&", "|", "<", "==", "&&"])} ${inner()})`,
      () =>
        `(${inner()} ${random.pick(["*", "/", "%", ">>", "&"])} ${1 + random.below(9)})`,
      () => `${random.pick(["MIN", "MAX"])}(${inner()}, ${inner()})`,
      () => `${random.pick(["ABSOLUTE", "LOG2CEIL", "!"])}(${inner()})`,
      () => `ALIGN(${inner()}, ${this.power()})`,
      () => `(${inner()} ? ${inner()} : ${inner()})`,
    );
  }

  statement() {
    const define = (value) => {
      this.symbols.push(`s${this.symbols.length}`);
      return `${this.symbols.at(-1)} = ${value};`;
    };
    return this.choose(
      () => define("."),
      () => define(this.expression()),
      () => define(this.expression()),
      () => `. = ALIGN(${this.power()});`,
      () => `. += ${1 + this.random.below(40)};`,
    );
  }

  statements = () => times(this.random.below(3), () => this.statement());

  /** Only the first has several patterns: in GNU ld, sections that are taken already disturb a partial sort. */
  selection(stem, isFirst) {
    const { random } = this;
    const sort = random.pick([
      (glob) => `SORT(${glob})`,
      (glob) => `SORT_BY_ALIGNMENT(${glob})`,
      (glob) => `SORT_BY_ALIGNMENT(SORT_BY_NAME(${glob}))`,
    ]);
    const pattern = () => {
      const glob = stem + random.pick([...suffixes, "*", ".*", ".[ab]", ".?"]);
      return this.choose(
        () => glob,
        () => sort(glob),
        () => `EXCLUDE_FILE(*${random.pick(files)}) ${glob}`,
      );
    };
    const file = random.pick(["*", "*", "*", "[ab].o", "EXCLUDE_FILE(a.*) *"]);
    return `${file}(${times(isFirst ? 1 + random.below(3) : 1, pattern).join(" ")})`;
  }

  /** It takes some section for certain. */
  output({ stem, flags, type }, at, certain) {
    const { random, hasRegions } = this;
    const name = random.oneIn(3) ? `.out${at}` : stem;
    const address = hasRegions
      ? ""
      : this.sometimes(5, () => 0x10000 * (at + 1) + random.below(9));
    const isMoved = flags === "aw" && !type && random.oneIn(2);
    const load = isMoved && !hasRegions ? `AT(${0x100000 * (at + 1)})` : "";
    const alignment = this.sometimes(4, () => `ALIGN(${this.power()})`);
    const contents = [
      ...this.statements(),
      ...times(random.below(3), (index) => this.selection(stem, index === 0)),
      `*(${certain})`,
      type
        ? ""
        : this.sometimes(
            4,
            () =>
              `${random.pick(["BYTE", "LONG", "QUAD"])}(${this.expression()})`,
          ),
      ...this.statements(),
    ];
    const regions = `> ${flags === "a" ? "ROM" : "RAM"} ${isMoved ? "AT> ROM" : ""}`;
    this.sections.push(name);
    return `${name} ${address} : ${load} ${alignment} { ${contents.join(" ")} } ${hasRegions ? regions : ""}`;
  }

  /** Real scripts are full of sections that take nothing. */
  emptyOutput(at) {
    const alignment = this.sometimes(3, () => `ALIGN(${this.power()})`);
    const extra = this.random.pick([
      "",
      "PROVIDE(unused = .);",
      `e${at} = .;`,
      ". += 8;",
    ]);
    return `.empty${at} : ${alignment} { *(.none) ${extra} } ${this.hasRegions ? "> RAM" : ""}`;
  }

  script(names) {
    const { random } = this;
    const described = shuffled(random, families).slice(random.below(4));
    const lines = described.flatMap((family, at) => [
      this.output(
        family,
        at,
        names.find((name) => name.startsWith(family.stem)),
      ),
      this.sometimes(3, () => this.emptyOutput(at)),
      ...this.statements(),
    ]);
    const memory =
      "MEMORY { ROM : o = 0x1000, l = 64K RAM : o = 0x20000, l = 64K }";
    return `${this.hasRegions ? memory : ""}\nSECTIONS {\n. = 0x1000;\n${withoutHostSections}\n${lines.join("\n")}\n${this.sometimes(2, () => "/DISCARD/ : { *(.none) }")}\n}`;
  }
}

export function generateScript(seed) {
  const random = new Random(seed);
  const inputs = files.map((file) => objectOf(random, file));
  const labels = inputs.flatMap(({ object }) =>
    object.symbols.map(({ name }) => name),
  );
  const names = inputs[0].object.sections.map(({ name }) => name);
  return { inputs, script: new ScriptWriter(random, labels).script(names) };
}
