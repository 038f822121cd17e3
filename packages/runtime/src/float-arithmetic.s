# The arithmetic that a soft-float compiler calls. `df` is double and `sf` is float.

        .weak   __adddf3
__adddf3:
        BSTART.FP RET
        fadd.fd a0, a1, ->a0
        setc.tgt ra

        .weak   __subdf3
__subdf3:
        BSTART.FP RET
        fsub.fd a0, a1, ->a0
        setc.tgt ra

        .weak   __muldf3
__muldf3:
        BSTART.FP RET
        fmul.fd a0, a1, ->a0
        setc.tgt ra

        .weak   __divdf3
__divdf3:
        BSTART.FP RET
        fdiv.fd a0, a1, ->a0
        setc.tgt ra

        .weak   __negdf2
__negdf2:
        BSTART.STD RET
        bis     zero, 63, 1, ->t                # the sign bit
        xor     a0, t#1, ->a0
        setc.tgt ra

        .weak   __addsf3
__addsf3:
        BSTART.FP RET
        fadd.fs a0, a1, ->a0
        setc.tgt ra

        .weak   __subsf3
__subsf3:
        BSTART.FP RET
        fsub.fs a0, a1, ->a0
        setc.tgt ra

        .weak   __mulsf3
__mulsf3:
        BSTART.FP RET
        fmul.fs a0, a1, ->a0
        setc.tgt ra

        .weak   __divsf3
__divsf3:
        BSTART.FP RET
        fdiv.fs a0, a1, ->a0
        setc.tgt ra

        .weak   __negsf2
__negsf2:
        BSTART.STD RET
        bis     zero, 31, 1, ->t                # the sign bit
        xor     t#1, a0.uw, ->a0
        setc.tgt ra
        BSTOP
