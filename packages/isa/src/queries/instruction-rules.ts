/** Which rule a form may break. The manual numbers some rules once for each instruction that they apply to. */
import type { Form } from "../encoding/form.ts";
import type { Refusal } from "../encoding/syntax.ts";
import { bodyRegisterNamed } from "../operands/lanes.ts";
import type { RuleCode } from "../rules/index.ts";

type ByMnemonic = Readonly<Record<string, RuleCode>>;

// biome-ignore format: a line per family
const twinDestinations: ByMnemonic = {
  "hl.mul": "C17", "hl.mulu": "C18", "hl.madd": "C19", "hl.maddw": "C20",
  "hl.div": "C21", "hl.divu": "C22", "hl.divw": "C23", "hl.divuw": "C24",
  "hl.rem": "C25", "hl.remu": "C26", "hl.remw": "C27", "hl.remuw": "C28",
  "hl.ccat": "C32", "hl.ccatw": "C33",
  "hl.qpop": "C34",
};

const twinLoads: readonly (readonly [RegExp, RuleCode])[] = [
  [/^hl\.l[bhwd]u?i?p\b/, "C29"],
  [/^hl\.l[bhwd].*\.u?pr$/, "C30"],
  [/^hl\.l[bhwd].*\.u?po$/, "C31"],
];

/** The rule against naming one GGPR as both destinations of a form. */
export function twinDestinationRule({ mnemonic }: Form): RuleCode | undefined {
  return (
    twinDestinations[mnemonic] ??
    twinLoads.find(([pattern]) => pattern.test(mnemonic))?.[1]
  );
}

const blockEnders: ByMnemonic = {
  bwe: "C39",
  bse: "C40",
  bwt: "C41",
  bwi: "C42",
};

/** The rule by which nothing follows a form in its block. */
export function blockEndingRule({ mnemonic }: Form): RuleCode | undefined {
  return blockEnders[mnemonic];
}

export function isBarrier({ mnemonic }: Form): boolean {
  return mnemonic.startsWith("fence.");
}

/** Why a form cannot write the register of this name, if it is a bound or a counter, which have no code as a destination. */
export function loopRegisterRefusal(
  { role }: Form,
  name: string,
): Refusal | undefined {
  const file = bodyRegisterNamed(name.replace(/\..*/, ""))?.file;
  if (file === "counter") {
    const help = "compute the value into a queue, such as vt or t";
    return { kind: "refusal", rule: "B19", help };
  }
  if (file === "bound" && role.kind !== "descriptor") {
    const help = "set it in the header, as in `B.DIM a0, 0, ->lb0`";
    return { kind: "refusal", rule: "B18", help };
  }
  return undefined;
}
