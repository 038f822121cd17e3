import { caseCount } from "@linx/test-support/sizes";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { dataAt, dialects, resultOf, runCalls } from "./programs.ts";

/** Each case works on bytes of its own, which end in a zero. */
const caseBytes = 96;
const half = caseBytes / 2;

// Few distinct bytes make matches likely, and the high ones catch signed comparisons.
const byte = fc.constantFrom(0, 1, 0x61, 0x61, 0x61, 0x62, 0x80, 0xff);
const contents = fc
  .array(byte, { minLength: half - 1, maxLength: half - 1 })
  .map((bytes) => [...bytes, 0]);
const cases = fc.record({
  left: contents,
  right: contents,
  shared: fc.nat(half),
  offset: fc.nat(15),
  otherOffset: fc.nat(15),
  count: fc.nat(32),
  wanted: byte,
});

/** Only the low byte of an `int` that stands for a character counts. */
const withNoise = (value) => 0x1234_5678_9abc_de00n + BigInt(value);

const lengthAt = (bytes, at) => bytes.indexOf(0, at) - at;
const stringAt = (bytes, at) => bytes.slice(at, at + lengthAt(bytes, at) + 1);
const found = (start, index) => (index < 0 ? 0 : { offset: start + index });

function difference(left, right) {
  const at = left.findIndex((value, index) => value !== right[index]);
  return at < 0 ? 0 : left[at] - right[at];
}

/**
 * Each model changes the bytes as the function should, and gives the arguments and the
 * result. `a` and `b` point into the two halves, at texts that begin alike.
 */
const models = {
  memcpy(bytes, { a, near, count }) {
    bytes.copyWithin(a, half + near, half + near + count);
    return [[{ offset: a }, { offset: half + near }, count], { offset: a }];
  },
  memmove(bytes, { a, near, count }) {
    bytes.copyWithin(a, near, near + count);
    return [[{ offset: a }, { offset: near }, count], { offset: a }];
  },
  memset(bytes, { a, wanted, count }) {
    bytes.fill(wanted, a, a + count);
    return [[{ offset: a }, withNoise(wanted), count], { offset: a }];
  },
  memcmp: (bytes, { a, b, count }) => [
    [{ offset: a }, { offset: b }, count],
    difference(bytes.slice(a, a + count), bytes.slice(b)),
  ],
  memchr: (bytes, { a, wanted, count }) => [
    [{ offset: a }, withNoise(wanted), count],
    found(a, bytes.slice(a, a + count).indexOf(wanted)),
  ],
  strlen: (bytes, { a }) => [[{ offset: a }], lengthAt(bytes, a)],
  strnlen: (bytes, { a, near }) => [
    [{ offset: a }, near],
    Math.min(lengthAt(bytes, a), near),
  ],
  strcmp: (bytes, { a, b }) => [
    [{ offset: a }, { offset: b }],
    difference(stringAt(bytes, a), stringAt(bytes, b)),
  ],
  strncmp: (bytes, { a, b, near }) => [
    [{ offset: a }, { offset: b }, near],
    difference(stringAt(bytes, a).slice(0, near), stringAt(bytes, b)),
  ],
  strcpy(bytes, { near, b }) {
    bytes.set(stringAt(bytes, b), near);
    return [[{ offset: near }, { offset: b }], { offset: near }];
  },
  strncpy(bytes, { near, b, count }) {
    bytes
      .fill(0, near, near + count)
      .set(stringAt(bytes, b).slice(0, count), near);
    return [[{ offset: near }, { offset: b }, count], { offset: near }];
  },
  strcat(bytes, { near, b }) {
    bytes.set(stringAt(bytes, b), near + lengthAt(bytes, near));
    return [[{ offset: near }, { offset: b }], { offset: near }];
  },
  strchr: (bytes, { a, wanted }) => [
    [{ offset: a }, withNoise(wanted)],
    found(a, stringAt(bytes, a).indexOf(wanted)),
  ],
  strrchr: (bytes, { a, wanted }) => [
    [{ offset: a }, withNoise(wanted)],
    found(a, stringAt(bytes, a).lastIndexOf(wanted)),
  ],
};

function layOut({ left, right, shared, offset, otherOffset, count, wanted }) {
  const bytes = Uint8Array.from([
    ...left,
    ...left.slice(0, shared),
    ...right.slice(shared),
  ]);
  // These keep the strings short enough for one to be joined to the other.
  bytes[23] = 0;
  bytes[half + 23] = 0;
  return {
    bytes,
    a: offset,
    b: half + offset,
    near: otherOffset,
    count,
    wanted,
  };
}

describe.each(dialects)("in the %s dialect", (dialect) => {
  it.each(Object.keys(models))("%s agrees with its model", (name) => {
    const samples = fc
      .sample(cases, { seed: 1, numRuns: caseCount(16, 120), unbiased: true })
      .map(layOut);
    const before = samples.flatMap(({ bytes }) => [...bytes]);
    const expected = samples.map((sample) =>
      models[name](sample.bytes, sample),
    );

    const calls = expected.map(([parameters], at) => [
      name,
      ...parameters.map((parameter) =>
        typeof parameter === "object"
          ? dataAt(at * caseBytes + parameter.offset)
          : parameter,
      ),
    ]);
    const { results, data, dataAddress } = runCalls(dialect, calls, before);

    expect(results).toEqual(
      expected.map(([, result], at) =>
        typeof result === "object"
          ? dataAddress + BigInt(at * caseBytes + result.offset)
          : BigInt(result),
      ),
    );
    expect([...data]).toEqual(samples.flatMap(({ bytes }) => [...bytes]));
  });

  it("atoi agrees with parseInt", () => {
    const numerals = fc
      .tuple(
        fc.constantFrom("", " ", "\t\n\v\f\r ", "\b", "\x0e"),
        fc.constantFrom("", "", "-", "+", "+-", "- "),
        fc.nat(2 ** 31 - 1),
        fc.constantFrom("", "/1", ":1", " 1", ".5"),
      )
      .map((parts) => parts.join(""));
    const texts = [
      "",
      "-",
      "010",
      "-2147483648",
      ...fc.sample(numerals, { seed: 1, numRuns: caseCount(30, 150) }),
    ];

    const { results } = runCalls(
      dialect,
      texts.map((_, at) => ["atoi", dataAt(32 * at)]),
      new TextEncoder().encode(
        texts.map((text) => text.padEnd(32, "\0")).join(""),
      ),
    );
    expect(results).toEqual(
      texts.map((text) => BigInt(Number.parseInt(text, 10) || 0)),
    );
  });

  it("fills and copies more than 65535 bytes", () => {
    const size = 70_003;
    const { results, read } = runCalls(dialect, [
      ["malloc", size + 1],
      ["malloc", size + 1],
      ["memset", resultOf(0), 7, size + 1],
      ["memcpy", resultOf(1), resultOf(0), size],
    ]);
    const copy = read(results[1], size + 1);
    expect(copy.findIndex((value) => value !== 7)).toBe(size);
  });
});
