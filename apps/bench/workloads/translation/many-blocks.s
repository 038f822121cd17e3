# 2 * STEPS small blocks. Every other one is skipped about half the time.

        .globl  mix
mix:
        .set    step, 0
        .rept   STEPS
        BSTART.STD COND, 1f
        srli    a0, 7, ->t
        xor     a0, t#1, ->t
        addi    t#1, step % 2048, ->a0
        setc.andi a0, 8

        BSTART.STD
        add     a0, a0<<5, ->a0
1:
        .set    step, step + 1
        .endr
        ret
