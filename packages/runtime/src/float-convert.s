# The conversions that a soft-float compiler calls. `df` is double, `sf` is float, `di`
# is a 64-bit integer and `si` a 32-bit one. The calling convention sign-extends a
# 32-bit result, even an unsigned one.

        .weak   __extendsfdf2
__extendsfdf2:
        BSTART.FP RET
        fcvt.fs2fd a0, ->a0
        setc.tgt ra

        .weak   __truncdfsf2
__truncdfsf2:
        BSTART.FP RET
        fcvt.fd2fs a0, ->a0
        setc.tgt ra

        .weak   __fixdfsi
__fixdfsi:
        BSTART.FP RET
        fcvtz.fd2sw a0, ->t
        addiw   t#1, 0, ->a0
        setc.tgt ra

        .weak   __fixdfdi
__fixdfdi:
        BSTART.FP RET
        fcvtz.fd2sd a0, ->a0
        setc.tgt ra

        .weak   __fixunsdfsi
__fixunsdfsi:
        BSTART.FP RET
        fcvtz.fd2uw a0, ->t
        addiw   t#1, 0, ->a0
        setc.tgt ra

        .weak   __fixunsdfdi
__fixunsdfdi:
        BSTART.FP RET
        fcvtz.fd2ud a0, ->a0
        setc.tgt ra

        .weak   __fixsfsi
__fixsfsi:
        BSTART.FP RET
        fcvtz.fs2sw a0, ->t
        addiw   t#1, 0, ->a0
        setc.tgt ra

        .weak   __fixsfdi
__fixsfdi:
        BSTART.FP RET
        fcvtz.fs2sd a0, ->a0
        setc.tgt ra

        .weak   __fixunssfsi
__fixunssfsi:
        BSTART.FP RET
        fcvtz.fs2uw a0, ->t
        addiw   t#1, 0, ->a0
        setc.tgt ra

        .weak   __fixunssfdi
__fixunssfdi:
        BSTART.FP RET
        fcvtz.fs2ud a0, ->a0
        setc.tgt ra

        .weak   __floatsidf
__floatsidf:
        BSTART.FP RET
        scvtf.sw2fd a0, ->a0
        setc.tgt ra

        .weak   __floatdidf
__floatdidf:
        BSTART.FP RET
        scvtf.sd2fd a0, ->a0
        setc.tgt ra

        .weak   __floatunsidf
__floatunsidf:
        BSTART.FP RET
        ucvtf.uw2fd a0, ->a0
        setc.tgt ra

        .weak   __floatundidf
__floatundidf:
        BSTART.FP RET
        ucvtf.ud2fd a0, ->a0
        setc.tgt ra

        .weak   __floatsisf
__floatsisf:
        BSTART.FP RET
        scvtf.sw2fs a0, ->a0
        setc.tgt ra

        .weak   __floatdisf
__floatdisf:
        BSTART.FP RET
        scvtf.sd2fs a0, ->a0
        setc.tgt ra

        .weak   __floatunsisf
__floatunsisf:
        BSTART.FP RET
        ucvtf.uw2fs a0, ->a0
        setc.tgt ra

        .weak   __floatundisf
__floatundisf:
        BSTART.FP RET
        ucvtf.ud2fs a0, ->a0
        setc.tgt ra
        BSTOP
