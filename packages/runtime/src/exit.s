# The ways to end a program. None returns, so none keeps the caller's registers.

        .equ    SYS_exit_group, 94
        .equ    SIGABRT, 6

# void exit(int status) first calls the entries of .fini_array, last to first, nulls aside.
        .weak   exit
exit:
        BSTART.STD FALL
        addi    a0, 0, ->s0
        addtpc  %tpcrel_hi(__fini_array_start), ->t
        addi    t#1, %tpcrel_lo(__fini_array_start), ->s1
        addtpc  %tpcrel_hi(__fini_array_end), ->t
        addi    t#1, %tpcrel_lo(__fini_array_end), ->s2

.Lnext: BSTART.STD COND, .Lstop
        addi    s0, 0, ->a0
        setc.geu s1, s2

        BSTART.STD COND, .Lnext
        subi    s2, 8, ->s2
        ldi     [s2, 0], ->a1
        setc.eq a1, zero

        BSTART.STD ICALL
        setret  .Lnext
        setc.tgt a1

# void abort(void) gives the status that a shell reports for SIGABRT.
        .weak   abort
abort:
        BSTART.STD FALL
        addi    zero, 128 + SIGABRT, ->a0

# void _Exit(int status)
# void _exit(int status)
        .weak   _Exit, _exit
_Exit:
_exit:
.Lstop: BSTART.SYS
        addi    zero, SYS_exit_group, ->syscall
        acrc    1
        BSTOP
