/** The diagnostic codes that are no rules of the ISA. */
import type { ToolCode } from "@linx/diagnostics";

export interface CodeExplanation {
  readonly kind: "code";
  readonly name: string;
  readonly summary: string;
  readonly help: string;
}

// biome-ignore format: a table
const table: Readonly<Record<ToolCode, readonly [summary: string, help: string]>> = {
  syntax:             ["A statement cannot be read.",
    "A statement is a label, an instruction, a directive or an assignment, as in GNU as. It ends at a line break or a `;`."],
  directive:          ["A directive is unknown, is misplaced or has a wrong argument.",
    "Arguments are separated by commas. `.dialect` comes before the first instruction, and `.allow` before a header or a body."],
  symbol:             ["A symbol is defined twice, is missing where this file must define it, or is defined to no effect.",
    "Numeric labels and names that start with `.L` cannot be left to the linker. Only `=`, `.set` and `.equ` may assign to a name again. A default for `--defsym` goes inside `.ifndef`, and a hand-written body needs the exact name of the compiled one."],
  expression:         ["An expression has no value, or none that can stand in its place.",
    "An alignment or the count of `.rept` must be known at its line, and a size must not depend on itself. You may add a constant to an address, or subtract a constant or another label of its section."],
  section:            ["A section is declared wrongly, or cannot hold what is put in it.",
    "Flags that are given again must be the same, a `@nobits` section holds only zeros, an instruction starts at an even offset, and a list of constructors is allocated and has 8 bytes an entry. Start-up code does not run `.init` or `.fini`: list a function in `.init_array` or `.fini_array`."],
  macro:              ["A macro is defined or called wrongly.",
    "A comma or a space ends an argument, so one that holds either goes in quotes. `.purgem` frees a name for another definition."],
  preprocessor:       ["A line is for the C preprocessor, which has refused the file or has not been run on it.",
    "The `linx` command runs `cpp` on a file whose name ends in `.S`. In any other file, use `.if`, `.equ`, `.include` and `--defsym` in place of `#if`, `#define`, `#include` and `-D`. Start a comment that looks like one of these with `//`."],
  user:               ["The source has reached an `.error` or a `.warning` of its own.",
    "The message is the source's. The conditionals around that line show why it was reached."],
  instruction:        ["A mnemonic is not one of the dialect's.",
    "Check its suffix, and the dialect: `--dialect` or a `.dialect` line chooses it."],
  operand:            ["An instruction has operands that none of its forms takes.",
    "`linx explain MNEMONIC` lists the forms and what each operand may be."],
  "named-value":      ["A named value, such as `%x`, has no value where it is read, cannot be given a queue, or is never read.",
    "The assembler adds no instruction. Each value must stay within the depth of its queue, and have one age wherever paths join: reorder the code, or copy a value to make it the newest again."],
  range:              ["A number does not fit its field, or is no multiple of the field's unit.",
    "Use a longer form, such as the one that starts with `hl.`, or put the number in a register."],
  "undefined-symbol": ["A symbol or the entry point has no definition.",
    "Add the file that defines it, and make it global there with `.globl`."],
  "duplicate-symbol": ["A global symbol has two strong definitions.",
    "Rename one, leave it local, or declare it `.weak`."],
  entry:              ["The entry point is not in a code section.",
    "Define `_start`, or the symbol that `-e` names, in `.text`."],
  relocation:         ["The linker cannot put an address into its field.",
    "The target may be out of reach, misaligned, or in a section that was dropped. For a far one, write a longer form."],
  dialect:            ["The files of one program have different dialects.",
    "`manual` links with `linxv5`, if it makes no system call of its own. Assemble the sources that go with an `llvm` object with `--dialect llvm`."],
  script:             ["A linker script cannot be read, or its layout cannot be carried out.",
    "The message names the place. Sections must not overlap, and must fit their memory regions. Constructors must lie between `__init_array_start` and `__init_array_end`."],
  "no-input":         ["There is nothing to link.",
    "Give at least one source file or object."],
  memory:             ["The program reached memory that it does not have, or stored to code or read-only data.",
    "Check the address in the message. A tile is reached with `.local`, memory past the program's data must come from `malloc`, `brk` or `mmap`, and `--memory SIZE` gives a stack that overflows more room. It cannot be allowed, as the hardware faults too."],
  assert:             ["The program ran `assert` on zero.",
    "In a FALL block with a fixup, the program goes on at the fixup instead."],
  breakpoint:         ["The program ran `ebreak`, or committed a block with `B.CATR trap`, and has no handler.",
    "The message has the number of an `ebreak`."],
  privilege:          ["The program lacks the right to a system register or a change of level, or calls a level that has no handler.",
    "A program runs in ACR2, which is user mode, unless it defines `__end_init_stack` or is run with `--bare-metal`."],
  context:            ["The state of an interrupted block cannot be saved, restored or resumed.",
    "Check the sizes that ESAVE and ERCOV are given, and what EBPC and ETPC hold at `acre`."],
  "endless-wait":     ["The program ran `bwi` or `bwe`, and nothing could ever wake it.",
    "There is one core, so only a timer can: set TIMER_TIMECMP, and bit 1 of ECONFIG."],
  "host-call":        ["The simulator cannot serve a call of the runtime library.",
    "Check the format that `printf` was given."],
  "max-blocks":       ["The run reached the limit that `--max-blocks` sets.",
    "Raise the limit, or look for a loop that never ends at the place in the message."],
  interrupted:        ["The run was stopped from outside, as by Ctrl-C.",
    "The message says where the program was. `--max-blocks` stops it at the same place each time."],
  mismatch:           ["Memory does not hold what `--expect` gives.",
    "An element may be off by `atol + rtol * abs(expected)`, and `--atol` and `--rtol` are 0 unless given."],
  file:               ["A file cannot be read or written.",
    "Check its path and its permissions. An output never replaces an input."],
  input:              ["A file is damaged, or of the wrong sort for the command.",
    "`as` takes source and `objdump` an ELF file. An executable can be checked or run, but not linked again."],
  option:             ["A flag, or an option of the library, is unknown, has a wrong type or value, or could have no effect.",
    "`linx COMMAND --help` lists the flags."],
  limit:              ["The input is past a limit of the tools.",
    "The message states the limit."],
  unsupported:        ["The input needs something that the tools do not have.",
    "The message names it. The program itself may be legal."],
};

export function toolCodes(): CodeExplanation[] {
  return Object.entries(table).map(([name, [summary, help]]) => ({
    kind: "code",
    name,
    summary,
    help,
  }));
}
