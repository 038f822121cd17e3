# Counts each value of the bytes, with atomics.

        .include "driver.s"
        driver  fp32, int32_t, 256

kernel: MPAR    clear, <LB0:256, VS8>, [a2]
        MPAR    count, <LB0:COLUMNS, LB1:ROWS, VS8>, [a3, a2]
        ret

        .section .text.body
clear:  v.swi   zero.uw, [ri0.ud, lc0<<2, 0]
        BSTOP

count:  v.lbu   [ri0.ud, lc0, lc1.uh<<LOG_COLUMNS], ->vt.b
        v.add   ri1.ud, vt#1.ub<<2, ->vt.d
        v.addi  zero.uw, 1, ->vu.w
        v.sw.add [vt#1.ud], vu#1.uw
        BSTOP
