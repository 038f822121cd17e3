# Three tight loops over arrays that fit the first-level cache. arrays.c is the same program.

        .equ    COUNT, 4096

# y += a * x, for (x, y, n, a).
scale_and_add:
        BSTART.STD COND, 2f
        add     a0, a2<<2, ->a4
        setc.lti a2, 1

1:      BSTART.STD COND, 1b
        lwi     [a0, 0], ->t
        lwi     [a1, 0], ->t
        maddw   t#2, a3, t#1, ->t
        swi     t#1, [a1, 0]
        addi    a0, 4, ->a0
        addi    a1, 4, ->a1
        setc.ne a0, a4
2:      ret

# Running totals, for (from, to, n).
accumulate:
        BSTART.STD COND, 2f
        li      0, ->a3
        li      1, ->a4
        setc.lti a2, 1

1:      BSTART.STD COND, 1b
        lw      [a0, a3<<2], ->t
        srliw   t#1, 3, ->t
        addw    a4, t#1, ->a4
        sw      a4, [a1, a3<<2]
        addi    a3, 1, ->a3
        setc.ne a3, a2
2:      ret

# The sum, for (x, n).
sum:    BSTART.STD COND, 2f
        mv      a0, ->a2
        add     a0, a1<<2, ->a3
        li      0, ->a0
        setc.lti a1, 1

1:      BSTART.STD COND, 1b
        lwi     [a2, 0], ->t
        addw    a0, t#1, ->a0
        addi    a2, 4, ->a2
        setc.ne a2, a3
2:      ret

        .globl  main
main:   FENTRY  [ra ~ s3], sp!, 48

        BSTART.STD
        li      ROUNDS, ->s0
        li      0, ->s1                         # the checksum
        la      x, ->s2
        la      y, ->s3

.Lround:
        BSTART.STD CALL, accumulate, ra=1f
        mv      s3, ->a0
        mv      s2, ->a1
        li      COUNT, ->a2

1:      BSTART.STD CALL, scale_and_add, ra=1f
        mv      s2, ->a0
        mv      s3, ->a1
        li      COUNT, ->a2
        mv      s0, ->a3

1:      BSTART.STD CALL, sum, ra=1f
        mv      s3, ->a0
        li      COUNT, ->a1

1:      BSTART.STD COND, .Lround
        slliw   s1, 5, ->t
        subw    t#1, s1, ->t
        addw    t#1, a0, ->s1
        subi    s0, 1, ->s0
        setc.ne s0, zero

        BSTART.STD CALL, printf, ra=1f
        la      format, ->a0
        mv      s1, ->a1

1:      BSTART.STD
        li      0, ->a0

        FRET.STK [ra ~ s3], sp!, 48

        .section .rodata
format: .asciz  "%08x\n"

        .bss
        .balign 64
x:      .zero   4 * COUNT
y:      .zero   4 * COUNT
