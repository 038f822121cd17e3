import type { SectionType } from "@linx/elf";
import { Refusal } from "../problems.ts";
import type { SectionHeader } from "../sections/builder.ts";
import { defaultHeader, flagsOf } from "../sections/table.ts";
import type { Assembly } from "../state/assembly.ts";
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

interface Description {
  readonly header: SectionHeader;
  /** What else sets it apart from other sections of its name. */
  readonly variant?: string;
}

export function switchTo(name: string): Directive {
  return (call, { sections }) => {
    if (call.optional(() => call.constant("a subsection")))
      throw call.refusal("subsections are not supported", "unsupported");
    sections.select(sections.obtain(defaultHeader(name)));
  };
}

/** `.section name, "flags", @type, entry size, group, comdat, unique, number` */
export function section(call: Call, { sections }: Assembly): void {
  const name = call.text("a section name");
  if (name === "") throw call.refusal("a section needs a name");
  if (reservedNames.has(name))
    throw call.refusal(`the name \`${name}\` is reserved`, "section");

  const isDescribed = call.hasMore;
  const { header, variant }: Description = isDescribed
    ? readDescription(call, name)
    : { header: defaultHeader(name) };
  const found = sections.obtain(header, call.statement, variant);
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

function readDescription(call: Call, name: string): Description {
  const letters = readFlags(call);
  const type = call.optional(() => readType(call)) ?? defaultHeader(name).type;
  const header = {
    name,
    type,
    flags: flagsOf(letters),
    ...(letters.includes("M") && {
      entrySize: call.integer("an entry size", 1),
    }),
  };

  const group = letters.includes("G") ? readGroup(call) : undefined;
  const isComdat = group !== undefined && call.accept("comdat");
  const number = call.accept("unique") ? call.integer("a number", 0) : "";
  if (group !== undefined && !isComdat && call.hasMore) {
    call.keyword("`comdat`");
    throw call.refusal("expected `comdat`");
  }

  // The linker ignores a group that is not COMDAT, so its name only tells sections apart.
  if (isComdat) return { header: { ...header, group }, variant: `${number}` };
  return { header, variant: group ? `${number} ${group}` : `${number}` };
}

function readFlags(call: Call): string {
  const letters = call.decodedString();
  const stray = /[^awxeMSGTR]/u.exec(letters);
  if (stray) {
    throw call.refusal(
      `unknown section flag \`${stray[0]}\`; the flags are a, w, x, e, M, S, G, T and R`,
    );
  }

  // What is not allocated stays out of the program anyway.
  if (letters.includes("e") && letters.includes("a"))
    throw call.refusal("the flag `e` is not supported with `a`", "unsupported");
  return letters;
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
  const problem = sections.charge(comment, size, call.statement);
  if (problem) throw new Refusal(problem);

  const offset = comment.reserve(size);
  if (comment.hasBytes) comment.buffer.set(bytes, offset + lead);
}
