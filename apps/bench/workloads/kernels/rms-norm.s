# RMS normalisation of each row of x, with the weights y. FP16 in memory, and FP32 within.

        .include "driver.s"
        driver  fp16, fp16

kernel: BSTART.STD
        li      ROWS, ->a3

1:      BSTART.STD
        li      0, ->a4
        MPAR    squares, <LB0:COLUMNS, VS8>, [a0], ->[a4]

        BSTART.FP
        lwu.pcr [share], ->t
        fmul.fs a4, t#1, ->t
        lwu.pcr [epsilon], ->t
        fadd.fs t#2, t#1, ->t
        fsqrt.fs t#1, ->t
        frecip.fs t#1, ->a4
        MPAR    scale, <LB0:COLUMNS, VS8>, [a0, a1, a2, a4]

        BSTART.STD COND, 1b
        addi    a0, 2 * COLUMNS, ->a0
        addi    a2, 2 * COLUMNS, ->a2
        subi    a3, 1, ->a3
        setc.ne a3, zero
        ret

        .section .text.body
squares:
        v.lhui  [ri0.ud, lc0<<1, 0], ->vt.h
        v.fcvt.fp162fp32 vt#1.fh, ->vt.w
        v.fmul  vt#1.reuse.fs, vt#1.fs, ->vt.w
        v.rdfadd vt#1.fs, ->ro0.w
        BSTOP

scale:  v.lhui  [ri0.ud, lc0<<1, 0], ->vt.h
        v.fcvt.fp162fp32 vt#1.fh, ->vt.w
        v.fmul  vt#1.fs, ri3.fs, ->vt.w
        v.lhui  [ri1.ud, lc0<<1, 0], ->vu.h
        v.fcvt.fp162fp32 vu#1.fh, ->vu.w
        v.fmul  vt#1.fs, vu#1.fs, ->vt.w
        v.fcvt.fp322fp16 vt#1.fs, ->vt.h
        v.shi   vt#1.uh, [ri2.ud, lc0<<1, 0]
        BSTOP

        .section .rodata
        .balign 4
share:  .float  0.0009765625                    # 1 / COLUMNS
epsilon:
        .float  1e-5
