# y = a * x + y in single precision, rounded once.

        .text
        .globl  kernel
kernel: BSTART.MPAR VS8
        B.DIM   zero, COUNT, ->lb0
        B.IOR   [a0, a1, a2], []
        B.TEXT  body

        BSTART.STD RET
        setc.tgt ra
        BSTOP

        .section .text.body
body:   v.lwi   [ri0.ud, lc0<<2, 0], ->vt.w
        v.lwi   [ri1.ud, lc0<<2, 0], ->vt.w
        v.fmadd vt#2.fs, ri2.fs, vt#1.fs, ->vt.w
        v.swi   vt#1.uw, [ri1.ud, lc0<<2, 0]
        BSTOP
