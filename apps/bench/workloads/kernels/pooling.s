# The maximum of each 2 x 2 square of the image x. Neighbouring lanes load two elements apart.

        .include "driver.s"
        driver  fp32, fp32, COUNT / 4

kernel: MPAR    pool, <LB0:COLUMNS / 2, LB1:ROWS / 2, VS8>, [a0, a2]
        ret

        .section .text.body
pool:   l.add   ri0.ud, lc1.uh<<(LOG_COLUMNS + 3), ->t.d
        v.add   t#1.ud, lc0.uh<<3, ->vu.d
        v.lwi   [vu#1.reuse.ud, 0], ->vt.w
        v.lwi   [vu#1.reuse.ud, 4], ->vt.w
        v.fmax  vt#2.fs, vt#1.fs, ->vt.w
        v.lwi   [vu#1.reuse.ud, 4 * COLUMNS], ->vt.w
        v.lwi   [vu#1.ud, 4 * COLUMNS + 4], ->vt.w
        v.fmax  vt#2.fs, vt#1.fs, ->vt.w
        v.fmax  vt#4.fs, vt#1.fs, ->vt.w
        v.sw    vt#1.uw, [ri1.ud, lc0<<2, lc1.uh<<(LOG_COLUMNS + 1)]
        BSTOP
