/** Tells a Linx ELF file from everything else, and says what the rest is. */
import { type DialectName, loadBits, unmarkedDialects } from "@linx/isa";
import {
  class64,
  elfVersion,
  type FileHeader,
  fileHeader,
  littleEndian,
  magic,
} from "../format/elf64.ts";
import { FormatError, slice } from "../format/errors.ts";

const machineNames = new Map([
  [3, "x86"],
  [8, "MIPS"],
  [20, "PowerPC"],
  [21, "PowerPC64"],
  [22, "S/390"],
  [40, "Arm"],
  [43, "SPARC V9"],
  [62, "x86-64"],
  [183, "AArch64"],
  [190, "CUDA"],
  [224, "AMD GPU"],
  [243, "RISC-V"],
  [247, "BPF"],
  [258, "LoongArch"],
]);

export function isElf(bytes: Uint8Array): boolean {
  return loadBits(bytes, 0, 4).low === magic;
}

export function readFileHeader(file: Uint8Array): FileHeader {
  if (!isElf(file)) throw new FormatError("not an ELF file");

  // These three bytes decide how all the others are to be read.
  const [width, byteOrder, version] = slice(file, 4, 3, "the file header");
  if (width !== class64) {
    const found = width === 1 ? "a 32-bit ELF file" : `ELF class ${width}`;
    throw new FormatError(`${found}; Linx files are 64-bit`);
  }
  if (byteOrder !== littleEndian) {
    const found =
      byteOrder === 2 ? "a big-endian ELF file" : `ELF byte order ${byteOrder}`;
    throw new FormatError(`${found}; Linx files are little-endian`);
  }
  if (version !== elfVersion) {
    throw new FormatError(`unknown ELF version ${version}`);
  }

  const bytes = slice(file, 0, fileHeader.size, "the file header");
  return fileHeader.decode(bytes);
}

/** The dialect of a file for this machine that has no Linx note. */
export function dialectOfMachine(machine: number): DialectName {
  const dialect = unmarkedDialects.get(machine);
  if (dialect) return dialect;

  const name = machineNames.get(machine) ?? "another machine";
  const ours = [...unmarkedDialects.keys()].join(" or ");
  throw new FormatError(
    `an ELF file for ${name} (machine ${machine}), not for Linx (${ours})`,
  );
}
