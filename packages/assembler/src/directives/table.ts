import { floatFormats } from "@linx/parser";
import { misplacedAlias, removeAliases } from "./aliases.ts";
import { alignToBytes, alignToPower } from "./alignment.ts";
import { allow } from "./allow.ts";
import type { Directive, TextDirective } from "./call.ts";
import * as conditionals from "./conditionals.ts";
import * as data from "./data.ts";
import { dialect } from "./dialect.ts";
import { frameDirectives } from "./frames.ts";
import { include, includeBytes } from "./includes.ts";

import { file, loc } from "./locations.ts";
import * as macros from "./macros.ts";
import { error, print, warning } from "./messages.ts";
import { rawInstruction, rawRelocation } from "./raw.ts";
import * as sections from "./sections.ts";
import { fill, origin, space } from "./space.ts";
import * as symbols from "./symbols.ts";

// biome-ignore format: a table
const table: [names: string, Directive][] = [
  [".text",                       sections.switchTo(".text")],
  [".data",                       sections.switchTo(".data")],
  [".bss",                        sections.switchTo(".bss")],
  [".section",                    sections.section],
  [".pushsection",                sections.pushSection],
  [".popsection",                 sections.popSection],
  [".previous",                   sections.previousSection],

  [".globl .global",              symbols.binding("global")],
  [".weak",                       symbols.binding("weak")],
  [".local",                      symbols.binding("local")],
  [".extern",                     symbols.external],
  [".hidden",                     symbols.visibility("hidden")],
  [".protected",                  symbols.visibility("protected")],
  [".internal",                   symbols.visibility("internal")],
  [".type",                       symbols.type],
  [".size",                       symbols.size],
  [".comm .common",               symbols.common("global")],
  [".lcomm",                      symbols.common("local")],
  [".set .equ",                   symbols.equate("variable")],
  [".equiv",                      symbols.equate("once")],
  [".req",                        misplacedAlias],
  [".unreq",                      removeAliases],

  [".byte .dc.b",                 data.integers(1)],
  [".half .short .hword .2byte",  data.integers(2)],
  [".word .long .int .4byte",     data.integers(4)],
  [".dword .quad .8byte",         data.integers(8)],
  [".dc .dc.w",                   data.integers(2)],
  [".dc.l",                       data.integers(4)],
  [".dc.a",                       data.integers(8)],
  [".float .single",              data.floats(floatFormats.fp32)],
  [".double",                     data.floats(floatFormats.fp64)],
  [".float16",                    data.floats(floatFormats.fp16)],
  [".bfloat16",                   data.floats(floatFormats.bf16)],
  [".uleb128",                    data.leb128("unsigned")],
  [".sleb128",                    data.leb128("signed")],
  [".ascii",                      data.strings("bare")],
  [".asciz .string",              data.strings("terminated")],
  [".space .skip .zero",          space],
  [".fill",                       fill],
  [".incbin",                     includeBytes],
  [".insn",                       rawInstruction],
  [".reloc",                      rawRelocation],

  [".p2align .align",             alignToPower],
  [".balign",                     alignToBytes],
  [".org",                        origin],

  ...conditionals.tests,
  [".elseif",                     conditionals.elseIf],
  [".else",                       conditionals.otherwise],
  [".endif",                      conditionals.endIf],
  [".rept .rep",                  macros.repeat],
  [".endr",                       macros.strayCloser(".rept")],
  [".endm",                       macros.strayCloser(".macro")],
  [".exitm",                      macros.exitMacro],
  [".purgem",                     macros.purgeMacro],
  [".altmacro",                   macros.useSyntax("alternate")],
  [".noaltmacro",                 macros.useSyntax("plain")],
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
  [".ident",                      sections.ident],
  [".list .nolist",               () => {}],
  // Hints for a linker that folds identical code, which may do without them.
  [".addrsig",                    () => {}],
  [".addrsig_sym",                (call) => call.symbol()],
];

// biome-ignore format: a table
const textTable: [names: string, TextDirective][] = [
  ...conditionals.textTests,
  [".macro",  macros.macro(isDirective)],
  [".irp",    macros.repeatOverValues],
  [".irpc",   macros.repeatOverCharacters],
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
