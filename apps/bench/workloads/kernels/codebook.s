# Dequantisation by a gather: each byte picks a value from the codebook y, and each row has a scale in x.

        .include "driver.s"
        driver  fp32, fp32

kernel: MPAR    decode, <LB0:COLUMNS, LB1:ROWS, VS8>, [a0, a1, a2, a3]
        ret

        .section .text.body
decode: l.lwu   [ri0.ud, lc1.uh<<2], ->t.w
        v.lbu   [ri3.ud, lc0, lc1.uh<<LOG_COLUMNS], ->vt.b
        v.lw    [ri1.ud, vt#1.ub<<2], ->vt.w
        v.fmul  vt#1.fs, t#1.fs, ->vt.w
        v.sw    vt#1.uw, [ri2.ud, lc0<<2, lc1.uh<<(LOG_COLUMNS + 2)]
        BSTOP
