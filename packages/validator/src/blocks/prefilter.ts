/**
 * Which blocks the rules need to see. A large program is mostly plain blocks,
 * and to read each one for every rule would take many times longer than to
 * assemble it. A predecoded block is cleared here by the forms of its instructions,
 * which the specification's own tables sort into a few traits.
 *
 * The screen reports nothing, and decides nothing against a block: what it cannot
 * clear goes to the rules. It judges a block the same wherever it stands, so if a
 * new rule needs a trait that is missing here, that rule's own example fails.
 */
import type { BlockTable, Head, Recovery } from "@linx/blocks";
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
interface Demands {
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

function demandsOf({ kind, branch }: Head): Demands {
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
export function rowsInDoubt(recovery: Recovery): number[] {
  const screen = new Screen(recovery);
  const rows: number[] = [];
  for (let row = 0; row < recovery.table.length; row++) {
    if (!screen.clears(row)) rows.push(row);
  }
  return rows;
}

class Screen {
  readonly #table: BlockTable;
  readonly #branchTargets: Recovery["branchTargets"];
  /** By the number of a form. */
  readonly #traits: number[] = [];
  readonly #demands = new Map<Head, Demands>();
  /** Most functions open one of a few frames. */
  readonly #legalWords = new Set<number | undefined>();

  constructor({ table, branchTargets }: Recovery) {
    this.#table = table;
    this.#branchTargets = branchTargets;
  }

  clears(row: number): boolean {
    const table = this.#table;
    return (
      table.isPredecoded(row) &&
      this.#hasLegalContents(row) &&
      this.#lands(table.target(row)) &&
      this.#lands(table.returnPoint(row))
    );
  }

  #hasLegalContents(row: number): boolean {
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

    const demands = this.#demandsOf(table.head(row));
    if (once & demands.excluded) return false;
    if ((once & branchArguments) !== demands.branchArguments) return false;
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

  #demandsOf(head: Head): Demands {
    const known = this.#demands.get(head);
    if (known) return known;

    const demands = demandsOf(head);
    this.#demands.set(head, demands);
    return demands;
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

  #lands(address: number | undefined): boolean {
    return address === undefined || this.#branchTargets.has(address);
  }
}
