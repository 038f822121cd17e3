# y = ((x + y) * 3) ^ x, on 32-bit integers.

        .text
        .globl  kernel
kernel: BSTART.STD FALL
        addi    zero, 3, ->a2

        BSTART.MPAR VS8
        B.DIM   zero, COUNT, ->lb0
        B.IOR   [a0, a1, a2], []
        B.TEXT  body

        BSTART.STD RET
        setc.tgt ra
        BSTOP

        .section .text.body
body:   v.lwi   [ri0.ud, lc0<<2, 0], ->vu.w
        v.lwi   [ri1.ud, lc0<<2, 0], ->vt.w
        v.add   vu#1.reuse.uw, vt#1.uw, ->vt.w
        v.mul   vt#1.uw, ri2.uw, ->vt.w
        v.xor   vt#1.uw, vu#1.uw, ->vt.w
        v.swi   vt#1.uw, [ri1.ud, lc0<<2, 0]
        BSTOP
