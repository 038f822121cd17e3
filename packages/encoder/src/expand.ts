/** Statements that stand for more than one instruction. */
import { fusedCalls } from "@linx/isa";
import type { InstructionStatement, Name, Operand } from "@linx/parser";

/** The instructions of a statement, which is nearly always itself. */
export function expand(
  statement: InstructionStatement,
): InstructionStatement[] {
  const { mnemonic, operands } = statement;

  // BSTART CALL, target, ra=return
  const last = operands.at(-1);
  if (last?.kind === "keyword" && last.key === "ra" && isHeader(mnemonic)) {
    const header = { ...statement, operands: operands.slice(0, -1) };
    return [header, setret(last, [last.value])];
  }

  // BSTART.CALL target, return, ->ra
  const header = fusedCalls.get(mnemonic.name.toLowerCase());
  if (header) {
    const call = [{ ...mnemonic, name: "CALL" }, ...operands.slice(0, 1)];
    return [
      { ...statement, mnemonic: { ...mnemonic, name: header }, operands: call },
      setret(statement, operands.slice(1)),
    ];
  }

  return [statement];
}

function isHeader({ name }: Name): boolean {
  return /\bbstart\b/i.test(name);
}

/** The shortest setret, which the assembler grows if it must. */
function setret(
  { start, end }: Operand | InstructionStatement,
  operands: readonly Operand[],
): InstructionStatement {
  const mnemonic = { kind: "name", name: "c.setret", start, end } as const;
  return { kind: "instruction", mnemonic, operands, start, end };
}
