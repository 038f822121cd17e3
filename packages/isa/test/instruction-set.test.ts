import { expect, it } from "vitest";
import { dialects, instructionSet } from "../src/index.ts";

it.each(Object.keys(dialects))(
  "every form of the %s dialect is among those for its size and for each of its names",
  (dialect) => {
    const isa = instructionSet(dialect);
    const missed = isa.forms.filter(
      (form) =>
        !isa.formsForSize(form.layout.size).includes(form) ||
        [form.mnemonic, ...(form.aliases ?? [])].some(
          (name) => !isa.formsForMnemonic(name.toLowerCase()).includes(form),
        ),
    );
    expect(missed.map(({ mnemonic }) => mnemonic)).toEqual([]);
  },
);
