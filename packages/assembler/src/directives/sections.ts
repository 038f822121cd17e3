import { hex } from "@linx/diagnostics";
import { firstSpecificType, type SectionType, sectionTypes } from "@linx/elf";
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

/** `.section name, "flags", @type, entry size, linked symbol, group, comdat, unique, number` */
export function section(call: Call, { sections }: Assembly): void {
  const name = call.text("a section name");
  if (name === "") throw call.refusal("a section needs a name");
  if (reservedNames.has(name))
    throw call.refusal(`the name \`${name}\` is reserved`, "section");

  const isDescribed = call.hasMore;
  const { header, variant }: Description = isDescribed
    ? readDescription(call, name, sections.current.header)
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

function readDescription(
  call: Call,
  name: string,
  current: SectionHeader,
): Description {
  const letters = readFlags(call);
  const header = {
    ...defaultHeader(name),
    ...call.optional(() => readType(call)),
    flags: flagsOf(letters),
    ...(letters.includes("M") && {
      entrySize: call.integer("an entry size", 1),
    }),
  };

  const linked = letters.includes("o") ? readLinked(call) : "";
  const inherited = letters.includes("?") ? current.group : undefined;
  const hasGroup = letters.includes("G");
  const group = hasGroup ? readGroup(call) : inherited;
  const isComdat = hasGroup ? call.accept("comdat") : group !== undefined;
  const number = call.accept("unique") ? call.integer("a number", 0) : "";
  if (group !== undefined && !isComdat && call.hasMore) {
    call.keyword("`comdat`");
    throw call.refusal("expected `comdat`");
  }

  // The linker ignores a group that is not COMDAT, so its name only tells sections apart.
  const variant = [number, linked, isComdat ? "" : group].join(" ").trimEnd();
  return { header: isComdat ? { ...header, group } : header, variant };
}

function readFlags(call: Call): string {
  const letters = call.decodedString();
  const stray = /[^awxeoMSGTR?]/u.exec(letters);
  if (stray) {
    throw call.refusal(
      `unknown section flag \`${stray[0]}\`; the flags are a, w, x, e, o, M, S, G, T, R and ?`,
    );
  }

  // What is not allocated stays out of the program anyway.
  if (letters.includes("e") && letters.includes("a"))
    throw call.refusal("the flag `e` is not supported with `a`", "unsupported");
  return letters;
}

function readType(call: Call): Pick<SectionHeader, "type" | "typeNumber"> {
  const name = call.keyword("a section type");
  const number = Number(name);
  const type = types.find(
    (each) => each === name || sectionTypes[each] === number,
  );
  if (type) return { type };
  if (number >>> 0 === number && number >= firstSpecificType)
    return { type: "other", typeNumber: number };
  throw call.refusal(
    `unknown section type; the types are @${types.join(", @")}, their numbers, and those from ${hex(firstSpecificType)} on`,
  );
}

/** The symbol, or the number, of the section that this one describes. */
function readLinked(call: Call): string {
  const linked = call.take("a symbol after the flag `o`", "name", "number");
  return linked.kind === "name" ? linked.name : "";
}

function readGroup(call: Call): string {
  const group = call.text("a group name");
  if (group === "") throw call.refusal("a group needs a name");
  return group;
}

function attributes({
  type,
  typeNumber,
  flags,
  entrySize,
}: SectionHeader): string {
  return JSON.stringify([type, typeNumber, flags, entrySize]);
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
