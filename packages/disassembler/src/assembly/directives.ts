/** The text of directives. */
import { hex } from "@linx/diagnostics";
import { type ElfSymbol, firstSpecificType, type Section } from "@linx/elf";

export function directive(
  name: string,
  ...operands: (string | number | bigint)[]
): string {
  return `        ${name} ${operands.join(", ")}`.trimEnd();
}

const escapes = new Map([
  ["\n", "\\n"],
  ["\t", "\\t"],
  ['"', '\\"'],
  ["\\", "\\\\"],
]);

export function quoted(text: string): string {
  const escaped = text.replace(
    /["\\]|[^ -~\u0080-\uffff]/g,
    (character) =>
      escapes.get(character) ??
      `\\${character.charCodeAt(0).toString(8).padStart(3, "0")}`,
  );
  return `"${escaped}"`;
}

export function isSpellable(name: string): boolean {
  return name !== "." && /^[a-z_.$][\w.$]*$/i.test(name);
}

function spelled(name: string): string {
  return isSpellable(name) ? name : quoted(name);
}

export function sectionDirectives(section: Section, name: string): string[] {
  const { flags, entrySize, group, alignment } = section;
  const letters = Object.entries({
    a: flags.alloc,
    w: flags.write,
    x: flags.execute,
    M: flags.merge && entrySize,
    S: flags.strings,
    G: group,
    T: flags.tls,
    R: flags.retain,
  }).flatMap(([letter, applies]) => (applies ? [letter] : []));

  const header = directive(
    ".section",
    spelled(name),
    `"${letters.join("")}"`,
    `@${typeOf(section)}`,
    ...(flags.merge && entrySize ? [entrySize] : []),
    ...(group ? [spelled(group), "comdat"] : []),
  );
  return alignment > 1 ? [header, directive(".balign", alignment)] : [header];
}

/** The assembler takes no number for a type that ELF itself defines. */
function typeOf({ type, typeNumber = 0 }: Section): string {
  if (type !== "other") return type;
  return typeNumber >= firstSpecificType ? hex(typeNumber) : "progbits";
}

const bindings = { local: undefined, global: ".globl", weak: ".weak" };

const types: Partial<Record<ElfSymbol["type"], string>> = {
  function: "@function",
  object: "@object",
  tls: "@tls_object",
};

/** All that there is to say of a symbol but its value. */
export function attributeDirectives(symbol: ElfSymbol, name: string): string[] {
  const { visibility, size, section } = symbol;
  const binding = bindings[symbol.binding];
  const type = types[symbol.type];
  return [
    binding ? directive(binding, name) : [],
    visibility === "default" ? [] : directive(`.${visibility}`, name),
    type ? directive(".type", name, type) : [],
    size > 0 && section !== "common" ? directive(".size", name, size) : [],
  ].flat();
}
