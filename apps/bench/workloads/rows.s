# fused.s in rows of 1024 elements, because a dimension has only 16 bits.

        .text
        .globl  kernel
kernel: BSTART.MPAR VS8
        B.DIM   zero, 1024, ->lb0
        B.DIM   zero, COUNT / 1024, ->lb1
        B.IOR   [a0, a1, a2], []
        B.TEXT  body

        BSTART.STD RET
        setc.tgt ra
        BSTOP

        .section .text.body
body:   v.lw    [ri0.ud, lc0<<2, lc1.uh<<12], ->vt.w
        v.lw    [ri1.ud, lc0<<2, lc1.uh<<12], ->vt.w
        v.fmadd vt#2.fs, ri2.fs, vt#1.fs, ->vt.w
        v.sw    vt#1.uw, [ri1.ud, lc0<<2, lc1.uh<<12]
        BSTOP
