# Counts random keys in a hash table with chains, which grows to 40 MB. Each round
# counts a batch of them. scatter.c is the same program.

        .equ    KEY_BITS, 21
        .equ    BUCKET_BITS, 20
        .equ    BATCH, 1 << 16

        .equ    NEXT, 0                         # the fields of a node
        .equ    KEY, 8
        .equ    SEEN, 12
        .equ    NODE_SIZE, 16

        .text
# How often the key has been seen, this time included.
tally:  BSTART.STD COND, .Lnew
        srliw   a0, 7, ->t
        xor     a0, t#1, ->t
        lui     0x61c88, ->t
        addi    t#1, 0x647, ->t
        mulw    t#3, t#1, ->t
        srliw   t#1, 32 - BUCKET_BITS, ->u
        addtpc  %tpcrel_hi(buckets), ->t
        addi    t#1, %tpcrel_lo(buckets), ->t
        add     t#1, u#1<<3, ->a1               # the bucket
        ldi     [a1, 0], ->a2                   # its first node
        addi    a2, 0, ->a3
        setc.eq a2, zero

.Lnode: BSTART.STD COND, .Lfound
        lwi     [a3, KEY], ->t
        setc.eq t#1, a0

        BSTART.STD COND, .Lnode
        ldi     [a3, NEXT], ->a3
        setc.ne a3, zero

.Lnew:  BSTART.STD RET
        ld.pcr  [unused], ->a3
        addi    a3, NODE_SIZE, ->t
        sd.pcr  t#1, [unused]
        sdi     a2, [a3, NEXT]
        swi     a0, [a3, KEY]
        addi    zero, 1, ->a0
        swi     a0, [a3, SEEN]
        sdi     a3, [a1, 0]
        setc.tgt ra

.Lfound:
        BSTART.STD RET
        lwi     [a3, SEEN], ->t
        addiw   t#1, 1, ->a0
        swi     a0, [a3, SEEN]
        setc.tgt ra

        .globl  main
main:   FENTRY  [ra ~ s4], sp!, 48

        BSTART.STD FALL
        lw.pcr  [rounds], ->s0
        addi    zero, 1, ->s1                   # the seed
        addi    zero, 0, ->s2                   # the checksum
        hl.addi zero, 1664525, ->s3

.Lround:
        BSTART.STD FALL
        hl.addi zero, BATCH, ->s4

.Lkey:  BSTART.STD CALL, tally, ra=1f
        mulw    s1, s3, ->t
        addiw   t#1, 1, ->s1
        srliw   s1, 32 - KEY_BITS, ->a0

1:      BSTART.STD COND, .Lkey
        slliw   s2, 5, ->t
        subw    t#1, s2, ->t
        addw    t#1, a0, ->s2
        subi    s4, 1, ->s4
        setc.ne s4, zero

        BSTART.STD COND, .Lround
        subi    s0, 1, ->s0
        setc.ne s0, zero

        BSTART.STD CALL, printf, ra=1f
        addtpc  %tpcrel_hi(format), ->t
        addi    t#1, %tpcrel_lo(format), ->a0
        addi    s2, 0, ->a1

1:      BSTART.STD FALL
        addi    zero, 0, ->a0

        FRET.STK [ra ~ s4], sp!, 48

        .section .rodata
rounds: .word   ROUNDS
format: .asciz  "%08x\n"

        .data
        .balign 8
unused: .quad   nodes

        .bss
        .balign 64
buckets:
        .zero   8 << BUCKET_BITS
nodes:  .zero   NODE_SIZE << KEY_BITS
