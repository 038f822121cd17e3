/** A sentence on each directive, for an editor to show. They are apart from `table.ts`, so that assembling does not load them. */

// biome-ignore format: a table
const table: [names: string, operands: string, does: string][] = [
  [".text",                      "",                            "Switches to the section of code."],
  [".data",                      "",                            "Switches to the section of writable data."],
  [".bss",                       "",                            "Switches to the section of data that starts as zeros, and takes no room in the file."],
  [".section",                   'name[, "flags"[, @type]]',    "Switches to a section. Without flags, its name decides what it may hold. Bodies usually go in `.text.body`."],
  [".pushsection",               'name[, "flags"[, @type]]',    "Switches to a section, until `.popsection`."],
  [".popsection",                "",                            "Returns to the section before the last `.pushsection`."],
  [".previous",                  "",                            "Returns to the section before the last switch."],

  [".globl .global",             "names",                       "Lets other files use these symbols."],
  [".weak",                      "names",                       "Makes symbols global, but lets another definition win, or none exist."],
  [".local",                     "names",                       "Keeps symbols to this file."],
  [".extern",                    "names",                       "Does nothing, as an undefined symbol is left to the linker anyway."],
  [".hidden .protected .internal", "names",                     "Sets the visibility of symbols."],
  [".type",                      "name, @type",                 "Says whether a symbol is a `@function` or an `@object`."],
  [".size",                      "name, bytes",                 "Sets the size of a symbol."],
  [".comm .common",              "name, bytes[, alignment]",    "Reserves zeros under a name that other files may share."],
  [".lcomm",                     "name, bytes[, alignment]",    "Reserves zeros in `.bss`, under a local name."],
  [".set .equ",                  "name, value",                 "Gives a name a value, which a later line may change."],
  [".equiv",                     "name, value",                 "Gives a value to a name that has no other definition."],
  [".req",                       "register",                    "Makes the name before it an alias of a register."],
  [".unreq",                     "names",                       "Frees aliases of registers."],

  [".byte .dc.b",                "values",                      "Emits integers of 1 byte."],
  [".half .short .hword .2byte .dc .dc.w", "values",            "Emits integers of 2 bytes."],
  [".word .long .int .4byte .dc.l", "values",                   "Emits integers or addresses of 4 bytes."],
  [".dword .quad .8byte .dc.a",  "values",                      "Emits integers or addresses of 8 bytes."],
  [".float .single",             "numbers",                     "Emits FP32 numbers."],
  [".double",                    "numbers",                     "Emits FP64 numbers."],
  [".float16",                   "numbers",                     "Emits FP16 numbers."],
  [".bfloat16",                  "numbers",                     "Emits BF16 numbers."],
  [".uleb128",                   "values",                      "Emits unsigned LEB128 numbers."],
  [".sleb128",                   "values",                      "Emits signed LEB128 numbers."],
  [".ascii",                     "strings",                     "Emits text in UTF-8."],
  [".asciz .string",             "strings",                     "Emits text in UTF-8, with a zero byte after each string."],
  [".space .skip .zero",         "count[, byte]",               "Repeats a byte, by default zero."],
  [".fill",                      "count[, size[, value]]",      "Repeats an integer of `size` bytes."],
  [".incbin",                    '"file"[, start[, count]]',    "Emits the bytes of a file."],
  [".insn",                      "bits",                        "Emits an instruction exactly as given."],
  [".reloc",                     "place, type[, target]",       "Adds a relocation exactly as given."],

  [".p2align .align",            "power[, byte[, limit]]",      "Pads to a multiple of 2 to the `power`."],
  [".balign",                    "bytes[, byte[, limit]]",      "Pads to a multiple of `bytes`."],
  [".org",                       "offset[, byte]",              "Pads up to an offset in this section."],

  [".if .ifne",                  "value",                       "Assembles what follows if the value is not zero."],
  [".ifeq .iflt .ifle .ifgt .ifge", "value",                    "Assembles what follows if the value compares with zero as the name says."],
  [".ifdef",                     "name",                        "Assembles what follows if the symbol is defined before this line."],
  [".ifndef .ifnotdef",          "name",                        "Assembles what follows unless the symbol is defined before this line."],
  [".ifb",                       "text",                        "Assembles what follows if the text is blank."],
  [".ifnb",                      "text",                        "Assembles what follows unless the text is blank."],
  [".ifc .ifeqs",                "first, second",               "Assembles what follows if the two texts are the same."],
  [".ifnc .ifnes",               "first, second",               "Assembles what follows if the two texts differ."],
  [".elseif",                    "value",                       "Assembles what follows if no earlier branch was taken, and the value is not zero."],
  [".else",                      "",                            "Assembles what follows if no earlier branch was taken."],
  [".endif",                     "",                            "Ends a conditional."],
  [".rept .rep",                 "count",                       "Repeats the lines up to `.endr`."],
  [".irp",                       "name, values",                "Repeats the lines up to `.endr` for each value, which they know as `\\name`."],
  [".irpc",                      "name, text",                  "Repeats the lines up to `.endr` for each character, which they know as `\\name`."],
  [".endr",                      "",                            "Ends the lines that are repeated."],
  [".macro",                     "name parameters",             "Defines a macro, up to `.endm`. Its lines know an argument as `\\parameter`."],
  [".endm",                      "",                            "Ends the definition of a macro."],
  [".exitm",                     "",                            "Leaves the innermost macro or repetition."],
  [".purgem",                    "name",                        "Removes a macro."],
  [".altmacro",                  "",                            "Turns on the alternate syntax of macros."],
  [".noaltmacro",                "",                            "Turns off the alternate syntax of macros."],
  [".include",                   '"file"',                      "Assembles another file here."],
  [".end",                       "",                            "Ends the source. Nothing after it is read."],
  [".error .err",                '"message"',                   "Reports an error."],
  [".warning",                   '"message"',                   "Reports a warning."],
  [".print",                     '"message"',                   "Prints a message while assembling."],

  [".allow",                     "rules",                       "Lifts rules for the next block or body."],
  [".dialect",                   "name",                        "Chooses the dialect of the ISA. It must come before the first instruction."],
  [".file",                      '[number] "name"',             "Names the source, or a file of the line table."],
  [".loc",                       "file line [column]",          "Says which line of a compiler's source the next instructions come from."],
  [".cfi_*",                     "...",                         "Describes a frame for an unwinder. It is read, and no table is written."],
  [".ident",                     '"text"',                      "Adds text to the section `.comment`."],
  [".list .nolist .addrsig .addrsig_sym", "",                   "Is accepted and ignored."],
];

/** In any letter case. */
export function directiveSummary(
  name: string,
): { operands: string; does: string } | undefined {
  const key = name.toLowerCase().replace(/^\.cfi_\w+/, ".cfi_*");
  const row = table.find(([names]) => names.split(" ").includes(key));
  return row && { operands: row[1], does: row[2] };
}
