import type { SectionType } from "@linx/elf";
import type { Assembly } from "../assembly.ts";
import { Refusal } from "../problems.ts";
import type { SectionHeader } from "../section-builder.ts";
import { defaultHeader, flagsOf } from "../section-table.ts";
import type { Call, Directive } from "./call.ts";

// biome-ignore format: a list
const types: readonly SectionType[] = [
  "progbits", "nobits", "note", "init_array", "fini_array", "preinit_array",
];

/** The ELF writer makes these. */
const reservedNames = new Set([
  ".symtab",
  ".strtab",
  ".shstrtab",
  ".note.linx",
]);

export function switchTo(name: string): Directive {
  return (_, { sections }) =>
    sections.select(sections.obtain(defaultHeader(name)));
}

/** `.section name, "flags", @type, entry size, group, comdat` */
export function section(call: Call, { sections }: Assembly): void {
  const name = call.text("a section name");
  if (name === "") throw call.refusal("a section needs a name");
  if (reservedNames.has(name))
    throw call.refusal(`the name \`${name}\` is reserved`, "section");

  const isDescribed = call.hasMore;
  const header = isDescribed ? readHeader(call, name) : defaultHeader(name);
  const found = sections.obtain(header, call.statement);
  sections.select(found);

  if (isDescribed && attributes(found.header) !== attributes(header)) {
    throw new Refusal({
      code: "section",
      message: `\`${name}\` already has other flags, or another type or entry size`,
      span: call.statement,
      earlier: found.declaration,
    });
  }
}

function readHeader(call: Call, name: string): SectionHeader {
  const letters = new TextDecoder().decode(call.string().bytes);
  const stray = /[^awxMSGTR]/u.exec(letters);
  if (stray) {
    throw call.refusal(
      `unknown section flag \`${stray[0]}\`; the flags are a, w, x, M, S, G, T and R`,
    );
  }

  const type = call.optional(() => readType(call)) ?? defaultHeader(name).type;
  return {
    name,
    type,
    flags: flagsOf(letters),
    ...(letters.includes("M") && {
      entrySize: call.integer("an entry size", 1),
    }),
    ...(letters.includes("G") && { group: readGroup(call) }),
  };
}

function readType(call: Call): SectionType {
  const name = call.keyword("a section type");
  const type = types.find((each) => each === name);
  if (type) return type;
  throw call.refusal(
    `unknown section type; the types are @${types.join(", @")}`,
  );
}

function readGroup(call: Call): string {
  const group = call.text("a group name");
  if (group === "") throw call.refusal("a group needs a name");
  if (call.keyword("`comdat`") !== "comdat")
    throw call.refusal("expected `comdat`");
  return group;
}

function attributes({ type, flags, entrySize }: SectionHeader): string {
  return JSON.stringify([type, flags, entrySize]);
}

export function pushSection(call: Call, assembly: Assembly): void {
  assembly.sections.stack.push(assembly.sections.selection);
  section(call, assembly);
}

export function popSection(call: Call, { sections }: Assembly): void {
  const saved = sections.stack.pop();
  if (!saved) throw call.refusal("there is no `.pushsection` to undo");
  sections.selection = saved;
}

export function previousSection(call: Call, { sections }: Assembly): void {
  const { previous } = sections.selection;
  if (!previous) throw call.refusal("there is no previous section");
  sections.select(previous);
}

/** `.comment` is a table of strings, the first of them empty. */
export function ident(call: Call, { sections }: Assembly): void {
  const { bytes } = call.string();
  const header = {
    ...defaultHeader(".comment"),
    flags: flagsOf("MS"),
    entrySize: 1,
  };
  const comment = sections.obtain(header);

  const lead = comment.size === 0 ? 1 : 0;
  const size = lead + bytes.length + 1;
  const problem = sections.claim(comment, size, call.statement);
  if (problem) throw new Refusal(problem);

  const offset = comment.reserve(size);
  if (comment.hasBytes) comment.buffer.set(bytes, offset + lead);
}
