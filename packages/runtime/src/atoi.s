# int atoi(const char *text) reads white space, a sign and digits. Overflow wraps.
        .weak   atoi
atoi:
        BSTART.STD FALL
        subi    a0, 1, ->a0

        # White space is the space, and the five characters from \t to \r.
.Lspace:
        BSTART.STD COND, .Lspace
        addi    a0, 1, ->a0
        lbui    [a0, 0], ->x0
        subi    x0, '\t', ->t
        cmp.ltui t#1, 5, ->t
        cmp.eqi x0, ' ', ->u
        setc.or t#1, u#1

        BSTART.STD FALL
        cmp.eqi x0, '-', ->t
        cmp.eqi x0, '+', ->u
        add     a0, t#1, ->a0                   # step over either sign
        add     a0, u#1, ->a0
        addi    zero, 1, ->u
        sub     u#1, t#1<<1, ->x1               # 1 or -1
        addi    zero, 0, ->x2                   # the magnitude

.Ldigit:
        BSTART.STD COND, .Ldone
        lbui    [a0, 0], ->t
        subi    t#1, '0', ->x0
        setc.geui x0, 10

        BSTART.STD DIRECT, .Ldigit
        addi    zero, 10, ->t
        madd    x2, t#1, x0, ->x2
        addi    a0, 1, ->a0

.Ldone: BSTART.STD RET
        mulw    x2, x1, ->a0
        setc.tgt ra
        BSTOP
