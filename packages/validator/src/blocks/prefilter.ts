/**
 * A prefilter, which spares the rules most blocks of a large program.
 *
 * Each form has a bit set of traits, and each kind of header requires some and excludes others.
 * A COND block passes if its instructions have `setCondition` once, no other branch argument and
 * no excluded class, and if its target starts a block. That needs no decoded operands.
 *
 * The prefilter reports nothing: a block that does not pass goes to the rules. If a new rule
 * needs a trait that is missing here, the test of that rule's wrong example fails.
 */
import type { BlockTable, Head, Recovery } from "@linx/blocks";
import { getOrInsert } from "@linx/diagnostics";
import {
  type BranchArgument,
  blockEndingRule,
  branchNeeds,
  classOf,
  type Form,
  type InstructionClass,
} from "@linx/isa";
import { checkInstruction, hasOperandRule } from "./instructions.ts";

type Trait = InstructionClass | BranchArgument | "endsBlock" | "operandRule";

const bitOf: Readonly<Record<Trait, number>> = {
  common: 1 << 0,
  system: 1 << 1,
  float: 1 << 2,
  branch: 1 << 3,
  lane: 1 << 4,
  setret: 1 << 5,
  setTarget: 1 << 6,
  setCondition: 1 << 7,
  endsBlock: 1 << 8,
  operandRule: 1 << 9,
};

const branchArguments = bitOf.setret | bitOf.setTarget | bitOf.setCondition;

/** What a block's head asks of the traits of its instructions. */
interface Requirements {
  /** Each exactly once, and no other argument. */
  readonly branchArguments: number;
  readonly excluded: number;
}

function traitsOf(form: Form): number {
  const { kind } = form.role;
  const ownClass = classOf(form);
  return (
    (ownClass ? bitOf[ownClass] : 0) |
    (kind in bitOf ? bitOf[kind as BranchArgument] : 0) |
    (blockEndingRule(form) ? bitOf.endsBlock : 0) |
    (hasOperandRule(form) ? bitOf.operandRule : 0)
  );
}

function requirementsOf({ kind, branch }: Head): Requirements {
  // A template is its own one instruction, and sets its own target.
  if (kind.model !== "scalar") return { branchArguments: 0, excluded: 0 };

  const bitsOf = (byTrait: Partial<Record<Trait, unknown>>): number =>
    Object.keys(byTrait).reduce((all, trait) => all | bitOf[trait as Trait], 0);
  return {
    branchArguments: bitsOf(branchNeeds[branch]),
    excluded: bitsOf(kind.excludes) | bitOf.endsBlock,
  };
}

/** The rows of all the blocks that may break a rule by themselves or by their targets. */
export function rowsToCheck({ table, branchTargets }: Recovery): number[] {
  const contents = new ContentsFilter(table);
  const isValid = (target: number | undefined): boolean =>
    target === undefined || branchTargets.has(target);

  const passes = (row: number): boolean =>
    table.isPredecoded(row) &&
    contents.passes(row) &&
    isValid(table.target(row)) &&
    isValid(table.returnPoint(row));
  return table.rowsWhere((row) => !passes(row));
}

class ContentsFilter {
  readonly #table: BlockTable;
  /** By the number of a form. */
  readonly #traits: number[] = [];
  readonly #requirements = new Map<Head, Requirements>();
  /** Encodings known to be legal. Most functions open one of a few frames. */
  readonly #legalWords = new Set<number | undefined>();

  constructor(table: BlockTable) {
    this.#table = table;
  }

  passes(row: number): boolean {
    const table = this.#table;
    const first = table.firstInstruction(row);
    const end = table.firstInstruction(row + 1);
    let once = 0;
    let twice = 0;
    for (let at = first; at < end; at++) {
      const traits = this.#traitsAt(at);
      twice |= once & traits;
      once |= traits;
    }

    const head = table.head(row);
    const requirements = getOrInsert(this.#requirements, head, requirementsOf);
    if (once & requirements.excluded) return false;
    if ((once & branchArguments) !== requirements.branchArguments) return false;
    if (twice & branchArguments) return false;

    const hasLateSetret =
      once & bitOf.setret && !(this.#traitsAt(first + 1) & bitOf.setret);
    if (hasLateSetret) return false;
    return !(once & bitOf.operandRule) || this.#hasLegalOperands(row);
  }

  #traitsAt(instruction: number): number {
    const number = this.#table.formNumber(instruction);
    this.#traits[number] ??= traitsOf(this.#table.form(instruction));
    return this.#traits[number];
  }

  /** Only the instructions that have such a rule are decoded. */
  #hasLegalOperands(row: number): boolean {
    const table = this.#table;
    const end = table.firstInstruction(row + 1);
    let address = table.address(row);
    for (let at = table.firstInstruction(row); at < end; at++) {
      const hasRule = this.#traitsAt(at) & bitOf.operandRule;
      if (hasRule && !this.#isLegal(address)) return false;
      address += table.form(at).layout.size;
    }
    return true;
  }

  #isLegal(address: number): boolean {
    const { image } = this.#table;
    const word = image.wordAt(address);
    if (this.#legalWords.has(word)) return true;

    const instruction = image.instructionAt(address);
    if (!instruction || checkInstruction(instruction)) return false;

    if (word !== undefined) this.#legalWords.add(word);
    return true;
  }
}
