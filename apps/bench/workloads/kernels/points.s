# Moves points in three dimensions by the vector at the start of y. A row is one
# point, so a group has only three lanes.

        .include "driver.s"

        .equ    POINTS, COUNT / 3
        .equ    COORDINATES, 3 * POINTS

        driver  fp32, fp32, COORDINATES

kernel: MPAR    move, <LB0:3, LB1:POINTS, VS8>, [a0, a1, a2]
        ret

        .section .text.body
move:   l.add   lc1.uh, lc1.uh<<1, ->%first.d
        v.lw    [ri0.ud, lc0<<2, %first.ud<<2], ->%coordinate.w
        v.lwi   [ri1.ud, lc0<<2, 0], ->%offset.w
        v.fadd  %coordinate.fs, %offset.fs, ->%coordinate.w
        v.sw    %coordinate.uw, [ri2.ud, lc0<<2, %first.ud<<2]
        BSTOP
