# Layer normalisation of each row of x, in BF16. The first row of y is the gain, and the second the bias.

        .include "driver.s"
        driver  bf16, bf16

kernel: BSTART.STD
        li      ROWS, ->a3

1:      BSTART.STD
        li      0, ->a4
        li      0, ->a5
        MPAR    moments, <LB0:COLUMNS, VS8>, [a0], ->[a4, a5]

        BSTART.FP
        lwu.pcr [share], ->u
        fmul.fs a4, u#1, ->a4                   # the mean
        fmul.fs a5, u#1, ->t
        fmul.fs a4, a4, ->t
        fsub.fs t#2, t#1, ->t                   # the variance
        lwu.pcr [epsilon], ->t
        fadd.fs t#2, t#1, ->t
        fsqrt.fs t#1, ->t
        frecip.fs t#1, ->a5
        MPAR    scale, <LB0:COLUMNS, VS8>, [a0, a1, a2, a4, a5]

        BSTART.STD COND, 1b
        addi    a0, 2 * COLUMNS, ->a0
        addi    a2, 2 * COLUMNS, ->a2
        subi    a3, 1, ->a3
        setc.ne a3, zero
        ret

        .section .text.body
moments:
        v.lhui  [ri0.ud, lc0<<1, 0], ->vt.h
        v.fcvt.bf162fp32 vt#1.bf, ->vt.w
        v.rdfadd vt#1.reuse.fs, ->ro0.w
        v.fmul  vt#1.reuse.fs, vt#1.fs, ->vt.w
        v.rdfadd vt#1.fs, ->ro1.w
        BSTOP

scale:  v.lhui  [ri0.ud, lc0<<1, 0], ->vt.h
        v.fcvt.bf162fp32 vt#1.bf, ->vt.w
        v.fsub  vt#1.fs, ri3.fs, ->vt.w
        v.fmul  vt#1.fs, ri4.fs, ->vt.w
        v.lhui  [ri1.ud, lc0<<1, 0], ->vu.h
        v.fcvt.bf162fp32 vu#1.bf, ->vu.w
        v.lhui  [ri1.ud, lc0<<1, 2 * COLUMNS], ->vu.h
        v.fcvt.bf162fp32 vu#1.bf, ->vu.w
        v.fmadd vt#1.fs, vu#3.fs, vu#1.fs, ->vt.w
        v.fcvt.fp322bf16 vt#1.fs, ->vt.h
        v.shi   vt#1.uh, [ri2.ud, lc0<<1, 0]
        BSTOP

        .section .rodata
        .balign 4
share:  .float  0.0009765625                    # 1 / COLUMNS
epsilon:
        .float  1e-5
