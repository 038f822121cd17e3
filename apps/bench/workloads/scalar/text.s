# Reads a string of random words a byte at a time: once for its CRC-32, and once for
# a hash of each word. text.c is the same program.

        .equ    LENGTH, 1 << 14

# For (string, the CRC so far).
crc32:  BSTART.STD COND, .Ldone
        la      table, ->a2
        lbui    [a0, 0], ->a3
        setc.eq a3, zero

1:      BSTART.STD COND, 1b
        xor     a1, a3, ->t
        andi    t#1, 255, ->t
        lw      [a2, t#1<<2], ->t
        srliw   a1, 8, ->t
        xor     t#2, t#1, ->a1
        addi    a0, 1, ->a0
        lbui    [a0, 0], ->a3
        setc.ne a3, zero

.Ldone: BSTART.STD RET
        mv      a1, ->a0
        setc.tgt ra

# For (string, the total so far).
hash_words:
        BSTART.STD COND, .Ldone
        li      0, ->a2                         # the hash
        li      16777619, ->a4
        lbui    [a0, 0], ->a3
        setc.eq a3, zero

.Lbyte: BSTART.STD COND, .Lspace
        addi    a0, 1, ->a0
        setc.eqi a3, ' '

        BSTART.STD COND, .Lbyte
        xor     a2, a3, ->t
        mulw    t#1, a4, ->a2
        lbui    [a0, 0], ->a3
        setc.ne a3, zero

        BSTART.STD DIRECT, .Ldone

.Lspace:
        BSTART.STD COND, .Lbyte
        addw    a1, a2, ->a1
        srliw   a1, 24, ->a2
        lbui    [a0, 0], ->a3
        setc.ne a3, zero

        BSTART.STD DIRECT, .Ldone

        .globl  main
main:   FENTRY  [ra ~ s2], sp!, 32

        BSTART.STD
        la      table, ->a0
        li      0, ->a1
        li      0xedb88320, ->a2

.Lentry:
        BSTART.STD COND, .Lentry
        mv      a1, ->t
        .rept   8
        srliw   t#1, 1, ->u
        bxs     t#1, 0, 1, ->t
        and     t#1, a2, ->t
        xor     u#1, t#1, ->t
        .endr
        sw      t#1, [a0, a1<<2]
        addi    a1, 1, ->a1
        setc.lti a1, 256

        BSTART.STD
        la      text, ->s2
        li      0, ->a0
        li      1, ->a1                         # the seed
        li      1664525, ->a2
        li      LENGTH, ->a3
        li      ' ', ->a4
        li      ROUNDS, ->s0
        li      0, ->s1                         # the checksum

.Lletter:
        BSTART.STD COND, .Lletter
        mulw    a1, a2, ->t
        addiw   t#1, 1, ->a1
        srliw   a1, 27, ->t
        cmp.lti t#1, 26, ->t
        addi    t#2, 'a', ->t
        csel    t#2, t#1, a4, ->t
        sb      t#1, [s2, a0]
        addi    a0, 1, ->a0
        setc.ne a0, a3

.Lround:
        BSTART.STD CALL, crc32, ra=1f
        mv      s2, ->a0
        mv      s1, ->a1

1:      BSTART.STD CALL, hash_words, ra=1f
        mv      a0, ->a1
        mv      s2, ->a0

1:      BSTART.STD COND, .Lround
        mv      a0, ->s1
        subi    s0, 1, ->s0
        setc.ne s0, zero

        BSTART.STD CALL, printf, ra=1f
        la      format, ->a0
        mv      s1, ->a1

1:      BSTART.STD
        li      0, ->a0

        FRET.STK [ra ~ s2], sp!, 32

        .section .rodata
format: .asciz  "%08x\n"

        .bss
        .balign 64
table:  .zero   4 * 256
text:   .zero   LENGTH + 1
