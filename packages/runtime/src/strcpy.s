# Copying strings. x0 is where the next byte goes, so a0 stays as the result.

# char *strcat(char *to, const char *from)
        .weak   strcat
strcat:
        BSTART.STD FALL
        subi    a0, 1, ->x0

.Lskip: BSTART.STD COND, .Lskip
        addi    x0, 1, ->x0
        lbui    [x0, 0], ->t
        setc.ne t#1, zero

        BSTART.STD DIRECT, .Lcopy

# char *strcpy(char *to, const char *from)
        .weak   strcpy
strcpy:
        BSTART.STD FALL
        addi    a0, 0, ->x0

.Lcopy: BSTART.STD COND, .Lcopy
        lbui    [a1, 0], ->t
        sbi     t#1, [x0, 0]
        addi    a1, 1, ->a1
        addi    x0, 1, ->x0
        setc.ne t#1, zero

.Ldone: BSTART.STD RET
        setc.tgt ra

# char *strncpy(char *to, const char *from, size_t count)
        .weak   strncpy
strncpy:
        BSTART.STD FALL
        addi    a0, 0, ->x0
        add     a0, a2, ->a2                    # the end

.Lcopy_limited:
        BSTART.STD COND, .Ldone
        setc.eq x0, a2

        # The source stops at its zero byte, which then pads the rest.
        BSTART.STD DIRECT, .Lcopy_limited
        lbui    [a1, 0], ->t
        sbi     t#1, [x0, 0]
        cmp.ne  t#1, zero, ->t
        add     a1, t#1, ->a1
        addi    x0, 1, ->x0
        BSTOP
