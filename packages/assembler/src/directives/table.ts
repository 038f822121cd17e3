import { floatFormats } from "../expressions/floats.ts";
import { alignToBytes, alignToPower } from "./alignment.ts";
import { allow } from "./allow.ts";
import type { Directive, TextDirective } from "./call.ts";
import { elseIf, endIf, otherwise, tests, textTests } from "./conditionals.ts";
import { fill, floats, integers, space, strings } from "./data.ts";
import { dialect } from "./dialect.ts";
import { frameDirectives } from "./frames.ts";
import { include, includeBytes } from "./includes.ts";
import { leb128 } from "./leb128.ts";
import { file, loc } from "./locations.ts";
import {
  exitMacro,
  macro,
  purgeMacro,
  repeat,
  repeatOverCharacters,
  repeatOverValues,
  strayCloser,
} from "./macros.ts";
import { error, print, warning } from "./messages.ts";
import { origin } from "./origin.ts";
import { rawInstruction, rawRelocation } from "./raw.ts";
import {
  ident,
  popSection,
  previousSection,
  pushSection,
  section,
  switchTo,
} from "./sections.ts";
import {
  binding,
  common,
  equate,
  external,
  size,
  type,
  visibility,
} from "./symbols.ts";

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
  [".extern",                     external],
  [".hidden",                     visibility("hidden")],
  [".protected",                  visibility("protected")],
  [".internal",                   visibility("internal")],
  [".type",                       type],
  [".size",                       size],
  [".comm .common",               common("global")],
  [".lcomm",                      common("local")],
  [".set .equ",                   equate("variable")],
  [".equiv",                      equate("once")],

  [".byte .dc.b",                 integers(1)],
  [".half .short .hword .2byte",  integers(2)],
  [".word .long .int .4byte",     integers(4)],
  [".dword .quad .8byte",         integers(8)],
  [".dc .dc.w",                   integers(2)],
  [".dc.l",                       integers(4)],
  [".dc.a",                       integers(8)],
  [".float .single",              floats(floatFormats.fp32)],
  [".double",                     floats(floatFormats.fp64)],
  [".float16",                    floats(floatFormats.fp16)],
  [".bfloat16",                   floats(floatFormats.bf16)],
  [".uleb128",                    leb128("unsigned")],
  [".sleb128",                    leb128("signed")],
  [".ascii",                      strings("bare")],
  [".asciz .string",              strings("terminated")],
  [".space .skip .zero",          space],
  [".fill",                       fill],
  [".incbin",                     includeBytes],
  [".insn",                       rawInstruction],
  [".reloc",                      rawRelocation],

  [".p2align .align",             alignToPower],
  [".balign",                     alignToBytes],
  [".org",                        origin],

  ...tests,
  [".elseif",                     elseIf],
  [".else",                       otherwise],
  [".endif",                      endIf],
  [".rept .rep",                  repeat],
  [".endr",                       strayCloser(".rept")],
  [".endm",                       strayCloser(".macro")],
  [".exitm",                      exitMacro],
  [".purgem",                     purgeMacro],
  [".include",                    include],
  [".end",                        (_, { inputs }) => inputs.clear()],
  [".error .err",                 error],
  [".warning",                    warning],
  [".print",                      print],

  [".allow",                      allow],
  [".dialect",                    dialect],
  [".file",                       file],
  [".loc",                        loc],
  ...frameDirectives,
  [".ident",                      ident],
  [".list .nolist",               () => {}],
  // Hints for a linker that folds identical code, which may do without them.
  [".addrsig",                    () => {}],
  [".addrsig_sym",                (call) => call.symbol()],
];

// biome-ignore format: a table
const textTable: [names: string, TextDirective][] = [
  ...textTests,
  [".macro",  macro(isDirective)],
  [".irp",    repeatOverValues],
  [".irpc",   repeatOverCharacters],
];

export const directives = byName(table);
export const textDirectives = byName(textTable);
export const directiveNames = [...directives.keys(), ...textDirectives.keys()];

function byName<Action>(
  rows: readonly [string, Action][],
): ReadonlyMap<string, Action> {
  return new Map(
    rows.flatMap(([names, action]) =>
      names.split(" ").map((name) => [name, action] as const),
    ),
  );
}

function isDirective(name: string): boolean {
  return directives.has(name) || textDirectives.has(name);
}
