# The functions of <math.h> that are one instruction each.

        .macro  function name, operation
        .weak   \name
\name:
        BSTART.FP RET
        \operation a0, ->a0
        setc.tgt ra
        .endm

        function sqrt,  fsqrt.fd                # double sqrt(double x)
        function sqrtf, fsqrt.fs                # float sqrtf(float x)
        function fabs,  fabs.fd                 # double fabs(double x)
        function fabsf, fabs.fs                 # float fabsf(float x)
        BSTOP
