/** Divides a code section into instructions, bits that are no instruction, and data. */
import { asRead, type CodeSection, type Image } from "@linx/blocks";
import { decode } from "@linx/encoder";
import {
  type Instruction,
  type InstructionSet,
  instructionSize,
  type Role,
  scalarNameOf,
} from "@linx/isa";

export interface Item {
  /** In its section. */
  readonly offset: number;
  readonly bytes: Uint8Array;
  readonly isData: boolean;
  /** Absent from data and from reserved bits. Its address is one of the image. */
  readonly instruction?: Instruction;
  /** Set on a DIRECT or CALL header that the assembler would relax under either name, so it needs `.insn`. */
  readonly isAmbiguous?: boolean;
}

/** Reads the bytes as the file has them, with no relocation applied. */
export function itemsOf(image: Image, code: CodeSection): Item[] {
  const items: Item[] = [];
  for (let offset = 0; offset < code.bytes.length; ) {
    const item = itemAt(image, code, offset);
    items.push(item);
    offset += item.bytes.length;
  }
  return items.map((_, index) => respell(image.isa, items, index));
}

function itemAt(image: Image, code: CodeSection, offset: number): Item {
  const all = code.section.bytes;
  const address = code.address + offset;
  const data = (size: number): Item => ({
    offset,
    bytes: all.subarray(offset, offset + size),
    isData: true,
  });

  const endOfData = image.endOfData(address);
  if (endOfData !== undefined) return data(endOfData - address);
  if (offset % 2 !== 0) return data(1);

  // The start of an instruction, with no room for the rest, is data too.
  const size = instructionSize(all[offset] ?? 0);
  for (let room = 1; room < size; room++) {
    const next = address + room;
    if (next === code.end || image.endOfData(next) !== undefined)
      return data(room);
  }

  const decoded = decode(image.isaAt(address), all, offset, address);
  const instruction = decoded && asRead(image, decoded);
  return { ...data(size), isData: false, instruction };
}

/** Where two spellings share their bits, takes the one that says what the instruction does. */
function respell(
  isa: InstructionSet,
  items: readonly Item[],
  index: number,
): Item {
  const item = items[index] as Item;
  const { instruction } = item;
  if (!instruction) return item;

  const { form } = instruction;
  const mnemonic = scalarNameOf(isa, instruction);
  if (mnemonic)
    return {
      ...item,
      instruction: { ...instruction, form: { ...form, mnemonic } },
    };
  if (form.role.kind !== "header" || !form.role.sharedCode) return item;

  // DIRECT and CALL have one code, which is CALL when a setret comes next.
  let next = index + 1;
  while (items[next]?.isData || roleOf(items[next]) === "descriptor") next++;
  if (roleOf(items[next]) !== "setret") return item;

  const isAmbiguous = items.slice(index, next).some(({ isData }) => isData);
  const call = isa.forms.find(
    ({ mnemonic, role }) =>
      role.kind === "header" &&
      role.sharedCode === "CALL" &&
      mnemonic === form.mnemonic,
  );
  return call && !isAmbiguous
    ? { ...item, instruction: { ...instruction, form: call } }
    : { ...item, isAmbiguous };
}

export function roleOf(item: Item | undefined): Role["kind"] | undefined {
  return item?.instruction?.form.role.kind;
}
