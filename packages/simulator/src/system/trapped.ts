/** A trap once it has left its block, with the finding that reports it: the cause, the block and the address. */
import type { Finding, Mark } from "@linx/blocks";
import { type DiagnosticCode, hex } from "@linx/diagnostics";
import { ggpr, ggprNames, isCall, isTileFormal } from "@linx/isa";
import { fallingOff } from "@linx/validator";
import type { Machine } from "../state/machine.ts";
import { kindNameOf, type LoadedBlock } from "../state/program.ts";
import type { Trap, TrapCode } from "../state/traps.ts";

/** `0x40001008 (main+0x8)`. */
export function describeAddress({ image }: Machine, address: number): string {
  const name = image.nameOf(address);
  return name ? `${hex(address)} (${name})` : hex(address);
}

function describeBlock(machine: Machine, block: LoadedBlock): string {
  return `the ${kindNameOf(block)} block at ${describeAddress(machine, block.address)}`;
}

/** A stack of the program's own is not watched, so its overflow shows as a fault below the writable memory. */
function hasOverflowed({ registers, memory }: Machine): boolean {
  const sp = Number(registers.ggpr(ggpr.sp));
  const savedByEntry = 8 * ggprNames.length;
  return sp > 0 && sp - savedByEntry < memory.freelyWritable.start;
}

function describeAbsent(name: string): string {
  return `\`${name}\`, a weak symbol that nothing defines`;
}

function namesTile({ body }: LoadedBlock, address: number): boolean {
  const { sources = [] } = body?.steps.get(address) ?? {};
  return sources.some(isTileFormal);
}

export class Trapped extends Error {
  readonly finding: Finding<DiagnosticCode>;
  /** Absent where the program was in no block. */
  readonly block?: LoadedBlock;
  /** Absent for a block that is illegal as a whole. */
  readonly trap?: Trap;

  private constructor(
    finding: Finding<DiagnosticCode>,
    block?: LoadedBlock,
    trap?: Trap,
  ) {
    super(finding.message);
    this.finding = finding;
    this.block = block;
    this.trap = trap;
  }

  noting(note: string): Trapped {
    const { finding, block, trap } = this;
    const notes = [...(finding.notes ?? []), note];
    return new Trapped({ ...finding, notes }, block, trap);
  }

  /** An instruction could not be carried out. */
  static at(
    machine: Machine,
    block: LoadedBlock,
    step: number,
    trap: Trap,
  ): Trapped {
    const { code, message, inBody, notes: details, earlier } = trap;
    const address = inBody?.address ?? step;
    const start: Mark[] =
      address === block.address
        ? []
        : [[block.address, "the block starts here"]];
    const place = `trapped at ${describeAddress(machine, address)}, in ${describeBlock(machine, block)}`;
    const notes = [place, inBody?.note, ...details].filter(
      (note) => note !== undefined,
    );
    const absent = machine.image.absences.get(address);
    if (absent)
      notes.push(`it names ${describeAbsent(absent)}, so its address is 0`);
    if (code === "memory" && hasOverflowed(machine))
      notes.push("sp is below all writable memory: has the stack overflowed?");
    const help =
      code === "memory" && namesTile(block, address)
        ? "a tile is reached with `.local`, as in `v.lwi.local`"
        : trap.help;
    const marks: Finding["marks"] = [[address], ...earlier, ...start];
    return new Trapped({ code, message, marks, notes, help }, block, trap);
  }

  /** The program reached a block that the validator rejects. */
  static illegal(
    machine: Machine,
    block: LoadedBlock,
    finding: Finding,
  ): Trapped {
    const place = `trapped on reaching ${describeBlock(machine, block)}`;
    const notes = [place, ...(finding.notes ?? [])];
    return new Trapped({ ...finding, notes }, block);
  }

  /** A trap between two blocks. */
  static between(machine: Machine, code: TrapCode, message: string): Trapped {
    const address = Number(BigInt.asUintN(64, machine.pc));
    const notes = [`trapped before ${describeAddress(machine, address)}`];
    return new Trapped({ code, message, marks: [[address]], notes });
  }

  /** After the block `from`, or at its start, the program went where no block begins. */
  static lost(machine: Machine, from: LoadedBlock | undefined): Trapped {
    const code = "bad-target";
    const target = BigInt.asUintN(64, machine.pc);
    const address = Number(target);
    const isInCode = machine.image.sectionAt(address) !== undefined;
    if (!from) {
      const message = `the entry point ${hex(target)} is not the start of a block`;
      return new Trapped({ code, message, marks: [[address]] });
    }

    const notes = [`trapped after ${describeBlock(machine, from)}`];
    if (address === from.end)
      return new Trapped({
        ...fallingOff(from.address, machine.image.isa.dialect),
        notes,
      });

    const absent = target === 0n && machine.image.absences.get(from.address);
    if (absent)
      return new Trapped({
        code,
        message: `this block ${isCall(from.branch) ? "calls" : "goes to"} ${describeAbsent(absent)}`,
        marks: [[from.address]],
        notes,
        help: "define it, or test its address for 0 first",
      });

    if (target === 0n && isCall(from.branch))
      return new Trapped({
        code,
        message: "this block calls address 0",
        marks: [[from.address]],
        notes,
        help: "a null pointer has that address, and so has a weak function that nothing defines: test it before the call",
      });

    const where = isInCode ? describeAddress(machine, address) : hex(target);
    const atTarget: Mark[] = isInCode ? [[address, "it lands here"]] : [];
    return new Trapped({
      code,
      message: `this block goes to ${where}, which is not the start of a block`,
      marks: [[from.address], ...atTarget],
      notes,
    });
  }
}
