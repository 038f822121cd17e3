# Two small functions call themselves, each other and a leaf, and each round walks
# that tree of calls once. calls.c is the same program.

        .equ    DEPTH, 20

        .text
mix:    BSTART.STD RET
        add     a1, a0<<5, ->t
        srli    t#1, 7, ->t
        xor     t#2, t#1, ->a0
        setc.tgt ra

left:   BSTART.STD COND, .Lsplit
        setc.geui a0, 2

        BSTART.STD RET
        add     a0, a1, ->a0
        setc.tgt ra

.Lsplit:
        FENTRY  [ra ~ s1], sp!, 32

        BSTART.STD CALL, left, ra=1f
        addi    a0, 0, ->s0                     # depth
        subi    a0, 1, ->a0
        addi    a1, 1, ->a1

1:      BSTART.STD CALL, right, ra=1f
        addi    a0, 0, ->s1                     # a
        addi    a0, 0, ->a1
        subi    s0, 2, ->a0

1:      BSTART.STD CALL, mix, ra=1f
        addi    a0, 0, ->a1
        addi    s1, 0, ->a0

1:      BSTART.STD FALL
        xor     a0, s0, ->a0

        FRET.STK [ra ~ s1], sp!, 32

right:  BSTART.STD COND, .Ldescend
        setc.ne a0, zero

        BSTART.STD RET
        addi    a1, 0, ->a0
        setc.tgt ra

.Ldescend:
        FENTRY  [ra ~ s1], sp!, 32

        BSTART.STD CALL, mix, ra=1f
        addi    a0, 0, ->s0                     # depth
        addi    a1, 0, ->a0
        addi    s0, 0, ->a1

1:      BSTART.STD CALL, left, ra=1f
        addi    a0, 0, ->s1                     # a
        addi    a0, 0, ->a1
        addi    s0, 0, ->a0

1:      BSTART.STD CALL, right, ra=1f
        addi    a0, 0, ->a1
        srli    s0, 2, ->a0

1:      BSTART.STD FALL
        xor     a0, s1, ->a0

        FRET.STK [ra ~ s1], sp!, 32

        .globl  main
main:   FENTRY  [ra ~ s0], sp!, 16

        BSTART.STD FALL
        lw.pcr  [rounds], ->s0
        addi    zero, 1, ->a1                   # the checksum

.Lround:
        BSTART.STD CALL, left, ra=1f
        addi    zero, DEPTH, ->a0

1:      BSTART.STD COND, .Lround
        addi    a0, 0, ->a1
        subi    s0, 1, ->s0
        setc.ne s0, zero

        BSTART.STD CALL, printf, ra=1f
        addtpc  %tpcrel_hi(format), ->t
        addi    t#1, %tpcrel_lo(format), ->a0

1:      BSTART.STD FALL
        addi    zero, 0, ->a0

        FRET.STK [ra ~ s0], sp!, 16

        .section .rodata
rounds: .word   ROUNDS
format: .asciz  "%08x\n"
