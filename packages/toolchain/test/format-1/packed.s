# Copies a row of 8 of a 4-bit type, and returns the copy. Eight elements are 4 bytes.
        .globl  packed
packed: BSTART.STD
        la      from, ->a1
        la      copy, ->a2
        TLOAD   <LB0:8, E2M1x2>, [a1], ->T<256B>
        TSTORE  <LB0:8, E2M1x2>, T#1, [a2]
        BSTART.STD RET
        ldi     [a2, 0], ->a0
        setc.tgt ra
        BSTOP

        .data
        .balign 8
from:   .quad   0x7766554433221100
copy:   .quad   0
