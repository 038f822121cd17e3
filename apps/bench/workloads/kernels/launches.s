# Many tiny launches: out = a * x + y, in pieces of 16 elements with a factor each.

        .include "driver.s"
        driver  fp32, fp32

        .equ    PIECE, 16

kernel: BSTART.STD
        li      COUNT / PIECE, ->a3

1:      BSTART.STD
        lwui    [a1, 0], ->a4
        MPAR    axpy, <LB0:PIECE, VS8>, [a0, a1, a2, a4]

        BSTART.STD COND, 1b
        addi    a0, 4 * PIECE, ->a0
        addi    a1, 4 * PIECE, ->a1
        addi    a2, 4 * PIECE, ->a2
        subi    a3, 1, ->a3
        setc.ne a3, zero
        ret

        .section .text.body
axpy:   v.lwi   [ri0.ud, lc0<<2, 0], ->vt.w
        v.fmul  vt#1.fs, ri3.fs, ->vt.w
        v.lwi   [ri1.ud, lc0<<2, 0], ->vt.w
        v.fadd  vt#2.fs, vt#1.fs, ->vt.w
        v.swi   vt#1.uw, [ri2.ud, lc0<<2, 0]
        BSTOP
