# Quantises each row of x to int8, with a scale that takes its greatest magnitude to 127.

        .include "driver.s"
        driver  fp32, int8_t

kernel: BSTART.STD
        li      ROWS, ->a3
        li      0x42fe0000, ->a5                # 127.0
        li      4 * COLUMNS, ->a6

1:      BSTART.STD
        li      0, ->a4
        MPAR    range, <LB0:COLUMNS, VS8>, [a0], ->[a4]

        BSTART.FP
        fdiv.fs a5, a4, ->a4
        MPAR    round, <LB0:COLUMNS, VS8>, [a0, a2, a4]

        BSTART.STD COND, 1b
        add     a0, a6, ->a0
        addi    a2, COLUMNS, ->a2
        subi    a3, 1, ->a3
        setc.ne a3, zero
        ret

        .section .text.body
range:  v.lwi   [ri0.ud, lc0<<2, 0], ->vt.w
        v.fabs  vt#1.fs, ->vt.w
        v.rdfmax vt#1.fs, ->ro0.w
        BSTOP

round:  v.lwi   [ri0.ud, lc0<<2, 0], ->vt.w
        v.fmul  vt#1.fs, ri2.fs, ->vt.w
        v.fcvti.fp322s8 vt#1.fs, ->vt.b
        v.sbi   vt#1.sb, [ri1.ud, lc0, 0]
        BSTOP
