/** The valid inputs that fuzzing starts from. */
import { writeArchive } from "@linx/elf";
import { fixturesIn } from "@linx/test-support/fixtures";
import { assemble, link } from "../../src/index.ts";
import { tokensOf } from "./damage.ts";

function languageOf(texts) {
  return {
    texts,
    words: [...new Set(texts.flatMap(tokensOf))],
    lines: [...new Set(texts.flatMap((text) => text.split("\n")))],
  };
}

const macros = String.raw`
.include "count.inc"
.macro table name:req, step=2, rest:vararg
\name\()_\@: .byte \step, \rest
.ifb \rest
.exitm
.endif
.irp value, \rest
.half \value * \step
.endr
.endm
.data
table squares, 3, 1, 4
table step=1, name=cubes, rest=8
.purgem table
count 3
.rept 2
.irpc digit, 123
.if \digit == 1 && depth > 0
.ascii "one\n\x41\101"
.elseif \digit % 2
.print "odd"
.else
.incbin "count.inc", 1, 4
.endif
.endr
.endr
.ifdef depth; .ifc a, a; .ifnes "a", "b"; .byte 'x'; .endif; .endif; .endif
.ifndef depth
.error "no depth"
.endif
.end`;

const included = String.raw`
.set depth, 0
.macro count n
.set depth, depth + 1
.ifgt \n
count (\n-1)
.endif
.endm`;

/** Has one of everything that a linker treats in a way of its own. */
const program = `
.file "a.c"
.file 1 "src" "a.c"
.ident "a compiler"
.equ size, end - table
.equiv alias, table + 8
.globl _start
.type _start, @function
_start: .cfi_startproc
.loc 1 3 5 prologue_end
FENTRY [ra ~ s0], sp!, 16
.cfi_def_cfa_offset 16
BSTART.STD CALL, helper, ra=1f
addtpc shared@got, ->t
addi t#1, shared@got, ->a0
la text, ->a1
li 0x123456789, ->a2
lwu.pcr [alias], ->a3
.loc 1 9 1
1: BSTART.VPAR VS8
B.DIM zero, 8, ->lb0
B.TEXT body
FRET.STK [ra ~ s0], sp!, 16
.cfi_endproc
.size _start, . - _start
.p2align 4
.word 7
.section .text.body
body: v.addi lc0.uh, 1, ->vt.h
BSTOP
.section .text.once,"axG",@progbits,once,comdat
.weak once
.hidden once
once: ret
.pushsection .rodata.str1.1,"aMS",@progbits,1
text: .asciz "hello", "lo"
.popsection
.section .rodata.cst8,"aM",@progbits,8
.double 1.5, -0x1.8p3
.section .init_array.5,"aw",@init_array
.quad once
.data
table: .quad text + 1, _start, (1 << 4 | 3) / 2
.float 1e-3
.float16 0.5
.bfloat16 inf
.uleb128 300
.sleb128 -300
.fill 2, 4, 0xff
.balign 8, 1, 7
.org 128
.reloc ., R_LINX_64, table
.space 8
end: .word size, end - .
.previous
.comm shared, 16, 8
.lcomm private, 4
.bss
.zero 32`;

const helper = ".globl helper\n.weak main\nhelper: main: ret";

export const directives = languageOf([macros, program]);
export const instructions = languageOf(
  fixturesIn(".").map(({ contents }) => contents),
);

/** Finds the one included file, and `a.s`, which may so include itself. */
export function includesOf(main, contents = included) {
  const files = new Map([
    ["a.s", main],
    ["count.inc", contents],
  ]);
  return (name) =>
    files.has(name) ? { name, contents: files.get(name) } : undefined;
}

export const scripts = languageOf([
  `ENTRY(_start)
MEMORY {
  ROM (rx) : ORIGIN = 0x10000, LENGTH = 64K
  RAM (w!x) : org = ORIGIN(ROM) + LENGTH(ROM), len = 1M
}
SECTIONS {
  .text : { KEEP(*(.text.body)) *(.text .text.*) } > ROM
  .rodata : { *(SORT(.rodata*)) } > ROM
  .data : ALIGN(16) { *(.dat[a-z]) . = ALIGN(8); } > RAM
  .bss (NOLOAD) : { first = .; *(.bss* COMMON) last = .; } > RAM
  /DISCARD/ : { *(.comment) }
}
PROVIDE(top = ORIGIN(RAM) + LENGTH(RAM));`,
  `SECTIONS {
  . = SEGMENT_START("text-segment", 0x10000) + SIZEOF_HEADERS;
  .text : {
    a.o(.text)
    *(.text.*)
    . += 16;
  }
  . = ALIGN(., 4096); /* a page */
  .init_array : { KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*))) }
  .got : { *(.got) }
  .data 0x20000 + gap : { *.?(.data) mark = 4; }
  gap = SIZEOF(.text) > 64 ? 1 << 12 : ~0 & 0x100;
  after = (ADDR(.data) + 7) / 8 * 8 % 0x100000 - !gap;
}`,
  "ENTRY(helper)\nsize = 4K;\nsize *= 2;\nPROVIDE(shared = _start + size);",
]);

function objectOf(name, contents, options) {
  return {
    name,
    contents: assemble({ file: { name, contents }, ...options }).object,
  };
}

export const helperObject = objectOf("a-helper-with-a-long-name.o", helper);
export const programObject = objectOf("a.o", program);

export const objects = [
  programObject,
  ...fixturesIn("examples")
    .filter(({ name }) => /^(saxpy|softmax|gemm-int8)\./.test(name))
    .map(({ name, contents }) => objectOf(name, contents, { debugInfo: true })),
];

export const executable = link({
  files: [programObject, helperObject],
}).executable;

export const archive = writeArchive(
  [helperObject, objectOf("b.o", ".globl once\nonce: ret")].map(
    ({ name, contents }) => ({ name, bytes: contents }),
  ),
).bytes;
