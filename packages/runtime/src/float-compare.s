# The comparisons that a soft-float compiler calls. The caller compares the result with
# zero as the name says, so a NaN gives what makes that test false, or true for `ne`.
# Every FP comparison gives 0 on a NaN, even `fne`.
#
#               a < b   a = b   a > b   NaN
#       eq, ne    1       0       1       1
#       lt, le   -1       0       1       1
#       gt, ge   -1       0       1      -1
#       unord     0       0       0       1

        .weak   __eqdf2, __nedf2
__eqdf2:
__nedf2:
        BSTART.FP RET
        feq.fd  a0, a1, ->t
        xori    t#1, 1, ->a0
        setc.tgt ra

        .weak   __ltdf2, __ledf2
__ltdf2:
__ledf2:
        BSTART.FP RET
        flt.fd  a0, a1, ->t
        fge.fd  a1, a0, ->u
        add     t#1, u#1, ->t
        addi    zero, 1, ->u
        sub     u#1, t#1, ->a0                  # 1 - (a < b) - (a <= b)
        setc.tgt ra

        .weak   __gtdf2, __gedf2
__gtdf2:
__gedf2:
        BSTART.FP RET
        flt.fd  a1, a0, ->t
        fge.fd  a0, a1, ->u
        add     t#1, u#1, ->t
        subi    t#1, 1, ->a0                    # (a > b) + (a >= b) - 1
        setc.tgt ra

        .weak   __unorddf2
__unorddf2:
        BSTART.FP RET
        feq.fd  a0, a0, ->t                     # only a NaN differs from itself
        feq.fd  a1, a1, ->u
        and     t#1, u#1, ->t
        xori    t#1, 1, ->a0
        setc.tgt ra

        .weak   __eqsf2, __nesf2
__eqsf2:
__nesf2:
        BSTART.FP RET
        feq.fs  a0, a1, ->t
        xori    t#1, 1, ->a0
        setc.tgt ra

        .weak   __ltsf2, __lesf2
__ltsf2:
__lesf2:
        BSTART.FP RET
        flt.fs  a0, a1, ->t
        fge.fs  a1, a0, ->u
        add     t#1, u#1, ->t
        addi    zero, 1, ->u
        sub     u#1, t#1, ->a0                  # 1 - (a < b) - (a <= b)
        setc.tgt ra

        .weak   __gtsf2, __gesf2
__gtsf2:
__gesf2:
        BSTART.FP RET
        flt.fs  a1, a0, ->t
        fge.fs  a0, a1, ->u
        add     t#1, u#1, ->t
        subi    t#1, 1, ->a0                    # (a > b) + (a >= b) - 1
        setc.tgt ra

        .weak   __unordsf2
__unordsf2:
        BSTART.FP RET
        feq.fs  a0, a0, ->t                     # only a NaN differs from itself
        feq.fs  a1, a1, ->u
        and     t#1, u#1, ->t
        xori    t#1, 1, ->a0
        setc.tgt ra
        BSTOP
