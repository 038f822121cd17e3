# Reverses and then walks a linked list, whose nodes lie shuffled in the second-level
# cache. lists.c is the same program.

        .equ    COUNT, 1 << 13

        .equ    NEXT, 0                         # the fields of a node
        .equ    VALUE, 8
        .equ    NODE_SIZE, 16

reverse:
        BSTART.STD COND, 2f
        mv      a0, ->a1
        li      0, ->a0
        setc.eq a1, zero

1:      BSTART.STD COND, 1b
        ldi     [a1, NEXT], ->t
        sdi     a0, [a1, NEXT]
        mv      a1, ->a0
        mv      t#1, ->a1
        setc.ne a1, zero
2:      ret

# For (list, the hash so far).
fold:   BSTART.STD COND, 2f
        setc.eq a0, zero

1:      BSTART.STD COND, 1b
        ldi     [a0, VALUE], ->t
        add     a1, a1<<5, ->t
        add     t#1, t#2, ->a1
        ldi     [a0, NEXT], ->a0
        setc.ne a0, zero

2:      BSTART.STD RET
        mv      a1, ->a0
        setc.tgt ra

        .globl  main
main:   FENTRY  [ra ~ s2], sp!, 32

        BSTART.STD
        li      ROUNDS, ->s0
        li      0, ->s1                         # the checksum
        li      0, ->s2                         # the list
        la      nodes, ->a0
        li      0, ->a1
        li      0, ->a2                         # the place, which takes every value once
        li      1021, ->a3
        li      COUNT - 1, ->a4

.Lnode: BSTART.STD COND, .Lnode
        add     a0, a2<<4, ->u
        sdi     s2, [u#1, NEXT]
        sdi     a1, [u#1, VALUE]
        mv      u#1, ->s2
        mul     a2, a3, ->t
        addi    t#1, 1, ->t
        and     t#1, a4, ->a2
        addi    a1, 1, ->a1
        setc.ge a4, a1

.Lround:
        BSTART.STD CALL, reverse, ra=1f
        mv      s2, ->a0

1:      BSTART.STD CALL, fold, ra=1f
        mv      a0, ->s2
        mv      s1, ->a1

1:      BSTART.STD COND, .Lround
        mv      a0, ->s1
        subi    s0, 1, ->s0
        setc.ne s0, zero

        BSTART.STD CALL, printf, ra=1f
        la      format, ->a0
        mv      s1, ->a1

1:      BSTART.STD
        li      0, ->a0

        FRET.STK [ra ~ s2], sp!, 32

        .section .rodata
format: .asciz  "%016lx\n"

        .bss
        .balign 64
nodes:  .zero   COUNT * NODE_SIZE
