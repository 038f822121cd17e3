# Fills two COUNT x COUNT matrices with FP16 numbers of either sign between 1/8 and 2,
# calls kernel(a, b, c) ROUNDS times, and prints a checksum of the bits of c.
# gemm-driver.c is the same program.

        .equ    ELEMENTS, COUNT * COUNT

        .text
        .globl  main
main:   FENTRY  [ra ~ s3], sp!, 48

        BSTART.STD FALL
        addtpc  %tpcrel_hi(factors), ->t
        addi    t#1, %tpcrel_lo(factors), ->s0
        addtpc  %tpcrel_hi(c), ->t
        addi    t#1, %tpcrel_lo(c), ->s1
        lw.pcr  [rounds], ->s2
        lw.pcr  [elements], ->s3
        addi    zero, 0, ->a0                   # i
        addi    zero, 1, ->a1                   # the seed
        lw.pcr  [multiplier], ->a2
        hl.addi zero, 0x8fff, ->a3              # the bits that vary
        hl.addi zero, 0x3000, ->a4              # 1/8
        slli    s3, 1, ->a5

.Lfill: BSTART.STD COND, .Lfill
        mulw    a1, a2, ->a1
        srliw   a1, 16, ->t
        and     t#1, a3, ->t
        or      t#1, a4, ->t
        sh      t#1, [s0, a0<<1]
        addi    a0, 1, ->a0
        setc.lt a0, a5

.Lround:
        BSTART.STD CALL, kernel, ra=1f
        addi    s0, 0, ->a0
        add     s0, s3<<1, ->a1
        addi    s1, 0, ->a2

1:      BSTART.STD COND, .Lround
        subi    s2, 1, ->s2
        setc.ne s2, zero

        BSTART.STD FALL
        addi    zero, 0, ->a0                   # i
        addi    zero, 0, ->a1                   # the checksum
        addi    zero, 31, ->a2

.Lsum:  BSTART.STD COND, .Lsum
        mulw    a1, a2, ->t
        lw      [s1, a0<<2], ->t
        addw    t#2, t#1, ->a1
        addi    a0, 1, ->a0
        setc.lt a0, s3

        BSTART.STD CALL, printf, ra=1f
        addtpc  %tpcrel_hi(format), ->t
        addi    t#1, %tpcrel_lo(format), ->a0

1:      BSTART.STD FALL
        addi    zero, 0, ->a0

        FRET.STK [ra ~ s3], sp!, 48

        .section .rodata
rounds: .word   ROUNDS
elements:
        .word   ELEMENTS
multiplier:
        .word   1664525
format: .asciz  "%08x\n"

        .bss
        .balign 64
factors:
        .zero   2 * 2 * ELEMENTS
c:      .zero   4 * ELEMENTS
