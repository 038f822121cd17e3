# Means the same in every format: each `addtpc` has its low part. It returns 7.
        .globl  paired
paired: BSTART.STD RET
        la      seven, ->a0
        lwi     [a0, 0], ->a0
        setc.tgt ra
        BSTOP

        .data
        .word   0
seven:  .word   7
