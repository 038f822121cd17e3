# GELU of x + y, with the bias added in FP16. The usual approximation by tanh is
# written as v / (1 + exp(v * (linear + cubic * v * v))).

        .include "driver.s"
        driver  fp16, fp16

kernel: BSTART.STD
        li      0x3f800000, ->a3                # 1.0
        lwu.pcr [linear], ->a4
        lwu.pcr [cubic], ->a5
        MPAR    gelu, <LB0:COLUMNS, LB1:ROWS, VS8>, [a0, a1, a2, a3, a4, a5]
        ret

        .section .text.body
gelu:   v.lhu   [ri0.ud, lc0<<1, lc1.uh<<(LOG_COLUMNS + 1)], ->vt.h
        v.lhui  [ri1.ud, lc0<<1, 0], ->vt.h
        v.fadd  vt#2.fh, vt#1.fh, ->vt.h
        v.fcvt.fp162fp32 vt#1.fh, ->vu.w
        v.fmul  vu#1.reuse.fs, vu#1.reuse.fs, ->vt.w
        v.fmadd vt#1.fs, ri5.fs, ri4.fs, ->vt.w
        v.fmul  vt#1.fs, vu#1.reuse.fs, ->vt.w
        v.fexp  vt#1.fs, ->vt.w
        v.fadd  vt#1.fs, ri3.fs, ->vt.w
        v.fdiv  vu#1.fs, vt#1.fs, ->vt.w
        v.fcvt.fp322fp16 vt#1.fs, ->vt.h
        v.sh    vt#1.uh, [ri2.ud, lc0<<1, lc1.uh<<(LOG_COLUMNS + 1)]
        BSTOP

        .section .rodata
        .balign 4
linear: .float  -1.5957691
cubic:  .float  -0.07135482
