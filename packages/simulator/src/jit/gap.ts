import { limitSlots } from "../state/memory-map.ts";
import { type FunctionWriter, op } from "./wasm.ts";

/**
 * Leaves on the stack whether an access that is inside the window misses the unmapped gap. The gap
 * moves, so it is read from its slots. `end` pushes the address after the last byte.
 */
export function missesGap(
  code: FunctionWriter,
  start: () => void,
  end: () => void,
): FunctionWriter {
  end();
  code.loadSlot(limitSlots.gapStart).emit(op.leU).loadSlot(limitSlots.gapEnd);
  start();
  return code.emit(op.leU, op.or32);
}
