# The comparisons that a soft-float compiler calls. The caller compares the result with
# zero as the name says, so a NaN gives what makes that test false, or true for `ne`.
# Every FP comparison gives 0 on a NaN, even `fne`.
#
#               a < b   a = b   a > b   NaN
#       eq, ne    1       0       1       1
#       lt, le   -1       0       1       1
#       gt, ge   -1       0       1      -1
#       unord     0       0       0       1

        .weak   __eqdf2, __nedf2, __ltdf2, __ledf2, __gtdf2, __gedf2, __unorddf2
        .weak   __eqsf2, __nesf2, __ltsf2, __lesf2, __gtsf2, __gesf2, __unordsf2

        .macro  comparisons mode, type
__eq\mode\()2:
__ne\mode\()2:
        BSTART.FP RET
        feq.\type a0, a1, ->t
        xori    t#1, 1, ->a0
        setc.tgt ra

__lt\mode\()2:
__le\mode\()2:
        BSTART.FP RET
        flt.\type a0, a1, ->t
        fge.\type a1, a0, ->u
        add     t#1, u#1, ->t
        addi    zero, 1, ->u
        sub     u#1, t#1, ->a0                  # 1 - (a < b) - (a <= b)
        setc.tgt ra

__gt\mode\()2:
__ge\mode\()2:
        BSTART.FP RET
        flt.\type a1, a0, ->t
        fge.\type a0, a1, ->u
        add     t#1, u#1, ->t
        subi    t#1, 1, ->a0                    # (a > b) + (a >= b) - 1
        setc.tgt ra

__unord\mode\()2:
        BSTART.FP RET
        feq.\type a0, a0, ->t                   # only a NaN differs from itself
        feq.\type a1, a1, ->u
        and     t#1, u#1, ->t
        xori    t#1, 1, ->a0
        setc.tgt ra
        .endm

        comparisons df, fd
        comparisons sf, fs
        BSTOP
