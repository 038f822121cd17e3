# The functions of <math.h> that are one instruction each.

# double sqrt(double x)
        .weak   sqrt
sqrt:
        BSTART.FP RET
        fsqrt.fd a0, ->a0
        setc.tgt ra

# float sqrtf(float x)
        .weak   sqrtf
sqrtf:
        BSTART.FP RET
        fsqrt.fs a0, ->a0
        setc.tgt ra

# double fabs(double x)
        .weak   fabs
fabs:
        BSTART.FP RET
        fabs.fd a0, ->a0
        setc.tgt ra

# float fabsf(float x)
        .weak   fabsf
fabsf:
        BSTART.FP RET
        fabs.fs a0, ->a0
        setc.tgt ra
        BSTOP
