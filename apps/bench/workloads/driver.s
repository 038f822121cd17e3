# Fills x with COUNT floats between 1 and 2 and y with ones, calls kernel(x, y, a)
# ROUNDS times, and prints a checksum of y. driver.c is the same program.

        .text
        .globl  main
main:   FENTRY  [ra ~ s3], sp!, 48

        BSTART.STD FALL
        addtpc  %tpcrel_hi(x), ->t
        addi    t#1, %tpcrel_lo(x), ->s0
        addtpc  %tpcrel_hi(y), ->t
        addi    t#1, %tpcrel_lo(y), ->s1
        lw.pcr  [rounds], ->s2
        lw.pcr  [count], ->s3
        addi    zero, 0, ->a0                   # i
        addi    zero, 1, ->a1                   # the seed
        lui     0x3f800, ->a2                   # 1.0
        lw.pcr  [multiplier], ->a3

.Lfill: BSTART.STD COND, .Lfill
        mulw    a1, a3, ->a1
        srliw   a1, 9, ->t
        or      t#1, a2, ->t
        sw      t#1, [s0, a0<<2]
        sw      a2, [s1, a0<<2]
        addi    a0, 1, ->a0
        setc.lt a0, s3

.Lround:
        BSTART.STD CALL, kernel, ra=1f
        addi    s0, 0, ->a0
        addi    s1, 0, ->a1
        lwu.pcr [a], ->a2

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
count:  .word   COUNT
multiplier:
        .word   1664525
a:      .float  0.3
format: .asciz  "%08x\n"

        .bss
        .balign 64
x:      .zero   4 * COUNT
y:      .zero   4 * COUNT
