/** Directives that mean nothing here. */
import type { Name } from "@linx/parser";
import type { Problem } from "../problems.ts";
import type { Assembly } from "../state/assembly.ts";
import { directiveNames } from "./table.ts";

/** Directives of GNU as, or of the manual, that are not built. */
const unbuilt = new Set(
  `.subsection .octa .eqv .weakref .symver
  .balignw .balignl .p2alignw .p2alignl .option .dtprelword
  .dtpreldword .struct .offset .string8 .string16 .string32 .string64
  .dc.s .dc.d .dc.x`.split(/\s+/),
);

export function unsupported(name: Name): Problem | undefined {
  const word = name.name.toLowerCase();
  if (!unbuilt.has(word) && !/^\.(?:cfi_|(?:dcb|ds)(?:\.|$))/.test(word))
    return undefined;

  const message = `\`${word}\` is not supported yet`;
  return { code: "unsupported", message, span: name };
}

export function unknownDirective(name: Name, { macros }: Assembly): Problem {
  const among = (): string[] => [...directiveNames, ...macros.names()];
  return (
    unsupported(name) ?? {
      code: "directive",
      message: `unknown directive \`${name.name}\``,
      span: name,
      misspelt: { word: name.name, among },
    }
  );
}
