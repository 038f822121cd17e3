# int memcmp(const void *left, const void *right, size_t count)
        .weak   memcmp
memcmp:
        BSTART.STD FALL
        addi    zero, 0, ->x0                   # bytes compared
        addi    zero, 0, ->x1                   # the last difference

.Lnext: BSTART.STD COND, .Ldone
        setc.eq x0, a2

        BSTART.STD COND, .Lnext
        lbu     [a0, x0], ->t
        lbu     [a1, x0], ->u
        sub     t#1, u#1, ->x1
        addi    x0, 1, ->x0
        setc.eq x1, zero

.Ldone: BSTART.STD RET
        addi    x1, 0, ->a0
        setc.tgt ra
        BSTOP
