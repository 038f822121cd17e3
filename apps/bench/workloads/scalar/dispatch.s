# The interpreter of a stack machine. It jumps through a table for each instruction, and
# calls built-in functions through pointers. Each round runs one program, a loop with a
# branch that depends on the data. dispatch.c is the same program.

        .equ    PUSH, 0
        .equ    GET, 1
        .equ    PUT, 2
        .equ    ADD, 3
        .equ    SUB, 4
        .equ    XOR, 5
        .equ    AND, 6
        .equ    SHIFT, 7
        .equ    APPLY, 8
        .equ    JUMP, 9
        .equ    UNLESS, 10
        .equ    HALT, 11

        .equ    VALUE, 0
        .equ    SUM, 1
        .equ    LEFT, 2

        .text
scramble:
        BSTART.STD RET
        hl.addi zero, 1664525, ->t
        mul     a0, t#1, ->t
        addi    t#1, 1, ->a0
        setc.tgt ra

fold:   BSTART.STD RET
        srli    a0, 29, ->t
        xor     a0, t#1, ->a0
        setc.tgt ra

triple: BSTART.STD RET
        add     a0, a0<<1, ->a0
        setc.tgt ra

interpret:
        FENTRY  [ra ~ s5], sp!, 64

        BSTART.STD FALL
        addi    a0, 0, ->s0                     # the code
        addi    a1, 0, ->s1                     # the variables
        addi    a2, 0, ->s2                     # the top of the stack
        addi    a0, 0, ->s3                     # the next instruction
        addtpc  %tpcrel_hi(cases), ->t
        addi    t#1, %tpcrel_lo(cases), ->s4
        addtpc  %tpcrel_hi(builtins), ->t
        addi    t#1, %tpcrel_lo(builtins), ->s5

.Lnext: BSTART.STD COND, .Lhalt
        lbui    [s3, 0], ->a0                   # the operation
        lbui    [s3, 1], ->a1                   # the operand
        addi    s3, 2, ->s3
        setc.geui a0, HALT

        BSTART.STD IND
        ld      [s4, a0<<3], ->t
        setc.tgt t#1

.Lpush: BSTART.STD DIRECT, .Lnext
        sdi     a1, [s2, 8]
        addi    s2, 8, ->s2

.Lget:  BSTART.STD DIRECT, .Lnext
        ld      [s1, a1<<3], ->t
        sdi     t#1, [s2, 8]
        addi    s2, 8, ->s2

.Lput:  BSTART.STD DIRECT, .Lnext
        ldi     [s2, 0], ->t
        sd      t#1, [s1, a1<<3]
        subi    s2, 8, ->s2

.Ladd:  BSTART.STD DIRECT, .Lnext
        ldi     [s2, -8], ->t
        ldi     [s2, 0], ->t
        add     t#2, t#1, ->t
        sdi     t#1, [s2, -8]
        subi    s2, 8, ->s2

.Lsub:  BSTART.STD DIRECT, .Lnext
        ldi     [s2, -8], ->t
        ldi     [s2, 0], ->t
        sub     t#2, t#1, ->t
        sdi     t#1, [s2, -8]
        subi    s2, 8, ->s2

.Lxor:  BSTART.STD DIRECT, .Lnext
        ldi     [s2, -8], ->t
        ldi     [s2, 0], ->t
        xor     t#2, t#1, ->t
        sdi     t#1, [s2, -8]
        subi    s2, 8, ->s2

.Land:  BSTART.STD DIRECT, .Lnext
        ldi     [s2, -8], ->t
        ldi     [s2, 0], ->t
        and     t#2, t#1, ->t
        sdi     t#1, [s2, -8]
        subi    s2, 8, ->s2

.Lshift:
        BSTART.STD DIRECT, .Lnext
        ldi     [s2, 0], ->t
        srl     t#1, a1, ->t
        sdi     t#1, [s2, 0]

.Lapply:
        BSTART.STD ICALL
        setret  1f
        ld      [s5, a1<<3], ->t
        setc.tgt t#1
        ldi     [s2, 0], ->a0

1:      BSTART.STD DIRECT, .Lnext
        sdi     a0, [s2, 0]

.Lunless:
        BSTART.STD COND, .Lnext
        ldi     [s2, 0], ->t
        subi    s2, 8, ->s2
        setc.ne t#1, zero

.Ljump: BSTART.STD DIRECT, .Lnext
        add     s0, a1, ->s3

.Lhalt: FRET.STK [ra ~ s5], sp!, 64

        .globl  main
main:   FENTRY  [ra ~ s1], sp!, 32

        BSTART.STD FALL
        lw.pcr  [rounds], ->s0
        addtpc  %tpcrel_hi(variables), ->t
        addi    t#1, %tpcrel_lo(variables), ->s1

.Lround:
        BSTART.STD CALL, interpret, ra=1f
        addtpc  %tpcrel_hi(bytecode), ->t
        addi    t#1, %tpcrel_lo(bytecode), ->a0
        addi    s1, 0, ->a1
        addtpc  %tpcrel_hi(stack), ->t
        addi    t#1, %tpcrel_lo(stack), ->a2

1:      BSTART.STD COND, .Lround
        subi    s0, 1, ->s0
        setc.ne s0, zero

        BSTART.STD CALL, printf, ra=1f
        addtpc  %tpcrel_hi(format), ->t
        addi    t#1, %tpcrel_lo(format), ->a0
        ldi     [s1, 8 * SUM], ->a1

1:      BSTART.STD FALL
        addi    zero, 0, ->a0

        FRET.STK [ra ~ s1], sp!, 32

        .section .rodata
        .balign 8
cases:  .quad   .Lpush, .Lget, .Lput, .Ladd, .Lsub, .Lxor, .Land
        .quad   .Lshift, .Lapply, .Ljump, .Lunless
rounds: .word   ROUNDS
format: .asciz  "%08x\n"

# Each instruction is an operation and an operand. A jump counts bytes from the start.
bytecode:
        .byte   PUSH, 250,  PUT, LEFT
again:  .byte   GET, VALUE, APPLY, 0,   PUT, VALUE
        .byte   GET, VALUE, SHIFT, 33,  PUSH, 7,    AND, 0,   UNLESS, rare - bytecode
        .byte   GET, SUM,   APPLY, 2,   GET, VALUE, ADD, 0,   PUT, SUM,   JUMP, count - bytecode
rare:   .byte   GET, SUM,   APPLY, 1,   GET, LEFT,  XOR, 0,   PUT, SUM
count:  .byte   GET, LEFT,  PUSH, 1,    SUB, 0,     PUT, LEFT
        .byte   GET, LEFT,  UNLESS, done - bytecode,  JUMP, again - bytecode
done:   .byte   HALT, 0

        .data
        .balign 8
builtins:
        .quad   scramble, fold, triple

        .bss
        .balign 8
variables:
        .zero   8 * 3
stack:  .zero   8 * 8
