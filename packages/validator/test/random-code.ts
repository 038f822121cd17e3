/** An executable of blocks that are nearly legal, made from all the forms that a dialect has. */
import { decode, encode } from "@linx/encoder";
import {
  blockEndingRule,
  branchNeeds,
  classOf,
  codeFill,
  immediatesOf,
  instructionSet,
  storeBits,
} from "@linx/isa";
import { times } from "@linx/test-support/random";

const origin = 0x10000;

function bytesOf({ form, fields }) {
  const bytes = new Uint8Array(form.layout.size);
  storeBits(bytes, 0, bytes.length, encode(form, fields));
  return bytes;
}

const sorted = new Map();

function formsOf(isa) {
  const withRole = (kind) => isa.forms.filter(({ role }) => role.kind === kind);
  const operations = withRole("operation");
  return {
    ...Object.fromEntries(
      ["header", "template", "descriptor", "stop"]
        .concat("setret", "setTarget", "setCondition")
        .map((kind) => [kind, withRole(kind)]),
    ),
    common: operations.filter((form) => classOf(form) === "common"),
    scalar: operations.filter((form) => classOf(form) !== "lane"),
    ending: operations.filter(blockEndingRule),
    any: isa.forms,
  };
}

class Writer {
  #random;
  #isa;
  #forms;

  constructor(random, isa) {
    this.#random = random;
    this.#isa = isa;
    if (!sorted.has(isa)) sorted.set(isa, formsOf(isa));
    this.#forms = sorted.get(isa);
  }

  /** Small values are likely, so that fields are often equal or zero. Few reserved values get through. */
  instruction(sort) {
    const random = this.#random;
    const form = random.pick(this.#forms[sort]);
    const fields = Object.fromEntries(
      [...form.layout.fields].map(([name, { width }]) => [
        name,
        Number(random.unsigned(random.oneIn(2) ? width : Math.min(width, 2))),
      ]),
    );
    const made = { form, fields, address: 0 };
    const isReserved = !decode(this.#isa, bytesOf(made), 0, 0);
    return isReserved && !random.oneIn(30) ? this.instruction(sort) : made;
  }

  block() {
    const random = this.#random;
    if (random.oneIn(6)) return [this.instruction("template")];

    const header = this.instruction("header");
    const { kind, branch } = header.form.role.meaning(header);
    if (kind.model !== "scalar" && !random.oneIn(8)) return this.block();

    const { setret, ...setcs } = branchNeeds[branch];
    const sorts = [
      ...(setret ? ["setret"] : []),
      ...times(random.below(4), () => (random.oneIn(5) ? "scalar" : "common")),
      ...Object.keys(setcs),
      ...(random.oneIn(5) ? ["stop"] : []),
    ];
    const rest = this.#spoil(sorts).map((sort) => this.instruction(sort));
    return random.oneIn(30) ? rest : [header, ...rest];
  }

  #spoil(sorts) {
    const random = this.#random;
    if (!random.oneIn(4)) return sorts;

    const at = random.below(sorts.length + 1);
    return random.oneIn(3)
      ? sorts.toSpliced(at, 1)
      : sorts.toSpliced(at, 0, random.pick(Object.keys(this.#forms)));
  }
}

/** Most labels name a block, and some an instruction. */
function aim(random, instruction, starts, addresses) {
  const label = immediatesOf(instruction.form.syntax).find(
    ({ relative, field }) => relative && field,
  );
  if (!label || random.oneIn(20)) return;

  const following = starts.find((start) => start > instruction.address);
  const isNear = instruction.form.role.kind === "setret" && following;
  const start = isNear ? following : random.pick(starts);
  const target = random.oneIn(12) ? random.pick(addresses) : start;
  instruction.fields[label.field] = (target - instruction.address) / label.unit;
}

function symbolsAt(random, section, starts) {
  const symbol = (name, binding, address) => ({
    name,
    binding,
    type: "none",
    visibility: "default",
    section,
    value: BigInt(address),
    size: 0,
  });
  const data = random.below(4 * starts.length);
  return [
    ...times(3, (at) => symbol(`f${at}`, "global", random.pick(starts))),
    ...(data + 1 < starts.length
      ? [
          symbol("$d", "local", starts[data]),
          symbol("$x", "local", starts[data + 1]),
        ]
      : []),
  ];
}

/** With the addresses of some instructions, whose targets are to count as unknown. */
export function randomCode(random, dialect, blockCount) {
  const writer = new Writer(random, instructionSet(dialect));
  const blocks = times(blockCount, () => writer.block());

  let end = origin;
  const starts = blocks.map((block) => {
    end += random.oneIn(10) ? 2 * random.below(4) : 0;
    const start = end;
    for (const instruction of block) {
      instruction.address = end;
      end += instruction.form.layout.size;
    }
    return start;
  });

  const instructions = blocks.flat();
  const addresses = instructions.map(({ address }) => address);
  const fill = random.pick([0, codeFill.halfword]);
  const bytes = new Uint8Array(end - origin).map((_, at) =>
    at % 2 ? 0 : fill,
  );
  for (const instruction of instructions) {
    aim(random, instruction, starts, addresses);
    bytes.set(bytesOf(instruction), instruction.address - origin);
  }
  if (random.oneIn(4)) bytes[random.below(bytes.length)] = random.below(256);

  const size = bytes.length - (random.oneIn(8) ? random.below(4) : 0);
  const section = {
    name: ".text",
    type: "progbits",
    flags: { alloc: true, write: false, execute: true },
    address: origin,
    alignment: 2,
    size,
    bytes: bytes.subarray(0, size),
    relocations: [],
  };
  const file = {
    kind: "executable",
    dialect,
    sections: [section],
    symbols: symbolsAt(random, section, starts),
    entry: origin,
    segments: [],
  };
  return { file, unresolved: times(3, () => random.pick(addresses)) };
}
