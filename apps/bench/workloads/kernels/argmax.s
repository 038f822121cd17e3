# The first place of the greatest element in each row of x.

        .include "driver.s"
        driver  fp32, int32_t, ROWS

kernel: BSTART.STD
        li      ROWS, ->a3
        li      4 * COLUMNS, ->a6

1:      BSTART.STD
        li      0xff800000, ->a4                # minus infinity
        li      COLUMNS, ->a5
        MPAR    maximum, <LB0:COLUMNS, VS8>, [a0], ->[a4]
        MPAR    find, <LB0:COLUMNS, VS8>, [a0, a4], ->[a5]

        BSTART.STD COND, 1b
        swi     a5, [a2, 0]
        add     a0, a6, ->a0
        addi    a2, 4, ->a2
        subi    a3, 1, ->a3
        setc.ne a3, zero
        ret

        .section .text.body
maximum:
        v.lwi   [ri0.ud, lc0<<2, 0], ->vt.w
        v.rdfmax vt#1.fs, ->ro0.w
        BSTOP

find:   v.lwi   [ri0.ud, lc0<<2, 0], ->vt.w
        v.feq   vt#1.fs, ri1.fs, ->p
        v.rdmin lc0.uh, ->ro0.d
        BSTOP
