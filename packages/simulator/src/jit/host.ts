/**
 * Instantiates translated modules, and gives them their imports: the memory, the table of regions,
 * the helpers and the services.
 */
import type { RunContext } from "../execute/engine.ts";
import type { Memory } from "../state/memory.ts";
import { Trap } from "../state/traps.ts";
import { Trapped } from "../system/trapped.ts";
import { exchange } from "./layout.ts";
import type { AddHelper, Helper } from "./lower.ts";
import type { FloatFlags } from "./scalar/float-flags.ts";
import { FunctionWriter, op, preamble } from "./wasm.ts";

export type Translated = (parameter: number) => void;

/** Runs a block for a region. It returns false to leave the block, or the rest of it, to the driver. */
export type Service = () => boolean;

/** Whether the driver would raise this in the guest, so that a service may leave the block to it. */
export function isTrap(stop: unknown): boolean {
  return stop instanceof Trap || stop instanceof Trapped;
}

export class Host {
  /** The regions of scalar code, which call each other through it. */
  readonly table = new WebAssembly.Table({ element: "anyfunc", initial: 1 });
  /**
   * The table of most modules. Each instance has its own copy of the table that it imports, which
   * every change must update, so to give all of them `table` would take quadratic time.
   */
  readonly relay = new WebAssembly.Table({ element: "anyfunc", initial: 1 });
  readonly memory: WebAssembly.Memory;
  readonly #functions: Helper[] = [];
  readonly #services: Service[] = [];
  readonly #preamble: number[];
  #serviceCaller: Translated | undefined;

  constructor(memory: Memory) {
    this.memory = memory.wasm;
    this.#preamble = preamble(!(memory.wasm.buffer instanceof ArrayBuffer));
  }

  readonly addHelper: AddHelper = (work) => this.#functions.push(work) - 1;

  addService(service: Service): number {
    return this.#services.push(service) - 1;
  }

  /** It calls the service whose number it is given, and leaves the result in `exchange.isServed`. */
  get serviceCaller(): Translated {
    this.#serviceCaller ??= this.instantiate(
      callingService(new FunctionWriter()).codeSection(),
    );
    return this.#serviceCaller;
  }

  readonly #serve = (number: number): number =>
    (this.#services[number] as Service)() ? 1 : 0;

  instantiate(codeSection: Uint8Array, table = this.relay): Translated {
    const bytes = new Uint8Array(this.#preamble.length + codeSection.length);
    bytes.set(this.#preamble);
    bytes.set(codeSection, this.#preamble.length);

    const compute = (number: number, a: bigint, b: bigint, c: bigint): bigint =>
      (this.#functions[number] as Helper)(a, b, c);
    const host = { compute, serve: this.#serve, table, memory: this.memory };
    return new WebAssembly.Instance(new WebAssembly.Module(bytes), { host })
      .exports.run as Translated;
  }
}

function callingService(code: FunctionWriter): FunctionWriter {
  return code.storeSlot(exchange.isServed, () =>
    code.get(0).callService().emit(op.extendU),
  );
}

/** What the translators of scalar code and of bodies share. */
export interface JitContext extends RunContext {
  readonly host: Host;
  /** How often a scalar block is interpreted before it is translated. Other work is weighed against that. */
  readonly hotAfter: number;
  /** Absent where nothing can see CSTATE's flags or set its rounding mode. */
  readonly floatFlags: FloatFlags | undefined;
}
