# The softmax of each row of x, in three passes.

        .include "driver.s"
        driver  fp32, fp32

kernel: BSTART.STD
        li      ROWS, ->a3
        li      4 * COLUMNS, ->a6

1:      BSTART.STD
        li      0xff800000, ->a4                # minus infinity
        li      0, ->a5
        MPAR    maximum, <LB0:COLUMNS, VS8>, [a0], ->[a4]
        MPAR    exponentials, <LB0:COLUMNS, VS8>, [a0, a2, a4], ->[a5]
        MPAR    divide, <LB0:COLUMNS, VS8>, [a2, a5]

        BSTART.STD COND, 1b
        add     a0, a6, ->a0
        add     a2, a6, ->a2
        subi    a3, 1, ->a3
        setc.ne a3, zero
        ret

        .section .text.body
maximum:
        v.lwi   [ri0.ud, lc0<<2, 0], ->vt.w
        v.rdfmax vt#1.fs, ->ro0.w
        BSTOP

exponentials:
        v.lwi   [ri0.ud, lc0<<2, 0], ->vt.w
        v.fsub  vt#1.fs, ri2.fs, ->vt.w
        v.fexp  vt#1.fs, ->vt.w
        v.swi   vt#1.reuse.uw, [ri1.ud, lc0<<2, 0]
        v.rdfadd vt#1.fs, ->ro0.w
        BSTOP

divide: v.lwi   [ri0.ud, lc0<<2, 0], ->vt.w
        v.fdiv  vt#1.fs, ri1.fs, ->vt.w
        v.swi   vt#1.uw, [ri0.ud, lc0<<2, 0]
        BSTOP
