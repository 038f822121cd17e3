# A 3 x 3 convolution of the image x with the weights y, and then a ReLU. The result has no border.

        .include "driver.s"
        driver  fp32, fp32

kernel: MPAR    convolve, <LB0:COLUMNS - 2, LB1:ROWS - 2, VS8>, [a0, a1, a2]
        ret

        .section .text.body
convolve:
        v.mov   zero.uw, ->vu.w
        .irp    row, 0, 1, 2
        l.addi  lc1.uh, \row, ->t.d
        l.add   ri0.ud, t#1.ud<<(LOG_COLUMNS + 2), ->u.d
        .irp    column, 0, 1, 2
        l.lwui  [ri1.ud, 4 * (3 * \row + \column)], ->t.w
        v.lwi   [u#1.ud, lc0<<2, 4 * \column], ->vt.w
        v.fmadd vt#1.fs, t#1.fs, vu#1.fs, ->vu.w
        .endr
        .endr
        v.fmax  vu#1.fs, zero.fs, ->vt.w
        v.sw    vt#1.uw, [ri2.ud, lc0<<2, lc1.uh<<(LOG_COLUMNS + 2)]
        BSTOP
