/** `.file` and `.loc`, with which a compiler says where code comes from. */

import { getOrInsert } from "@linx/diagnostics";
import type { LineMark } from "@linx/elf";
import type { Assembly } from "../state/assembly.ts";
import type { Location } from "../state/locations.ts";
import type { Call } from "./call.ts";

const maxFileNumber = 65_535;
const maxNumber = 2 ** 32 - 1;

const marksByName = new Map<string, LineMark>([
  ["basic_block", "setBasicBlock"],
  ["prologue_end", "setPrologueEnd"],
  ["epilogue_begin", "setEpilogueBegin"],
]);

/** `.file "name"`, or `.file number "directory" "name" md5 0x... source "text"` */
export function file(call: Call, { fileNames, locations }: Assembly): void {
  const [first, , third] = call.statement.arguments;
  if (first?.kind !== "word" || !/^\d/.test(first.text)) {
    fileNames.push(call.text("a file name"));
    return;
  }

  const number = numeral(call, "a file number", maxFileNumber);
  const directory = third?.kind === "string" ? call.text("a directory") : "";
  const name = call.text("a file name");

  const known = locations.files.get(number);
  if (known && (known.name !== name || known.directory !== directory))
    throw call.refusal(`file ${number} is already \`${known.name}\``);
  locations.files.set(number, { directory, name });
  locations.declaration ??= call.statement;

  while (call.hasMore) {
    const option = call.keyword("`md5` or `source`");
    if (option === "md5") call.take("a checksum", "word");
    else if (option === "source") call.string();
    else throw call.refusal("expected `md5` or `source`");
  }
}

/** `.loc file line column option...` */
export function loc(call: Call, assembly: Assembly): void {
  const { locations, section } = assembly;
  const file = numeral(call, "a file number", maxFileNumber);
  if (!locations.files.has(file))
    throw call.refusal(`no \`.file\` has given the number ${file}`);

  const line = numeral(call, "a line number");
  const [, , third] = call.statement.arguments;
  const hasColumn = third?.kind === "word" && /^\d/.test(third.text);
  const column = hasColumn ? numeral(call, "a column") : 0;

  const place = section.here();
  const earlier = getOrInsert(locations.bySection, section, () => []);
  const last = earlier.at(-1);
  const staysInPlace =
    last?.place.offset === place.offset &&
    last.place.fragments === place.fragments;

  const options = readOptions(call, assembly, staysInPlace ? last.view + 1 : 0);
  const { isStatement } = locations;
  earlier.push({ place, file, line, column, isStatement, ...options });
}

function readOptions(
  call: Call,
  assembly: Assembly,
  view: number,
): Pick<Location, "marks" | "discriminator" | "view"> {
  const options = { marks: [] as LineMark[], discriminator: 0, view };
  while (call.hasMore) {
    const option = call.keyword("an option");
    const mark = marksByName.get(option);

    if (mark) options.marks.push(mark);
    else if (option === "is_stmt")
      assembly.locations.isStatement = numeral(call, "0 or 1", 1) === 1;
    else if (option === "discriminator")
      options.discriminator = numeral(call, "a discriminator");
    else if (option === "isa") numeral(call, "0", 0);
    else if (option === "view") options.view = readView(call, assembly, view);
    else
      throw call.refusal(
        `unknown option; the options are ${[...marksByName.keys()].join(", ")}, is_stmt, discriminator, isa and view`,
      );
  }
  return options;
}

/** A zero starts the count of views again. A symbol is given the count, for location lists. */
function readView(call: Call, { symbols }: Assembly, view: number): number {
  const word = call.take("0 or a symbol", "word");
  if (/^-?0$/.test(word.text)) return 0;
  if (!/^[a-z_.$][\w.$]*$/i.test(word.text))
    throw call.refusal("a view is 0 or a symbol");

  const { text: name, start, end } = word;
  symbols.define(
    { kind: "name", name, start, end },
    { kind: "constant", value: BigInt(view) },
  );
  return view;
}

/** Only spaces divide these arguments, so they cannot be expressions. */
function numeral(call: Call, what: string, max = maxNumber): number {
  const { text } = call.take(what, "word");
  if (!/^(?:0|[1-9]\d*|0x[\da-f]+)$/i.test(text))
    throw call.refusal(`expected ${what}, in decimal or hexadecimal digits`);
  if (Number(text) > max)
    throw call.refusal(`this must be at most ${max}, not ${text}`, "range");
  return Number(text);
}
