/** The observer that turns a run into trace records. Writes are collected until the next record carries them. */

import { type CodeSection, endOf, type Finding } from "@linx/blocks";
import { type DiagnosticCode, getOrInsert } from "@linx/diagnostics";
import {
  type Destination,
  destinationsOf,
  type Effect,
  type Instruction,
  type Load,
  type Store,
  type SystemRegister,
} from "@linx/isa";
import type { Ending } from "../../execute/ending.ts";
import type { Observer } from "../../execute/observer.ts";
import type { Schedule } from "../../state/grid.ts";
import type { Group } from "../../state/launch.ts";
import type { Machine } from "../../state/machine.ts";
import type { AccessKind } from "../../state/memory.ts";
import {
  closingOf,
  isCrossCalled,
  kindNameOf,
  type LoadedBlock,
  openingOf,
  type Program,
} from "../../state/program.ts";
import type { Tile } from "../../state/tile-file.ts";
import type { ObservedProgram } from "../stack/unwind.ts";
import { groupResults, localWrite, tileWrites } from "./group-writes.ts";
import { MemoryWrites } from "./memory-writes.ts";
import {
  bytesOf,
  storedBytes,
  type TraceEvent,
  type TraceLevel,
  type TraceRecord,
  type TraceWrite,
  traceVersion,
  wordOf,
} from "./records.ts";
import { RegisterWrites } from "./register-writes.ts";

export interface TraceOptions {
  readonly level: TraceLevel;
  readonly schedule: Schedule;
  readonly emit: (record: TraceRecord) => void;
  readonly textOf: (instruction: Instruction) => string;
}

interface Listed {
  readonly pc: string;
  readonly bits: string;
  readonly text: string;
}

/** A block may make any number of writes, so after this many they go out in a `part` record. */
const mostWrites = 1024;

export class Tracer implements Observer {
  readonly #machine: Machine;
  readonly #program: Program;
  readonly #options: TraceOptions;
  readonly #isByInstruction: boolean;
  readonly #registers: RegisterWrites;
  readonly #memory: MemoryWrites;
  readonly #listing = new Map<number, Listed>();

  #writes: TraceWrite[] = [];
  #block: LoadedBlock | undefined;
  #hasTakenFixup = false;
  #group: Group | undefined;
  #step = 0;
  #destinations: readonly Destination[] = [];
  /** The group's mask before the running instruction. */
  #mask = 0n;

  /** Emits the header. */
  constructor({ machine, program }: ObservedProgram, options: TraceOptions) {
    this.#machine = machine;
    this.#program = program;
    this.#options = options;
    this.#isByInstruction = options.level === "instruction";
    this.#registers = new RegisterWrites(machine);
    this.#memory = new MemoryWrites(machine.memory);

    this.#add(this.#registers.take());
    this.#emit({
      record: "header",
      format: "linx-trace",
      version: traceVersion,
      level: options.level,
      dialect: machine.image.isa.dialect.name,
      lanes: machine.lanes,
      schedule: options.schedule,
      next: wordOf(machine.pc),
    });
  }

  enterBlock(block: LoadedBlock): void {
    this.#block = block;
    this.#hasTakenFixup = false;
    this.#memory.enterBlock(block.bindings.isAtomic);
    // The XB has raised the level, so that write goes with its record.
    if (isCrossCalled(block)) this.#add(this.#registers.take());
    for (const { address } of openingOf(this.#program, block))
      this.#emitInstruction(address);
  }

  enterGroup(group: Group): void {
    this.#group = group;
  }

  enterStep(address: number, effects: readonly Effect[]): void {
    this.#step = address;
    this.#destinations = destinationsOf(effects);
    this.#mask = this.#group?.activeLanes ?? 0n;
  }

  memoryAccess(kind: AccessKind, address: number, size: number): void {
    if (kind === "store") this.#memory.announce(address, size);
  }

  laneAccess(
    access: Load | Store,
    address: bigint,
    lane: number | undefined,
    stored: bigint,
  ): void {
    const group = this.#group as Group;
    if (access.op === "load") return;

    if (access.space === "local") {
      if (this.#isByInstruction)
        this.#add([localWrite(group, access, address, lane, stored)]);
    } else if (this.#machine.memory.holds(Number(address), access.size)) {
      this.#memory.attribute(group.number, lane, stored);
    }
  }

  deviceStore(address: number, size: number, bits: bigint): void {
    const bytes = storedBytes(bits, size);
    this.#add([{ to: "device", address: wordOf(address), bytes }]);
  }

  systemWrite(register: SystemRegister): void {
    this.#registers.expect(register);
  }

  leaveStep(): void {
    const group = this.#group;
    this.#add(this.#memory.take());
    if (!group) this.#add(this.#registers.take(this.#destinations));
    else if (this.#isByInstruction)
      this.#add(groupResults(group, this.#destinations));
    this.#emitInstruction(this.#step);
  }

  leaveGroup(stop: number | undefined): void {
    if (stop !== undefined) {
      this.enterStep(stop, []);
      this.#emitInstruction(stop);
    }
    this.#group = undefined;
  }

  commitTiles(outputs: readonly (Tile | undefined)[]): void {
    const block = this.#block as LoadedBlock;
    this.#emitClosing(block);
    this.#add(this.#memory.take());
    this.#add(tileWrites(block, outputs));
  }

  takeFixup(): void {
    this.#hasTakenFixup = true;
    this.#breakOff();
  }

  leaveBlock(block: LoadedBlock): void {
    const { image, pc, blocks } = this.#machine;
    const fixup = this.#hasTakenFixup || undefined;
    if (block.kind.model === "scalar" && !fixup) this.#emitClosing(block);

    const outputs = block.kind.model === "lanes" ? block.bindings.outputs : [];
    const destinations = (fixup ? [] : outputs).map(
      (index): Destination => ({ file: "ggpr", index }),
    );
    this.#add(this.#registers.take(destinations));
    this.#memory.enterBlock(false);
    this.#emit({
      record: "block",
      number: blocks,
      pc: wordOf(block.address),
      symbol: image.nameOf(block.address),
      kind: kindNameOf(block),
      branch: block.branch,
      fixup,
      next: wordOf(pc),
    });
  }

  takeException({ code, marks: [[address]] }: Finding<DiagnosticCode>): void {
    this.#breakOff();
    const next = wordOf(this.#machine.pc);
    this.#emit({ record: "exception", pc: wordOf(address), code, next });
  }

  takeInterrupt(): void {
    this.#add(this.#registers.take());
    this.#emit({ record: "interrupt", next: wordOf(this.#machine.pc) });
  }

  /** Emits the last record. */
  finish(ending: Ending): void {
    const { blocks, instructions } = this.#machine;
    const cause =
      ending.kind === "exit"
        ? { status: ending.status }
        : { pc: wordOf(ending.finding.marks[0][0]), code: ending.finding.code };

    this.#breakOff();
    const { kind } = ending;
    this.#emit({ record: "end", ending: kind, ...cause, blocks, instructions });
  }

  /** After a trap. The output tiles of the abandoned block are discarded, and so are the writes to them. */
  #breakOff(): void {
    this.#group = undefined;
    this.#writes = this.#writes.filter(({ to }) => to !== "local");
    this.#add(this.#memory.takeRemains());
    this.#add(this.#registers.take());
  }

  #add(writes: Iterable<TraceWrite>): void {
    for (const write of writes) {
      if (this.#writes.length === mostWrites) this.#emit({ record: "part" });
      this.#writes.push(write);
    }
  }

  #emit(event: TraceEvent): void {
    const writes = this.#writes;
    this.#writes = [];
    this.#options.emit({ ...event, writes });
  }

  #emitClosing(block: LoadedBlock): void {
    for (const { address } of closingOf(this.#program, block))
      this.#emitInstruction(address);
  }

  #emitInstruction(address: number): void {
    if (!this.#isByInstruction) return;

    const group = this.#group;
    this.#emit({
      record: "instruction",
      ...getOrInsert(this.#listing, address, this.#list),
      ...(group && { group: group.number, mask: wordOf(this.#mask) }),
    });
  }

  readonly #list = (address: number): Listed => {
    const { image } = this.#machine;
    const instruction = image.instructionAt(address) as Instruction;
    const code = image.sectionAt(address) as CodeSection;
    const bytes = code.bytes.subarray(
      address - code.address,
      endOf(instruction) - code.address,
    );
    return {
      pc: wordOf(address),
      bits: `0x${bytesOf(bytes.toReversed())}`,
      text: this.#options.textOf(instruction),
    };
  };
}
