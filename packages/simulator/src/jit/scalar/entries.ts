/**
 * How translated code finds the region at an address. The code map has 16 bits for each halfword
 * of code: the index in the function table of the region that starts there, or zero.
 */
import type { AddressRange } from "../../state/memory.ts";
import { codeMap } from "../../state/memory-map.ts";
import { exchange } from "../layout.ts";
import { FunctionWriter, type Label, op, types } from "../wasm.ts";

/** Leaves on the stack the index of the region in the table of functions. Index zero just returns. */
export function pushEntry(
  code: FunctionWriter,
  { start, end }: AddressRange,
  address: number,
): void {
  if (address >= start && address < end)
    code.i32(address - start).access(op.load16U32, codeMap);
  else code.i32(0);
}

/** The same, for the address in a local. */
export function pushComputedEntry(
  code: FunctionWriter,
  { start, end }: AddressRange,
  local: number,
): void {
  // Rotating right moves an odd bit to the top, so one comparison checks both alignment and range.
  const offset = (): FunctionWriter => code.get(local).i64(start).emit(op.sub);
  offset().i64(1).emit(op.rotateRight);
  code.i64(Math.floor((end - start) / 2)).emit(op.ltU);
  code.either(
    types.i32,
    () => offset().emit(op.wrap).access(op.load16U32, codeMap),
    () => code.i32(0),
  );
}

/**
 * The dispatcher, which the host calls. It runs the region at `pc` for as long as that commits
 * blocks, so a return to a caller that has been unwound does not go through the host.
 */
export function translateDispatcher(
  codeRange: AddressRange,
): Uint8Array<ArrayBuffer> {
  const code = new FunctionWriter();
  const [pc, counter] = [code.local(types.i64), code.local(types.i64)];
  const again: Label = {};

  code.within(op.loop, again, () => {
    code.loadSlot(exchange.pc).set(pc);
    code.loadSlot(exchange.counter).set(counter);
    code.i32(0);
    pushComputedEntry(code, codeRange, pc);
    code.emit(op.callIndirect, 0, 0);
    code.loadSlot(exchange.counter).get(counter).emit(op.ne);
    code.branch(again, op.brIf);
  });
  return code.codeSection();
}

/** The relay, through which a region that has not imported the table reaches the others. */
export function translateRelay(): Uint8Array<ArrayBuffer> {
  const code = new FunctionWriter();
  code.get(0).loadSlot(exchange.relayed).emit(op.wrap);
  return code.emit(op.returnCallIndirect, 0, 0).codeSection();
}
