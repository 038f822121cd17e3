import { describe, expect, it } from "vitest";
import { dialects, instructionSet } from "../src/index.ts";

const opcodes = Array.from({ length: 128 }, (_, opcode) => opcode);

function opcodesOf({ size, mask, match }) {
  const bitsOf = ({ low, high }) =>
    ({ 2: low, 4: low, 6: low >>> 16, 8: high })[size] & 0x7f;
  return opcodes.filter((opcode) => (opcode & bitsOf(mask)) === bitsOf(match));
}

describe.each(Object.keys(dialects))("the tables of %s", (dialect) => {
  const isa = instructionSet(dialect);
  const namesOf = ({ mnemonic, aliases = [] }) =>
    [mnemonic, ...aliases].map((name) => name.toLowerCase());
  const lack = (tables, form) => !tables.some((forms) => forms.includes(form));

  it("are found by each mnemonic that they hold, with each suffix", () => {
    const missed = isa.forms.flatMap((form) => {
      const suffixes = form.suffix?.entries().map(([text]) => text) ?? [""];
      return namesOf(form)
        .flatMap((name) => suffixes.map((suffix) => name + suffix))
        .filter((name) => lack(isa.tablesNaming(name.toLowerCase()), form));
    });
    expect(missed).toEqual([]);
  });

  it("are found by each opcode that they hold", () => {
    const missed = isa.forms.flatMap((form) =>
      opcodesOf(form.layout)
        .filter((code) => lack(isa.tablesWith(form.layout.size, code), form))
        .map((code) => `${form.mnemonic} at 0x${code.toString(16)}`),
    );
    expect(missed).toEqual([]);
  });

  it("have no alias that would come before another's own mnemonic", () => {
    const shadows = isa.forms.flatMap((form) =>
      namesOf(form)
        .slice(1)
        .filter((alias) =>
          isa
            .tablesNaming(alias)
            .filter((forms) => !forms.includes(form))
            .some((forms) =>
              forms.some((other) => namesOf(other)[0] === alias),
            ),
        ),
    );
    expect(shadows).toEqual([]);
  });
});
