# Both functions give the difference of the first unequal bytes, taken as unsigned.

# int strcmp(const char *left, const char *right)
        .weak   strcmp
strcmp:
        BSTART.STD FALL
        addi    zero, 0, ->x0                   # bytes compared

.Lnext: BSTART.STD COND, .Lnext
        lbu     [a0, x0], ->t
        lbu     [a1, x0], ->u
        sub     t#1, u#1, ->x1
        addi    x0, 1, ->x0
        cmp.ne  t#1, zero, ->t                  # not at the end,
        cmp.eq  x1, zero, ->u                   # and equal so far
        setc.and t#1, u#1

.Ldone: BSTART.STD RET
        addi    x1, 0, ->a0
        setc.tgt ra

# int strncmp(const char *left, const char *right, size_t limit)
        .weak   strncmp
strncmp:
        BSTART.STD FALL
        addi    zero, 0, ->x0
        addi    zero, 0, ->x1

.Lnext_limited:
        BSTART.STD COND, .Ldone
        setc.eq x0, a2

        BSTART.STD COND, .Lnext_limited
        lbu     [a0, x0], ->t
        lbu     [a1, x0], ->u
        sub     t#1, u#1, ->x1
        addi    x0, 1, ->x0
        cmp.ne  t#1, zero, ->t
        cmp.eq  x1, zero, ->u
        setc.and t#1, u#1

        BSTART.STD DIRECT, .Ldone
        BSTOP
