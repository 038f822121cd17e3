# The arithmetic that a soft-float compiler calls. `df` is double and `sf` is float.

        .macro  function name, operation
        .weak   \name
\name:
        BSTART.FP RET
        \operation a0, a1, ->a0
        setc.tgt ra
        .endm

        function __adddf3, fadd.fd
        function __subdf3, fsub.fd
        function __muldf3, fmul.fd
        function __divdf3, fdiv.fd

        .weak   __negdf2
__negdf2:
        BSTART.STD RET
        bis     zero, 63, 1, ->t                # the sign bit
        xor     a0, t#1, ->a0
        setc.tgt ra

        function __addsf3, fadd.fs
        function __subsf3, fsub.fs
        function __mulsf3, fmul.fs
        function __divsf3, fdiv.fs

        .weak   __negsf2
__negsf2:
        BSTART.STD RET
        bis     zero, 31, 1, ->t                # the sign bit
        xor     t#1, a0.uw, ->a0
        setc.tgt ra
        BSTOP
