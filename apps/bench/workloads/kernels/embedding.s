# An embedding in FP16. Each byte is a token, which picks a row of 256 elements
# from the table y. The embedding of its position, in x, is added.

        .include "driver.s"
        driver  fp16, fp16

        .equ    WIDTH, 256

kernel: MPAR    embed, <LB0:WIDTH, LB1:COUNT / WIDTH, VS8>, [a0, a1, a2, a3]
        ret

        .section .text.body
embed:  l.lbu   [ri3.ud, lc1.uh], ->t.d
        v.lhu   [ri1.ud, lc0<<1, t#1.ud<<9], ->vt.h
        v.lhu   [ri0.ud, lc0<<1, lc1.uh<<9], ->vt.h
        v.fadd  vt#2.fh, vt#1.fh, ->vt.h
        v.sh    vt#1.uh, [ri2.ud, lc0<<1, lc1.uh<<9]
        BSTOP
