# void *memchr(const void *bytes, int wanted, size_t count)
        .weak   memchr
memchr:
        BSTART.STD FALL
        andi    a1, 0xff, ->a1
        add     a0, a2, ->a2                    # the end

.Lnext: BSTART.STD COND, .Lmissing
        setc.eq a0, a2

        BSTART.STD COND, .Lnext
        lbui    [a0, 0], ->t
        addi    a0, 1, ->a0
        setc.ne t#1, a1

        BSTART.STD RET
        subi    a0, 1, ->a0
        setc.tgt ra

.Lmissing:
        BSTART.STD RET
        addi    zero, 0, ->a0
        setc.tgt ra
        BSTOP
