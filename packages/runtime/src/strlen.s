# size_t strlen(const char *text)
        .weak   strlen
strlen:
        BSTART.STD FALL
        subi    zero, 1, ->x0

.Lnext: BSTART.STD COND, .Lnext
        addi    x0, 1, ->x0
        lbu     [a0, x0], ->t
        setc.ne t#1, zero

.Ldone: BSTART.STD RET
        addi    x0, 0, ->a0
        setc.tgt ra

# size_t strnlen(const char *text, size_t limit)
        .weak   strnlen
strnlen:
        BSTART.STD FALL
        subi    zero, 1, ->x0

.Lnext_limited:
        BSTART.STD COND, .Ldone
        addi    x0, 1, ->x0
        setc.eq x0, a1

        BSTART.STD COND, .Lnext_limited
        lbu     [a0, x0], ->t
        setc.ne t#1, zero

        BSTART.STD DIRECT, .Ldone
        BSTOP
