/**
 * The headers of separated and tile blocks, and their descriptors, each written out.
 * Data comes from a0 and goes to a1. ../../lanes and ../../tiles try the operations.
 */
import { scenario } from "../test-cases.ts";

const twoPlaces = (random, ...others) => [
  [random.address(8), random.address(8), ...others],
];

/** Every iteration adds its number to x0, and in a memory block stores it too. */
export function* separatedBlocks(random, dialect) {
  if (dialect !== "manual") return;

  for (const kind of ["MPAR", "MSEQ", "VPAR", "VSEQ"]) {
    const stores = kind.startsWith("M");
    for (const prefix of ["", "C."]) {
      yield* scenario(
        `BSTART.STD; c.movi 0, ->x0
         > ${prefix}BSTART.${kind}
         C.B.DIMI 100, ->lb0
         > B.IOR [a1], [x0]
         > B.TEXT 1f
         BSTART.STD DIRECT, 2f; BSTOP
         1: ${stores ? "v.sbi lc0.uh, [ri0.ud, lc0, 0]" : ""}
         v.rdadd lc0.uh, ->ro0.d; BSTOP
         2:`,
        twoPlaces(random),
        ([, to], { memory }) => {
          for (let n = 0n; stores && n < 100n; n++) memory.store(to + n, 1, n);
          return 4950n;
        },
      );
    }
  }
}

/** Three rows of five bytes are padded to eight, copied, and doubled. Hints change nothing. */
export function* movements(random, dialect) {
  const whole = "C.B.DIMI 8, ->lb0; C.B.DIMI 3, ->lb1";

  for (const tepl of ["TEPL", ...(dialect === "llvm" ? ["PAR"] : [])]) {
    yield* scenario(
      `> BSTART.TLOAD U8
       > B.DATR Max
       > B.DIM a2, 3, ->lb0
       > B.DIM a2, 1, ->lb1
       > B.DIM a2, 6, ->lb2
       > B.IOR [a0], []
       > B.IOT last, ->t<512B>
       > BSTART.TMOV U8
       > B.HINT TEMP.hot
       > B.ARG NORM.normal
       > C.B.DIMI 8, ->lb0
       > C.B.DIM a3, ->lb1
       > B.IOT t#1, last, ->u<512B>
       > B.IOD ->d
       > BSTART.${tepl} TADD, U8
       ${whole}
       > B.IOT u#1.reuse, u#1, last, ->t<512B>
       > BSTART.TSTORE U8
       ${whole}; B.IOR [a1], []; B.IOT t#1, last`,
      twoPlaces(random, 2n, 3n),
      ([from, to], { memory }) => {
        for (let at = 0n; at < 24n; at++) {
          const [i, j] = [at / 8n, at % 8n];
          const element = j < 5n ? memory.load(from + 5n * i + j, 1) : 255n;
          memory.store(to + at, 1, 2n * element);
        }
        return [];
      },
    );
  }

  yield* scenario(
    `BSTART.STD; sdi a2, [a1, 0]
     TLOAD <LB0:1, U64>, [a1], ->T<512B>
     > BSTART.TMA MGATHER, U64
     C.B.DIMI 1, ->lb0; B.IOR [a0], []; B.IOT t#1, last, ->t<512B>
     TSTORE <LB0:1, U64>, T#1, [a1]`,
    twoPlaces(random, 40n),
    ([from, to], { memory }) => {
      memory.store(to, 8, memory.load(from + 40n, 8));
      return [];
    },
  );
}

/** Of a 32 × 32 matrix, with `f` elements in 32 bytes. */
// biome-ignore format: a table
const indices = {
  ND: (i, j) => 32 * i + j,
  DN: (i, j) => 32 * j + i,
  NZ: (i, j, f) => Math.floor(j / f) * 32 * f + i * f + (j % f),
  ZN: (i, j, f) => Math.floor(i / f) * 32 * f + j * f + (i % f),
};

export function* layoutArguments(random) {
  // biome-ignore format: a table
  const table = [
    ["ND2NZ",                    2],
    ["ND2ZN.normal, FP16, Null", 2],
    ["DN2ZN.normal, FP16, Null", 2],
    ["DN2NZ.normal, FP32, Null", 4],
  ];

  for (const [operands, size] of table) {
    const [source, target] = operands.slice(0, 5).split("2");
    const place = (base, layout, at) =>
      base + BigInt(size * indices[layout](at >> 5, at & 31, 32 / size));

    yield* scenario(
      `BSTART.TLOAD FP${8 * size}
       > B.ARG ${operands}
       C.B.DIMI 32, ->lb0; C.B.DIMI 32, ->lb1; B.IOR [a0], []; B.IOT last, ->t<${size}KB>
       TSTORE <LB0:32, LB1:32, U${8 * size}>, T#1, [a1]`,
      twoPlaces(random),
      ([from, to], { memory }) => {
        for (let at = 0; at < 1024; at++) {
          const element = memory.load(place(from, source, at), size);
          memory.store(place(to, target, at), size, element);
        }
        return [];
      },
    );
  }
}

/** A column times a row of two, added to itself, and moved out by columns. */
export function* products(random) {
  // biome-ignore format: a table
  const table = [
    ["BSTART.TMATMUL U8",     2n],
    ["BSTART.CUBE TGEMV, U8", 1n],
  ];

  for (const [header, m] of table) {
    const shape = `C.B.DIMI ${m}, ->lb0; C.B.DIMI 2, ->lb1`;
    const operands = `${shape}; B.IOT t#2.reuse, t#1.reuse, last, ->acc<1KB>`;

    yield* scenario(
      `TLOAD.ND2NZ <LB0:1, LB1:${m}, LB2:32, U8>, [a0], ->T<512B>
       TLOAD.ND2ZN <LB0:2, LB1:1, LB2:16, U8>, [a2], ->T<512B>
       > ${header}
       ${operands}
       > BSTART.TMATMUL.ACC U8
       ${operands}
       > BSTART.ACCCVT U32
       > B.ARG NZ2DN.canon
       ${shape}; B.IOT last, ->u<512B>
       TSTORE <LB0:${2n * m}, U32>, U#1, [a1]`,
      twoPlaces(random, random.address()),
      ([column, to, row], { memory }) => {
        for (let at = 0n; at < 2n * m; at++) {
          const left = memory.load(column + (at % m), 1);
          const right = memory.load(row + at / m, 1);
          memory.store(to + 4n * at, 4, 2n * left * right);
        }
        return [];
      },
    );
  }
}
