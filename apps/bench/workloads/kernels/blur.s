# The mean of each pixel's four neighbours, with the edges clamped. The sizes come in
# registers, and a row is no whole number of groups.

        .include "driver.s"

        .equ    WIDTH, 250
        .equ    HEIGHT, COUNT / WIDTH
        .equ    PIXELS, WIDTH * HEIGHT

        driver  fp32, fp32, PIXELS

kernel: BSTART.STD
        li      WIDTH, ->a4
        li      HEIGHT, ->a5
        li      %f32(0.25), ->a6
        MPAR    blur, <LB0:a4, LB1:a5, VS16>, [a0, a2, a4, a5, a6]
        ret

        .section .text.body
width   .req    ri2
height  .req    ri3
blur:   l.mul   lc1.uh, width.uw, ->%row.d
        v.subi  lc0.uh, 1, ->%column.w
        v.max   %column.sw, zero.sw, ->%column.w
        v.add   %column.sw, %row.sw, ->%index.w
        v.lw    [ri0.ud, %index.sw<<2], ->%sum.w

        l.subi  width.uw, 1, ->%edge.d
        v.addi  lc0.uh, 1, ->%column.w
        v.min   %column.sw, %edge.sw, ->%column.w
        v.add   %column.sw, %row.sw, ->%index.w
        v.lw    [ri0.ud, %index.sw<<2], ->%pixel.w
        v.fadd  %sum.fs, %pixel.fs, ->%sum.w

        l.sub   %row.sd, width.uw, ->%above.d
        l.max   %above.sd, zero.sd, ->%above.d
        v.lw    [ri0.ud, lc0<<2, %above.sd<<2], ->%pixel.w
        v.fadd  %sum.fs, %pixel.fs, ->%sum.w

        l.subi  height.uw, 1, ->%edge.d
        l.addi  lc1.uh, 1, ->%below.d
        l.min   %below.sd, %edge.sd, ->%below.d
        l.mul   %below.sd, width.uw, ->%below.d
        v.lw    [ri0.ud, lc0<<2, %below.sd<<2], ->%pixel.w
        v.fadd  %sum.fs, %pixel.fs, ->%sum.w

        v.fmul  %sum.fs, ri4.fs, ->%mean.w
        v.sw    %mean.uw, [ri1.ud, lc0<<2, %row.sd<<2]
        BSTOP
