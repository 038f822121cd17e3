# SwiGLU in BF16: out = x / (1 + exp(-x)) * y.

        .include "driver.s"
        driver  bf16, bf16

kernel: BSTART.STD
        li      0x3f800000, ->a3                # 1.0
        MPAR    gate, <LB0:COLUMNS, LB1:ROWS, VS8>, [a0, a1, a2, a3]
        ret

        .section .text.body
gate:   v.lhu   [ri0.ud, lc0<<1, lc1.uh<<(LOG_COLUMNS + 1)], ->vt.h
        v.fcvt.bf162fp32 vt#1.bf, ->vu.w
        v.fsub  zero.fs, vu#1.reuse.fs, ->vt.w
        v.fexp  vt#1.fs, ->vt.w
        v.fadd  vt#1.fs, ri3.fs, ->vt.w
        v.fdiv  vu#1.fs, vt#1.fs, ->vu.w
        v.lhu   [ri1.ud, lc0<<1, lc1.uh<<(LOG_COLUMNS + 1)], ->vt.h
        v.fcvt.bf162fp32 vt#1.bf, ->vt.w
        v.fmul  vu#1.fs, vt#1.fs, ->vt.w
        v.fcvt.fp322bf16 vt#1.fs, ->vt.h
        v.sh    vt#1.uh, [ri2.ud, lc0<<1, lc1.uh<<(LOG_COLUMNS + 1)]
        BSTOP
