import { dialects, isDialectName } from "@linx/isa";
import type { Assembly } from "../assembly.ts";
import { Refusal } from "../problems.ts";
import { alignToBytes, alignToPower } from "./alignment.ts";
import type { Call, Directive } from "./call.ts";
import { fill, floats, integers, space, strings } from "./data.ts";
import {
  ident,
  popSection,
  previousSection,
  pushSection,
  section,
  switchTo,
} from "./sections.ts";
import { binding, common, equate, size, type, visibility } from "./symbols.ts";

// biome-ignore format: a table
const table: [names: string, Directive][] = [
  [".text",                       switchTo(".text")],
  [".data",                       switchTo(".data")],
  [".bss",                        switchTo(".bss")],
  [".section",                    section],
  [".pushsection",                pushSection],
  [".popsection",                 popSection],
  [".previous",                   previousSection],

  [".globl .global",              binding("global")],
  [".weak",                       binding("weak")],
  [".local",                      binding("local")],
  [".hidden",                     visibility("hidden")],
  [".protected",                  visibility("protected")],
  [".internal",                   visibility("internal")],
  [".type",                       type],
  [".size",                       size],
  [".comm",                       common("global")],
  [".lcomm",                      common("local")],
  [".set .equ",                   equate("variable")],
  [".equiv",                      equate("once")],

  [".byte",                       integers(1)],
  [".half .short .hword .2byte",  integers(2)],
  [".word .long .int .4byte",     integers(4)],
  [".dword .quad .8byte",         integers(8)],
  [".float .single",              floats(4)],
  [".double",                     floats(8)],
  [".ascii",                      strings("bare")],
  [".asciz .string",              strings("terminated")],
  [".space .skip .zero",          space],
  [".fill",                       fill],

  [".p2align .align",             alignToPower],
  [".balign",                     alignToBytes],

  [".dialect",                    dialect],
  [".file",                       file],
  [".ident",                      ident],
  // Hints for a linker that folds identical code, which may do without them.
  [".addrsig",                    () => {}],
  [".addrsig_sym",                (call) => call.symbol()],
];

export const directives: ReadonlyMap<string, Directive> = new Map(
  table.flatMap(([names, directive]) =>
    names.split(" ").map((name) => [name, directive] as const),
  ),
);

function dialect(call: Call, assembly: Assembly): void {
  const name = call.text("a dialect");
  if (!isDialectName(name)) {
    throw call.refusal(
      `unknown dialect; the dialects are ${Object.keys(dialects).join(" and ")}`,
    );
  }

  if (assembly.hasInstructions) {
    const message = "`.dialect` must come before the first instruction";
    throw new Refusal({ code: "directive", message, span: call.statement });
  }
  assembly.dialect = name;
}

function file(call: Call, assembly: Assembly): void {
  assembly.fileNames.push(call.text("a file name"));
}
