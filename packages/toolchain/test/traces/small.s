# Makes each sort of write once. With 2 lanes, its trace is small.jsonl.
        .globl  _start, __end_init_stack
        .equ    __end_init_stack, 0x40002000

_start: BSTART.SYS
        lui     0x40001, ->a0
        addi    zero, 7, ->t
        swi     t#1, [a0, 8]
        ssrset  t#1, TP

        BSTART.MSEQ
        B.DIM   zero, 3, ->lb0
        B.IOR   [a0], [a1]
        B.TEXT  sum

        BSTART.VPAR
        B.DIM   zero, 2, ->lb0
        B.IOT   [], last, ->t<256B>
        B.TEXT  fill

        TMULS   <LB0:2, LB1:1, S32>, T#1, [a1], ->U<256B>

        BSTART.STD
        lui     0x10000, ->u
        swi     a1, [u#1, 4]
        BSTOP

sum:    v.addi  lc0.uh, 1, ->vt.w
        v.swi   vt#1.reuse.sw, [ri0.ud, lc0<<2, 0]
        v.rdadd vt#1.sw, ->ro0.d
        BSTOP

fill:   v.swi.local lc0.uh, [to, lc0<<2, 0]
        BSTOP
