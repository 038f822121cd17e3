# The conversions that a soft-float compiler calls. `df` is double, `sf` is float, `di`
# is a 64-bit integer and `si` a 32-bit one. The calling convention sign-extends a
# 32-bit result, even an unsigned one.

        .macro  function name, conversion, is_word=0
        .weak   \name
\name:
        BSTART.FP RET
        .if     \is_word
        \conversion a0, ->t
        addiw   t#1, 0, ->a0
        .else
        \conversion a0, ->a0
        .endif
        setc.tgt ra
        .endm

        function __extendsfdf2, fcvt.fs2fd
        function __truncdfsf2,  fcvt.fd2fs

        function __fixdfsi,     fcvtz.fd2sw, is_word=1
        function __fixdfdi,     fcvtz.fd2sd
        function __fixunsdfsi,  fcvtz.fd2uw, is_word=1
        function __fixunsdfdi,  fcvtz.fd2ud
        function __fixsfsi,     fcvtz.fs2sw, is_word=1
        function __fixsfdi,     fcvtz.fs2sd
        function __fixunssfsi,  fcvtz.fs2uw, is_word=1
        function __fixunssfdi,  fcvtz.fs2ud

        function __floatsidf,   scvtf.sw2fd
        function __floatdidf,   scvtf.sd2fd
        function __floatunsidf, ucvtf.uw2fd
        function __floatundidf, ucvtf.ud2fd
        function __floatsisf,   scvtf.sw2fs
        function __floatdisf,   scvtf.sd2fs
        function __floatunsisf, ucvtf.uw2fs
        function __floatundisf, ucvtf.ud2fs
        BSTOP
