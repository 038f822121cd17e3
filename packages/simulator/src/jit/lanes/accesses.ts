/**
 * Loads and stores of one lane. An access that is not plainly in bounds calls a helper, and there
 * meets its device or its trap.
 */
import type { Aligned, Load, Store } from "@linx/isa";
import { requireAligned } from "../../interpreter/evaluate.ts";
import type { Launch } from "../../state/launch.ts";
import {
  firstOutputWindow,
  windowBits,
  windowCount,
} from "../../state/local-space.ts";
import { limitSlots } from "../../state/memory-map.ts";
import { Trap } from "../../state/traps.ts";
import { type FunctionWriter, op, types } from "../wasm.ts";
import type { AccessContext, AccessLog } from "./access-log.ts";
import { batch } from "./layout.ts";

/** A helper is told the group and the lane in one word, with the lane in these low bits. */
const laneBits = 6n;

export class Accesses {
  /** The address of the instruction that is being translated, for the report of a trap. */
  address = 0;
  readonly #context: AccessContext;
  readonly #log: AccessLog | undefined;
  readonly #found: number;

  constructor(context: AccessContext, log: AccessLog | undefined) {
    this.#log = log;
    this.#context = context;
    this.#found = context.code.local(types.i32);
  }

  /**
   * Leaves on the stack where the bytes at an address lie in the WebAssembly
   * memory, or zero unless they may all be accessed. Both come in i64 locals.
   */
  locate(node: Load | Store, address: number, length: number): FunctionWriter {
    const { code, values, memory } = this.#context;
    if (node.space === "local")
      return this.#locateInTile(node, address, length);

    const offset = values.temporary();
    const { start, end } = memory.plainRange(node.op);
    const origin = start + memory.bias;
    const room = end - start;
    code.get(address).i64(start).emit(op.sub).tee(offset);
    code.emit(op.wrap).i32(origin).emit(op.add32).i32(0);
    code.get(offset).i64(room).get(length).emit(op.sub, op.leU);

    // The gap moves, so its limits are read from their slots.
    code.get(address).get(length).emit(op.add);
    code.loadSlot(limitSlots.gapStart).emit(op.leU);
    code.loadSlot(limitSlots.gapEnd).get(address).emit(op.leU, op.or32);
    return code.emit(op.and32, op.select);
  }

  #locateInTile(
    node: Load | Store,
    address: number,
    length: number,
  ): FunctionWriter {
    const { code, values } = this.#context;
    const offset = values.temporary();
    const first = node.op === "load" ? 0 : firstOutputWindow;
    const window = (): FunctionWriter =>
      code.get(address).i64(windowBits).emit(op.shrU);
    const field = (index: number): FunctionWriter => {
      window().emit(op.wrap).i32(16).emit(op.mul32);
      return code.access(op.load64, 8 * (batch.tiles + index));
    };

    const inTile = (): void => {
      code.getLow(address).emit(op.extendU).set(offset);
      field(0).get(offset).emit(op.add, op.wrap).i32(0);
      code.get(offset).get(length).emit(op.add);
      field(1).emit(op.leU, op.select);
    };
    window().i64(first).emit(op.sub);
    code.i64(windowCount - first).emit(op.ltU);
    return code.either(types.i32, inTile, () => code.i32(0));
  }

  /** Leaves the current lane's value on the stack. */
  load(node: Load, address: number): void {
    const { space, size, signed } = node;
    const slowPath = ({ spaces }: Launch, at: bigint): bigint =>
      spaces[space].load(at, size, signed);
    this.#locateOne(node, address).either(
      types.i64,
      () => this.#reach(node, address).load(size, signed),
      () => this.#callHelper(slowPath, address),
    );
  }

  store(node: Store, address: number, value: number): void {
    const { space, size } = node;
    const slowPath = ({ spaces }: Launch, at: bigint, bits: bigint): bigint => {
      spaces[space].store(at, size, bits);
      return 0n;
    };
    this.#locateOne(node, address).either(
      types.none,
      () => this.#reach(node, address).get(value).store(size),
      () => this.#callHelper(slowPath, address, value).emit(op.drop),
    );
  }

  misaligned(node: Aligned, address: number): void {
    const trap = (_: Launch, at: bigint): bigint => requireAligned(node, at);
    this.#callHelper(trap, address).emit(op.drop);
  }

  #locateOne(node: Load | Store, address: number): FunctionWriter {
    const { code, values } = this.#context;
    const length = values.temporary();
    code.i64(node.size).set(length);
    return this.locate(node, address, length).tee(this.#found);
  }

  /** Logs the access, and leaves on the stack the offset that `#locateOne` has found. */
  #reach(node: Load | Store, address: number): FunctionWriter {
    this.#log?.recordLane(node, { address, start: this.#found });
    return this.#context.code.get(this.#found);
  }

  #callHelper(
    work: (launch: Launch, address: bigint, value: bigint) => bigint,
    address: number,
    value = address,
  ): FunctionWriter {
    const { code, group, values, launch } = this.#context;
    if (this.#log) {
      this.#log.failGuard();
      return code;
    }

    const instruction = this.address;
    const place = values.temporary();
    code.get(group.number).i64(laneBits).emit(op.shl);
    code.getWide(group.lane).emit(op.or).set(place);

    const inLane = (at: bigint, bits: bigint, where: bigint): bigint => {
      try {
        return work(launch(), at, bits);
      } catch (trap) {
        if (!(trap instanceof Trap)) throw trap;
        const lane = Number(BigInt.asUintN(Number(laneBits), where));
        const number = Number(where >> laneBits);
        throw trap.inLane(instruction, launch().grid.describe(number, lane));
      }
    };
    values.callHelper(inLane, address, value, place);
    return code;
  }
}
