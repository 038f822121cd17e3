# Searching strings. The final zero byte counts as part of the string.

# char *strchr(const char *text, int wanted)
        .weak   strchr
strchr:
        BSTART.STD FALL
        andi    a1, 0xff, ->a1
        subi    a0, 1, ->a0

.Lnext: BSTART.STD COND, .Ldone
        addi    a0, 1, ->a0
        lbui    [a0, 0], ->x1
        setc.eq x1, a1

        BSTART.STD COND, .Lnext
        setc.ne x1, zero

        BSTART.STD FALL
        addi    zero, 0, ->a0

.Ldone: BSTART.STD RET
        setc.tgt ra

# char *strrchr(const char *text, int wanted)
        .weak   strrchr
strrchr:
        BSTART.STD FALL
        andi    a1, 0xff, ->a1
        addi    a0, 0, ->x0
        addi    zero, 0, ->a0                   # the last match

.Lcompare:
        BSTART.STD COND, .Ladvance
        lbui    [x0, 0], ->x1
        setc.ne x1, a1

        BSTART.STD FALL
        addi    x0, 0, ->a0

.Ladvance:
        BSTART.STD COND, .Lcompare
        addi    x0, 1, ->x0
        setc.ne x1, zero

        BSTART.STD RET
        setc.tgt ra
        BSTOP
