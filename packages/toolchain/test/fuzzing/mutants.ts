/** An example kernel with one instruction or descriptor dropped, repeated, swapped or altered. */
import { assemble as assembleSource } from "@linx/assembler";
import { SourceFile } from "@linx/diagnostics";
import { readElf, writeElf } from "@linx/elf";
import { codeFill, instructionSize } from "@linx/isa";
import { fixturesIn } from "@linx/test-support/fixtures";
import { times } from "@linx/test-support/random";
import { sized } from "@linx/test-support/sizes";
import { assemble } from "../../src/index.ts";

/** A label has a line of its own, so that it stays where it is. */
const named = fixturesIn("examples").map(({ name, contents }) => ({
  name,
  contents: contents.replace(/^([\w.]+:) +/gm, "$1\n        "),
}));

/** With registers for its names, so that a mutant may have a wrong queue, age or formal. */
function resolved({ name, contents }) {
  const lines = contents.split("\n");
  const uses = assembleSource(new SourceFile(name, contents)).names();
  for (const { place, register } of uses.sort(
    (a, b) => b.place.column - a.place.column,
  )) {
    const { line, column, length } = place;
    const text = lines[line - 1];
    lines[line - 1] =
      text.slice(0, column - 1) + register + text.slice(column - 1 + length);
  }
  return { name: `resolved-${name}`, contents: lines.join("\n") };
}

export const kernels = [
  ...named.map(resolved),
  ...sized(
    named.filter(({ name }) => /^(flash|mandelbrot)/.test(name)),
    named,
  ),
];

const isInstruction = (line) => /^\s+[a-z]/i.test(line);

/** A word gives way to another of its sort. The first sort that matches is the word's. */
const sorts = [
  /^%/,
  /^(FALL|DIRECT|COND|CALL|IND|ICALL|RET)$/,
  /^(STD|SYS|FP|[VM](PAR|SEQ))$/,
  /^(FP|BF|S|U|INT)\d+$/,
  /^(ND|DN|NZ|ZN)2/,
  /^[TUMN]$/,
  /^[tu]$/,
  /^v[tumn]$/,
  /^T[A-HO]\d?$/,
  /^r[io]\d+$/,
  /^l[bc]\d$/,
  /^([asx]\d|zero|ra|sp)$/,
  /^([usf][bhwds]|[bhwd])$/,
  /^\d+K?B$/,
  /^\d+$/,
  /^T[A-Z]{2,}$/,
];

const instructions = kernels
  .flatMap(({ contents }) => contents.split("\n"))
  .filter(isInstruction);
const words = [...new Set(instructions.join("\n").match(/%?\w+/g))];
const sortOf = (word) => sorts.find((sort) => sort.test(word));

function alter(random, line) {
  const parts = line.split(/(%?\w+)/);
  const places = [...parts.keys()].filter((at) => sortOf(parts[at]));
  if (places.length === 0 || random.oneIn(8)) return random.pick(instructions);

  const at = random.pick(places);
  const sort = sortOf(parts[at]);
  const others = words.filter(
    (word) => word !== parts[at] && sortOf(word) === sort,
  );
  return parts.with(at, random.pick(others)).join("");
}

export function mutateSource(random, { name, contents }) {
  const lines = contents.split("\n");
  const places = [...lines.keys()].filter((at) => isInstruction(lines[at]));
  const index = random.below(places.length - 1);
  const [at, next] = places.slice(index);
  const line = lines[at];

  const mutated = random.pick([
    () => lines.with(at, ""),
    () => lines.toSpliced(at, 0, line),
    () => lines.with(at, lines[next]).with(next, line),
    () => lines.with(at, alter(random, line)),
    () => lines.with(at, alter(random, line)),
  ])();
  return { name, contents: mutated.join("\n") };
}

/** Each instruction's bytes, and its relocations with offsets from its start. */
function instructionsOf({ bytes, relocations }) {
  const pieces = [];
  for (let start = 0; start < bytes.length; ) {
    const end = start + instructionSize(bytes[start]);
    pieces.push({
      bytes: [...bytes.subarray(start, end)],
      relocations: [...relocations]
        .filter(({ offset }) => offset >= start && offset < end)
        .map((each) => ({ ...each, offset: each.offset - start })),
    });
    start = end;
  }
  return pieces;
}

function fill(section, pieces) {
  const bytes = [];
  const relocations = [];
  for (const piece of pieces) {
    for (const each of piece.relocations)
      relocations.push({ ...each, offset: bytes.length + each.offset });
    bytes.push(...piece.bytes);
  }
  Object.assign(section, { bytes: Uint8Array.from(bytes), relocations });
}

function flipBit(random, piece) {
  const at = random.below(piece.bytes.length);
  const byte = piece.bytes[at] ^ (1 << random.below(8));
  return { ...piece, bytes: piece.bytes.with(at, byte) };
}

function noOps({ bytes }) {
  // A body admits only the longer one.
  const noOp =
    bytes.length % 4 === 0 ? [codeFill.word, 0, 0, 0] : [codeFill.halfword, 0];
  return {
    bytes: times(bytes.length / noOp.length, () => noOp).flat(),
    relocations: [],
  };
}

const objects = new Map(
  kernels.map((file) => [file, assemble({ file }).object]),
);

/** The code keeps its length, or every branch would miss its target. */
export function mutateObject(random, kernel) {
  const { file } = readElf(objects.get(kernel));
  const section = random.pick(
    file.sections.filter(({ flags, size }) => flags.execute && size > 0),
  );
  const pieces = instructionsOf(section);
  const at = random.below(pieces.length - 1);
  const [piece, next] = pieces.slice(at);
  const asLong = pieces.filter(
    ({ bytes }) => bytes.length === piece.bytes.length,
  );

  const mutated = random.pick([
    () => pieces.with(at, noOps(piece)),
    () => pieces.with(at, random.pick(asLong)),
    () => pieces.toSpliced(at, 2, next, piece),
    () => pieces.with(at, flipBit(random, piece)),
    () => pieces.with(at, flipBit(random, piece)),
  ])();
  fill(section, mutated);
  return { name: `${kernel.name}.o`, contents: writeElf(file) };
}
