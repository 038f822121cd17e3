/**
 * Writes the code with which a speculative launch logs its accesses. A helper call costs more than
 * a group's work, so records collect in the WebAssembly memory. The host is called only to take a
 * full log, or to save a page before its first store.
 */
import type { BodyStep } from "@linx/blocks";
import type { Load, Store } from "@linx/isa";
import type { Launch } from "../../state/launch.ts";
import { windowBits } from "../../state/local-space.ts";
import type { Memory } from "../../state/memory.ts";
import type { Lowering } from "../lower.ts";
import { type FunctionWriter, op, types } from "../wasm.ts";
import type { GroupLocals } from "./group.ts";
import { batch, log, record, savedPages } from "./layout.ts";
import type { Speculation } from "./speculation.ts";

/** Where an access goes: an i64 local with the guest's address, and an i32 with its place in the WebAssembly memory. */
interface Target {
  readonly address: number;
  readonly start: number;
}

/** What the code for a body's accesses is written with. */
export interface AccessContext {
  readonly code: FunctionWriter;
  readonly group: GroupLocals;
  readonly values: Lowering;
  readonly memory: Memory;
  /** The launch that is running when a helper is called. */
  readonly launch: () => Launch;
}

export class AccessLog {
  readonly #context: AccessContext;
  readonly #speculation: Speculation;
  /** An i32: where the record goes that is being written. */
  readonly #cursor: number;

  #instruction = 0;
  #isAtomic = false;
  #isPerLane = false;
  #isRevocable = false;

  constructor(context: AccessContext, speculation: Speculation) {
    this.#context = context;
    this.#speculation = speculation;
    this.#cursor = context.code.local(types.i32);
  }

  enterStep({ instruction, accesses, isPerLane }: BodyStep): void {
    const loads = accesses.some((access) => access.op === "load");
    const stores = accesses.some((access) => access.op === "store");
    this.#instruction = instruction.address;
    this.#isAtomic = loads && stores;
    this.#isPerLane = isPerLane;
    if ((loads || stores) && !this.#isRevocable) this.#makeRoom();
  }

  /** What the code of `write` logs is dropped, unless control reaches the point where it calls `keep`. */
  revocably(write: (keep: () => void) => void): void {
    const { code } = this.#context;
    const kept = code.local(types.i64);
    const keep = (): void => void code.loadSlot(batch.logEnd).set(kept);

    this.#makeRoom();
    keep();
    this.#isRevocable = true;
    write(keep);
    this.#isRevocable = false;
    code.storeSlot(batch.logEnd, () => code.get(kept));
  }

  /** Before the current lane's access. */
  recordLane(node: Load | Store, target: Target): void {
    const { code } = this.#context;
    this.#record(node, target, {
      count: () => code.i64(1),
      inactive: () => code.i64(0),
    });
  }

  /** Before the active lanes reach consecutive elements. */
  recordGroup(node: Load | Store, target: Target): void {
    const { code, group } = this.#context;
    const { size, mask, everyLane } = group;
    this.#record(node, target, {
      count: () => code.getWide(size),
      inactive: () =>
        code.get(mask).i64(-1).emit(op.xor).get(everyLane).emit(op.and),
    });
  }

  /** For an access that cannot be undone or is about to trap, which the interpreter must make. */
  failGuard(): void {
    this.#context.values.callHelper(() => this.#speculation.fail());
  }

  #record(
    { op: access, space, size }: Load | Store,
    { address, start }: Target,
    { count, inactive }: Record<"count" | "inactive", () => FunctionWriter>,
  ): void {
    const { code, group } = this.#context;
    const cursor = this.#cursor;
    const site = this.#speculation.addSite({
      instruction: this.#instruction,
      op: access,
      size,
      isAtomic: this.#isAtomic,
      isPerLane: this.#isPerLane,
    });
    const put = (
      word: number,
      value: () => void,
      opcode: number = op.store32,
    ): void => {
      code.get(cursor);
      value();
      code.access(opcode, 4 * word);
    };

    code.loadSlot(batch.logEnd).emit(op.wrap).set(cursor);
    put(record.site, () => code.i64(site));
    put(record.group, () => code.get(group.number));
    put(record.lane, () => code.getWide(group.lane));
    put(record.count, count);
    put(record.window, () =>
      space === "local"
        ? code.get(address).i64(windowBits).emit(op.shrU)
        : code.i64(0),
    );
    put(record.start, () => code.getWide(start));
    put(record.inactive, inactive, op.store64);
    code.storeSlot(batch.logEnd, () =>
      code
        .getWide(cursor)
        .i64(4 * record.end)
        .emit(op.add),
    );

    if (access === "store" && space === "global")
      this.#savePages(start, () => count().i64(size).emit(op.mul));
  }

  #savePages(start: number, length: () => FunctionWriter): void {
    const { code, values } = this.#context;
    const first = values.temporary();
    const last = values.temporary();
    const toPage = (): FunctionWriter =>
      code.i64(savedPages.bits).emit(op.shrU);
    const isSaved = (page: number): FunctionWriter =>
      code.getLow(page).access(op.load8U, savedPages.flags);

    code.getWide(start);
    toPage().set(first);
    length().getWide(start).emit(op.add).i64(1).emit(op.sub);
    toPage().set(last);

    isSaved(first);
    isSaved(last).emit(op.and, op.eqz);
    code.get(last).get(first).emit(op.sub).i64(1).emit(op.gtU, op.or32);
    const save = (from: bigint, to: bigint): void =>
      this.#speculation.undoLog.save(Number(from), Number(to));
    code.when(() => values.runHelper(save, first, last));
  }

  #makeRoom(): void {
    const { code, values } = this.#context;
    code.loadSlot(batch.logEnd).i64(log.full).emit(op.gtU);
    code.when(() => values.runHelper(() => this.#speculation.checkLog()));
  }
}
