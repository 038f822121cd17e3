/** Reads an array from in.npy, converts it and writes it to out.npy: by `--load` and `--save`, and in C. */
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Contender, Trial } from "./contender.ts";
import { native, simulated } from "./running.ts";

const bytesOf = { fp32: 4, fp16: 2, bf16: 2 };
export type Format = keyof typeof bytesOf;

/** One of its formats is FP32, and the other has 16 bits. A file holds those as integers. */
interface Conversion {
  readonly from: Format;
  readonly to: Format;
  readonly count: number;
}

export function converting(job: Conversion): Contender {
  const type = (format: Format): string => format.replace("fp", "f");
  const flags =
    job.from === "fp32"
      ? [`--load=x:${type(job.to)}=in.npy`, "--save=x:u16=out.npy"]
      : ["--load=x=in.npy", `--save=x:${type(job.from)}=out.npy`];
  const workload = { files: ["convert"], symbols: { COUNT: job.count } };
  return { ...withFiles(job, simulated(workload, ...flags)), name: "linx run" };
}

export function convertingNatively(job: Conversion): Contender {
  const symbols = { COUNT: job.count, FROM: job.from, TO: job.to };
  return withFiles(
    job,
    native({ files: ["convert"], symbols }, "-O2", "-mf16c"),
  );
}

/** Gives a side its input, and makes its result a hash of the elements that it wrote. */
function withFiles(job: Conversion, side: Contender): Contender {
  return {
    ...side,
    prepare(folder: string): Trial {
      writeFileSync(join(folder, "in.npy"), inputOf(job));
      return {
        ...side.prepare(folder),
        result(): string {
          const file = readFileSync(join(folder, "out.npy"));
          const elements = file.subarray(-job.count * bytesOf[job.to]);
          return createHash("sha1").update(elements).digest("hex");
        },
      };
    },
  };
}

/** Random numbers of either sign, after the header of 128 bytes that convert.c skips. */
function inputOf({ from, count }: Conversion): Buffer {
  const elements =
    from === "fp32" ? new Float32Array(count) : new Uint16Array(count);
  for (let at = 0, seed = 1; at < count; at++) {
    seed = (Math.imul(seed, 1664525) + 1) | 0;
    elements[at] =
      from === "fp32" ? seed / 2 ** 29 : ((seed >> 16) & 0x83ff) | 0x3c00;
  }

  const type = from === "fp32" ? "<f4" : "<u2";
  const fields = `{'descr': '${type}', 'fortran_order': False, 'shape': (${count},)}`;
  const header = `${`\x93NUMPY\x01\x00\x76\x00${fields}`.padEnd(127)}\n`;
  return Buffer.concat([
    Buffer.from(header, "latin1"),
    new Uint8Array(elements.buffer),
  ]);
}
