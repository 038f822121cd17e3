/** Puts the sanitizer together for one run, from its options. */
import type { Finding } from "@linx/blocks";
import type { ElfSymbol } from "@linx/elf";
import type { Observer } from "../../execute/observer.ts";
import type { Call, Patch } from "../../linux/loader.ts";
import type { Process } from "../../linux/process.ts";
import { MissingArguments } from "./arguments.ts";
import { type HostArray, MemoryCheck } from "./memory/memory-check.ts";
import type { UnwrittenMemory } from "./memory/unwritten-memory.ts";
import { type OnRacer, Reports } from "./reports.ts";
import { Sanitizer } from "./sanitizer.ts";

export interface SanitizerOptions {
  /** Takes each report as it is found. */
  readonly report: (finding: Finding) => void;
  readonly allow?: readonly string[];
  /** Whether to check A8.13. */
  readonly scalarOverlap?: boolean;
  readonly onRacer?: OnRacer;
  /** Objects whose bounds are checked, besides the symbols and the heap. No two overlap. */
  readonly arrays?: readonly HostArray[];
}

/** What is sanitized. */
interface Subject {
  readonly process: Process;
  readonly symbols: readonly ElfSymbol[];
  readonly call?: Call;
  readonly patches?: readonly Patch[];
}

/** The observers that make up the sanitizer, and its record of what they have seen written. */
export function sanitizerFor(
  { process, symbols, call, patches = [] }: Subject,
  {
    report,
    onRacer,
    allow = [],
    scalarOverlap = false,
    arrays = [],
  }: SanitizerOptions,
): { observers: Observer[]; unwritten: UnwrittenMemory } {
  const { machine } = process;
  const reports = new Reports(machine.image, allow, report, onRacer);
  const memory = new MemoryCheck(process, symbols, arrays, reports);
  const { unwritten } = memory;
  for (const { address, bytes } of patches)
    unwritten.store(address, bytes.length);

  const observers = [
    new Sanitizer(machine, memory, reports, scalarOverlap),
    memory.allocations,
    ...(call ? [new MissingArguments(call.arguments.length, reports)] : []),
  ];
  return { observers, unwritten };
}
