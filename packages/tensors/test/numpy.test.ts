/** Files travel between real NumPy and us, in both directions. */
import { execFileSync, spawnSync } from "node:child_process";
import { beforeAll, describe, expect, it } from "vitest";
import {
  bytesOf,
  layoutOf,
  readDataFile,
  valuesOf,
  writeNpy,
} from "../src/index.ts";

const python = ["/usr/bin/python3", "python3"].find(
  (command) => spawnSync(command, ["-c", "import numpy"]).status === 0,
);
if (!python) console.warn("NumPy is not installed, so its tests are skipped");

/** The script finds `given`, and leaves `result`. Files are in hexadecimal. */
function numpy(script, given = null) {
  const program = `
import io, json, sys, numpy as np
given = json.load(sys.stdin)
def written(write, *arguments, **keywords):
    file = io.BytesIO()
    write(file, *arguments, **keywords)
    return file.getvalue().hex()
${script}
json.dump(result, sys.stdout)`;
  const input = JSON.stringify(given);
  return JSON.parse(
    execFileSync(python, ["-c", program], { input, maxBuffer: 2 ** 26 }),
  );
}

const hex = (bytes) => Buffer.from(bytes).toString("hex");
const read = (file, layout) => readDataFile(Buffer.from(file, "hex"), layout);

// biome-ignore format: a line per sort
const dtypes = {
  i8: "int8", i16: "int16", i32: "int32", i64: "int64",
  u8: "uint8", u16: "uint16", u32: "uint32", u64: "uint64",
  f16: "float16", f32: "float32", f64: "float64",
};
const shapes = [[], [0], [3, 0, 2], [5], [2, 3], [2, 3, 4]];

describe.skipIf(!python)("NumPy's files", () => {
  it("load in every version, order, byte order, type and shape", () => {
    const types = [...Object.entries(dtypes), ["u8", "bool"]];
    const cases = numpy(
      `
import itertools
random = np.random.default_rng(1)
result = []
for (type, dtype), shape, version, order, endian in itertools.product(*given, (1, 2, 3), "CF", "<>"):
    plain = random.integers(-99, 99, shape).astype(dtype)
    array = np.array(plain, dtype=plain.dtype.newbyteorder(endian), order=order)
    file = written(np.lib.format.write_array, array, version=(version, 0))
    result.append(dict(file=file, type=type, shape=shape, bytes=plain.tobytes().hex()))`,
      [types, shapes],
    );

    expect(cases).toHaveLength(12 * 6 * 3 * 2 * 2);
    for (const { file, ...wanted } of cases) {
      const tensor = read(file);
      const { type, shape } = layoutOf(tensor);
      expect({ type, shape, bytes: hex(bytesOf(tensor)) }).toEqual(wanted);
    }
  });

  it("convert as `astype` does", () => {
    const cases = numpy(`
random = np.random.default_rng(2)
spread = random.normal(size=2000) * 2.0 ** random.integers(-27, 13, 2000)
ties = (np.arange(2048, 2148) + 0.5) / 2048
floats = np.concatenate([spread, ties, 2 * np.arange(1024, 1100) + 1, [np.inf, -np.inf, np.nan, -0.0, 65519]])
halves = np.arange(0x7c01, dtype="uint16").view("float16")
longs = np.array([2 ** 60 + 2 ** 36 + 1, -2 ** 63, 3])
result = [
    dict(file=written(np.save, array), type=type, bytes=array.astype(dtype).tobytes().hex())
    for array, type, dtype in [
        (floats, "f16", "float16"), (floats, "f32", "float32"), (halves, "f64", "float64"),
        (longs, "f32", "float32"), (np.arange(-128, 128), "i8", "int8"), (np.arange(9.0), "u64", "uint64"),
    ]
]`);

    expect(cases).toHaveLength(6);
    for (const { file, type, bytes } of cases)
      expect(hex(bytesOf(read(file, { type })))).toBe(bytes);
  });

  let files = {};
  beforeAll(() => {
    files = numpy(`
result = {name: written(np.save, array) for name, array in dict(
    objects=np.array([{}, 1], dtype=object),
    structured=np.zeros(2, dtype=[("shape", "i4"), ("descr", "f4")]),
    text=np.array(["a"]),
    bytes=np.array([b"a"]),
    complex=np.zeros(2, dtype="complex64"),
    dates=np.array(["2020-01-01"], dtype="datetime64[D]"),
    records=np.zeros(2, dtype="V8"),
    patterns=np.array([[0x3f80, 0xc020]], dtype="<u2").view("V2"),
    smallPatterns=np.array([0x38, 0x7e], dtype="u1").view("V1"),
    unsigned=np.array([0x3f80], dtype="u2"),
    signed=np.array([0x3f80], dtype="i2"),
    signedBytes=np.array([0x38], dtype="i1"),
    counts=np.array([-2048, 7], dtype="i2"),
    matrix=np.zeros((2, 3), dtype="float32"),
).items()}`);
    files.short = files.matrix.slice(0, -2);
    files.twice = files.matrix + files.matrix;
    files.future = files.matrix.replace("0100", "0400");
  });

  it.each([
    ["objects", {}, "it holds pickled Python objects (dtype `|O`)"],
    ["structured", {}, "it holds a structured array"],
    ["text", {}, "it holds strings (dtype `<U1`)"],
    ["bytes", {}, "it holds strings (dtype `|S1`)"],
    ["complex", {}, "it holds complex numbers (dtype `<c8`)"],
    ["dates", {}, "it holds dates (dtype `<M8[D]`)"],
    ["records", {}, "an unknown type (dtype `|V8`)"],
    ["short", {}, "truncated: its header promises 24 bytes of data, and 23"],
    ["twice", {}, "too long: its header promises 24 bytes of data, and 176"],
    ["future", {}, "version 4.0"],
    ["matrix", { shape: [3, 2] }, "its shape is 2x3, not 3x2"],
    ["patterns", { type: "f32" }, "patterns of 16 bits, and f32 has 32"],
    ["unsigned", { type: "bf16" }, "values for bf16, or bit patterns"],
    ["signed", { type: "bf16" }, "values for bf16, or bit patterns"],
    ["signed", { type: "f16" }, "values for f16, or bit patterns"],
    ["signedBytes", { type: "e4m3" }, "values for e4m3, or bit patterns"],
  ])("are refused by name: %s %o", (name, layout, message) => {
    expect(() => read(files[name], layout)).toThrow(message);
  });

  it("are called truncated wherever they are cut after the magic string", () => {
    for (let end = 12; end < files.matrix.length; end += 2)
      expect(() => read(files.matrix.slice(0, end))).toThrow("truncated");
  });

  it("hold bit patterns of the types that NumPy lacks", () => {
    const values = (name, type) => [...valuesOf(read(files[name], { type }))];
    expect(values("patterns", "bf16")).toEqual([1, -2.5]);
    expect(values("smallPatterns", "e4m3")).toEqual([1, 448]);
    expect(hex(bytesOf(read(files.patterns)))).toBe("803f20c0");
  });

  it("hold values, where integers cannot be meant as patterns", () => {
    const bytes = (name, type) => hex(bytesOf(read(files[name], { type })));
    expect(bytes("counts", "f16")).toBe("00e80047");
    expect(bytes("signedBytes", "bf16")).toBe("6042");
  });
});

describe.skipIf(!python)("our files", () => {
  it("load in NumPy, and are the very files that it would write", () => {
    const narrow = ["bf16", "e4m3", "e5m2", "e8m0", "hif8"];
    const cases = [...Object.keys(dtypes), ...narrow].flatMap((type) =>
      shapes.map((shape) => {
        const length = shape.reduce((count, each) => count * each, 1);
        const values = Array.from({ length }, (_, at) => 2 ** (at % 7));
        const file = hex(writeNpy(type, shape, bytesOf({ type, values })));
        return { dtype: dtypes[type] ?? "float32", shape, values, file };
      }),
    );

    const seen = numpy(
      `
arrays = [np.load(io.BytesIO(bytes.fromhex(case["file"]))) for case in given]
result = [dict(dtype=a.dtype.name, shape=a.shape, values=a.ravel().tolist(), file=written(np.save, a)) for a in arrays]`,
      cases,
    );
    expect(seen).toEqual(cases);
  });
});
