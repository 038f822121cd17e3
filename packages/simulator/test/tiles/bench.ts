/**
 * A bench collects one program of many tile blocks, the memory that it starts with,
 * and the memory that the models say it ends with. The two engines must leave just
 * that, so every byte that no model writes is a guard.
 *
 * Sources are pushed onto T in the order of their operands, and results onto U.
 */
import { expect } from "vitest";
import {
  build,
  engines,
  exit,
  ggprs,
  loadConstant,
  run,
} from "../scalar/programs.ts";
import { Random, times } from "../scalar/random.ts";
import {
  bytesOf,
  forEachElement,
  inPairs,
  writeElement,
} from "./models/layouts.ts";

const base = 0x4800_0000;
const guard = 0x5a;
const guardSize = 16;
const registers = ggprs.filter((name) => !["zero", "sp"].includes(name));

export const sizeText = (size) =>
  size < 1024 ? `${size}B` : `${size / 1024}KB`;

/** The newest tiles of T, oldest first. */
export const sourcesText = (count) => times(count, (at) => `T#${count - at}`);

export class Bench {
  #lines = [];
  #regions = [];
  #size = 0;
  #requests = 0;
  #setUp = [];

  /** The block under test, which a failure names. */
  #subject = "";

  constructor(seed, dialect = "manual") {
    this.random = new Random(seed);
    this.dialect = dialect;
  }

  emit(line) {
    this.#lines.push(line);
  }

  /** Emits a block under test, and gives its text. */
  try(...parts) {
    this.#subject = parts.flat().join(", ");
    this.emit(this.#subject);
    return this.#subject;
  }

  /**
   * A GGPR that holds `value`. The fast engine compiles each scalar block, so one block serves
   * many requests. It sets half the registers, while those of the other half may yet be read.
   */
  register(value) {
    const turn = this.#requests++;
    if (turn % (registers.length / 2) === 0) {
      this.#setUp = ["BSTART.STD"];
      this.#lines.push(this.#setUp);
    }

    const name = registers[turn % registers.length];
    const isShort = value >= 0 && value < 2 ** 32;
    this.#setUp.push(
      isShort ? `hl.liu ${value}, ->${name}` : loadConstant(value, name),
    );
    return name;
  }

  /** An operand whose bits above the type are filler, which must not show. */
  scalar(type, pattern) {
    const filler = this.random.unsigned(64) << BigInt(type.step);
    return `[${this.register(BigInt.asUintN(64, filler | pattern))}]`;
  }

  /** What stands in angle brackets. Now and then a dimension is a register, or one plus a constant. */
  attributes(dimensions, ...others) {
    const bounds = dimensions.map((value, at) => {
      if (!this.random.oneIn(6)) return `LB${at}:${value}`;

      const constant = this.random.oneIn(2) ? this.random.below(value) : 0;
      const register = this.register(value - constant);
      return `LB${at}:${register}${constant ? `+${constant}` : ""}`;
    });
    return `<${[...bounds, ...others.filter(Boolean)].join(", ")}>`;
  }

  /** The same for a TMA or TEPL block, which leaves out some dimensions that have their defaults. */
  shape({ columns, rows, width, type }, ...others) {
    const defaults = width !== columns ? 0 : rows === 1 ? 2 : 1;
    const count = 3 - this.random.below(defaults + 1);
    const dimensions = [columns, rows, width].slice(0, count);
    return this.attributes(dimensions, type.name, ...others);
  }

  /** Fresh memory. A model may fill `initial`, and then say what becomes of it in `final`. */
  region(size) {
    const region = {
      address: base + this.#size,
      initial: Buffer.alloc(size + guardSize, guard),
      subject: this.#subject,
    };
    this.#regions.push(region);
    this.#size += size + guardSize;
    return region;
  }

  /** Memory that holds each of `lines`, which are rows or columns, `gap` bytes after the last. */
  matrixRegion(type, lines, gap) {
    const stride = Math.ceil((lines[0].length * type.step) / 8) + gap;
    const region = this.region(lines.length * stride);
    const bytes = Buffer.from(region.initial);
    forEachElement(lines, (element, i, j) => {
      writeElement(bytes, i * stride, type, j, element);
    });

    const names = [this.register(region.address)];
    if (gap > 0) names.push(this.register(stride));
    return { region, bytes, operand: `[${names.join(", ")}]` };
  }

  /** Gives the operand that reads `lines` from memory. */
  input(type, lines, gap = 0) {
    const { region, bytes, operand } = this.matrixRegion(type, lines, gap);
    region.initial = bytes;
    return operand;
  }

  /** Pushes a matrix onto T. Its padding is not zero, so that a block which reads it shows. */
  load(elements, inElements) {
    const [matrix, shape] = inPairs(elements, inElements);
    const { type, size, layout = "ND" } = shape;
    const isDirect = ["NZ", "ZN"].includes(layout);
    const change = isDirect ? `ND2${layout}` : "NORM";
    const hand = isDirect || layout === "ND" ? "T" : "M";

    const memory = this.input(type, matrix);
    this.emit(
      `TLOAD.${change} ${this.shape(shape, "Max")}, ${memory}, ->${hand}<${sizeText(size)}>`,
    );
    if (hand === "T") return;

    this.emit(
      `TMOV ND2${layout}, ${this.shape(shape, "Max")}, M#1, ->T<${sizeText(size)}>`,
    );
  }

  /** Stores every byte of a tile as it lies, padding included. */
  expect(matrix, frame, tile = "U#1") {
    const region = this.region(frame.size);
    region.final = Buffer.from(region.initial);
    region.final.set(bytesOf(matrix, frame));
    region.step = frame.type.step;

    // At the width of its own elements, the tile would have to be read in its own shape.
    const bits = frame.type.step === 64 ? 32 : 64;
    const shape = `LB0:${2048 / bits}, LB1:${frame.size / 256}, U${bits}`;
    this.emit(`TSTORE <${shape}>, ${tile}, [${this.register(region.address)}]`);
  }

  /** Runs the program on both engines, and fails where one departs from the models. */
  verify(bodies = "") {
    const source = [...this.#lines.flat(), exit, bodies].join("\n");
    const program = build(source, this.dialect);
    const bytes = Buffer.concat(this.#regions.map(({ initial }) => initial));

    for (const engine of engines) {
      const patches = [{ address: base, bytes }];
      const { ending, machine } = run(program, { engine, patches });
      const { message, notes = [] } = ending.finding ?? {};
      expect(ending.kind, [engine, message, ...notes].join("; ")).toBe("exit");

      const departures = this.#regions.flatMap((region) => {
        const { address, initial } = region;
        const actual = machine.memory.bytes(BigInt(address), initial.length);
        return departureOf(region, actual);
      });
      const report = [engine, ...departures.slice(0, 10)].join("\n");
      expect(departures.length, report).toBe(0);
    }
  }
}

/** The first difference in a region, if there is one. */
function departureOf({ initial, final = initial, subject, step = 8 }, actual) {
  if (final.equals(actual)) return [];

  const size = Math.ceil(step / 8);
  const index = final.findIndex((byte, at) => byte !== actual[at]);
  const start = index - (index % size);
  const [wanted, got] = [final, actual].map((bytes) =>
    Buffer.from(bytes.subarray(start, start + size))
      .reverse()
      .toString("hex"),
  );
  return [`${subject}: byte ${start} holds 0x${got}, not 0x${wanted}`];
}
