/** The example of docs/guides/data.md, between the bundled command and real NumPy. */
import { execFileSync, spawnSync } from "node:child_process";
import {
  existsSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";

const binary = join(import.meta.dirname, "../bin/linx.cjs");
const page = readFileSync(
  join(import.meta.dirname, "../../../docs/guides/data.md"),
  "utf8",
);
const listing = (language) =>
  page.split(`\`\`\`${language}\n`)[1].split("```")[0];

const folder = mkdtempSync(join(tmpdir(), "linx-"));
const inFolder = { cwd: folder, encoding: "utf8" };
afterAll(() => rmSync(folder, { recursive: true }));
writeFileSync(join(folder, "scale.s"), listing("asm"));
writeFileSync(join(folder, "x.s"), ".bss; x: .zero 2 * 6");
// 1 to 6 in FP16.
writeFileSync(
  join(folder, "x.bin"),
  Uint16Array.of(0x3c00, 0x4000, 0x4200, 0x4400, 0x4500, 0x4600),
);

const linx = (line) =>
  spawnSync(process.execPath, [binary, ...line.split(" ")], inFolder);
const scale = (flags) => linx(`run scale.s x.s --call scale ${flags}`);

const python = ["/usr/bin/python3", "python3"].find(
  (command) => spawnSync(command, ["-c", "import numpy"]).status === 0,
);
if (!python) console.warn("NumPy is not installed, so its tests are skipped");
const numpy = (script) => execFileSync(python, ["-c", script], inFolder);

describe.skipIf(!python)("with NumPy", () => {
  const line = listing("sh").trim().replace("linx ", "");
  beforeAll(() => numpy(listing("python")));

  it("loads, calls, compares and saves", () => {
    const { status, stdout, stderr } = linx(line);
    expect({ status, stdout }).toEqual({ status: 0, stdout: "" });
    expect(stderr).toMatch(/^scale returned a0 = \d+ \(0x\w+\)\n$/);

    const check = `
import numpy
got, x = numpy.load("got.npy"), numpy.load("x.npy").astype("float16")
print(got.dtype, numpy.array_equal(got, x * numpy.float16(3)))`;
    expect(numpy(check)).toBe("float16 True\n");
  });

  it("fails on a mismatch, with the report that the docs show", () => {
    const { status, stderr } = linx(line.replace("x 6", "x 4"));
    expect(status).toBe(125);
    expect(page).toContain(`\`\`\`\n${stderr.split("\n\n")[0]}\n\`\`\``);
  });

  it("debugs a call with an array", () => {
    const words = "debug scale.s --load x:f16=x.npy --call scale -- x 6 f16=3";
    const { stdout } = spawnSync(
      process.execPath,
      [binary, ...words.split(" ")],
      {
        ...inFolder,
        input: "print x == $a0",
      },
    );
    expect(stdout).toMatch(/\b1\b.*\n$/);
  });

  describe("an archive", () => {
    beforeAll(() =>
      numpy(`
import numpy, struct
x = numpy.load("x.npy")
numpy.savez("stored.npz", w=x, x=3 * x)
numpy.savez_compressed("deflated.npz", x=x)
numpy.savez("other.npz", a=x, b=x)
numpy.savez("damaged.npz", x=x)
file = open("damaged.npz", "rb").read()
open("damaged.npz", "wb").write(file.replace(x.tobytes(), (2 * x).tobytes()))
size = file.rindex(b"PK\\x01\\x02") + 24
open("huge.npz", "wb").write(file[:size] + struct.pack("<I", 2**31) + file[size + 4:])`),
    );

    it("gives the member of the place's name", () => {
      const flags = line
        .replace("x.npy", "deflated.npz")
        .replace("want.npy", "stored.npz");
      expect(linx(flags).status).toBe(0);
    });

    it.each([
      ["other.npz", "it holds `a`, `b`"],
      ["damaged.npz", "its zip archive is damaged"],
      ["huge.npz", "inflates to 2147483648 bytes"],
    ])("is refused: %s", (name, message) => {
      expect(scale(`--load x:f16=${name}`).stderr).toContain(message);
    });
  });

  it("names a file that it cannot read", () => {
    numpy("import numpy; numpy.save('z.npy', [1j])");
    const { status, stderr } = scale("--load x=z.npy");
    expect(status).toBe(125);
    expect(stderr).toMatch(
      /^error\[file\]: cannot read z.npy: it holds complex/,
    );
  });
});

it("loads and compares raw files", () => {
  const flags = "--load x=x.bin --expect x:f16:3x2=x.bin --atol 4 -- x 6 f16=2";
  expect(scale(flags).stderr).toContain("first: x[2, 0] is 10, expected 5");
});

it("saves nothing after a trap", () => {
  expect(scale("--save x:f16=none.npy -- 8 6 0").status).toBe(125);
  expect(existsSync(join(folder, "none.npy"))).toBe(false);
});

// biome-ignore format: a table
it.each([
  ["--load x=x.bin --save x:f16=./x.bin", 125, "cannot write ./x.bin: it is also an input"],
  ["--save x:f16=no/x.npy",               125, "cannot write no/x.npy: no such file"],
  ["--save x:f16=a.npy --save y=a.npy",   125, "two symbols are saved to it"],
  ["--load x=scale.s",                    2,   "it has 12 bytes, and the data has"],
  ["--load x=x.bin --load x=x.bin",       2,   "already names `x`"],
  ["--save x:f16[6]=a.npy",               2,   "such as c:f32:64x32=c.npy"],
])("refuses %s before it runs", (flags, status, message) => {
  const result = scale(flags);
  expect(result.status).toBe(status);
  expect(result.stderr).toContain(message);
  expect(result.stderr).not.toContain("returned");
});
