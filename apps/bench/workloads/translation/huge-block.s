# One block of 6 * STEPS instructions, with a load and a store in each step.

        .globl  mix
mix:    BSTART.STD
        la      table, ->a1

        .set    step, 0
        .rept   STEPS
        ldi     [a1, 8 * (step * 7 % 256)], ->t
        add     t#1, a0<<3, ->t
        srli    a0, 7, ->t
        xor     t#2, t#1, ->t
        addi    t#1, step % 2048, ->a0
        sdi     a0, [a1, 8 * (step % 256)]
        .set    step, step + 1
        .endr
        ret

        .bss
        .balign 8
table:  .zero   8 * 256
