/**
 * Mapping symbols, as on Arm: `$d` marks where data starts in a code section, and `$x` where
 * code resumes. An input marks its own data. The linker adds the marks that depend on the layout.
 */
import { absencePrefix, mappingSymbols, pageSize } from "@linx/elf";
import {
  type Chunk,
  type Definition,
  defineAbsolute,
  type Site,
} from "../input/input.ts";
import { isMappingSymbol } from "../input/symbol-kinds.ts";
import { endOfGuard, guardAddress } from "../layout/layout.ts";
import { chunksOf, type OutputSection } from "../sections/outputs.ts";

/**
 * A code section starts as code without saying so. One that ends in data needs
 * a `$x` after it, or the next file's code would be taken for more of that data.
 */
export function endDataRuns(locals: readonly Definition[]): Definition[] {
  const marks = locals
    .filter(({ symbol }) => isMappingSymbol(symbol))
    .sort((a, b) => Number(a.symbol.value - b.symbol.value));
  const lastMarks = new Map(marks.map(({ chunk, symbol }) => [chunk, symbol]));

  return [...lastMarks].flatMap(([chunk, { name }]) => {
    const endsInData = name === mappingSymbols.data;
    if (!endsInData || !chunk?.section.flags.execute) return [];
    return mark(mappingSymbols.code, chunk, guardAddress(chunk));
  });
}

/** The data that a script puts among code, and gaps too wide to be read as padding. */
export function markLinkerData(output: OutputSection): Definition[] {
  const chunks = chunksOf(output).filter(({ section }) => section.size > 0);
  const [first] = chunks;
  if (output.kind !== "code" || !first) return [];

  const marks: Definition[] = [];
  let codeEnd: number | undefined = output.address;
  const startData = (): void => {
    if (codeEnd !== undefined)
      marks.push(mark(mappingSymbols.data, first, codeEnd));
    codeEnd = undefined;
  };
  const isFar = (address: number): boolean =>
    address - (codeEnd ?? address) > pageSize;

  for (const chunk of chunks) {
    const isCode = chunk.section.flags.execute;
    if (!isCode || isFar(chunk.address)) startData();
    if (!isCode) continue;

    if (codeEnd === undefined)
      marks.push(mark(mappingSymbols.code, chunk, chunk.address));
    codeEnd = endOfGuard(chunk);
  }
  if (isFar(output.address + output.size)) startData();
  return marks;
}

/** Says which undefined weak symbol an instruction names. */
export function markAbsence({ chunk, relocation }: Site): Definition {
  const name = absencePrefix + relocation.symbol?.name;
  return mark(name, chunk, chunk.address + relocation.offset);
}

/** A mark at an address in the output section that holds `chunk`. */
function mark(name: string, chunk: Chunk, address: number): Definition {
  const { symbol } = defineAbsolute(name, BigInt(address - chunk.address));
  return { symbol: { ...symbol, binding: "local" }, chunk };
}
