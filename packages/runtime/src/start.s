# The entry point. sp points at argc, which argv, a null, envp and a null follow.

# This file follows the program's own. A `main` that runs off its end traps on
# these bits, which are no block, and does not start the program again.
        BSTOP
        .word   0xffffffff

        .weak   _start
_start:
        BSTART.STD FALL
        ldi     [sp, 0], ->s0                   # argc
        addi    sp, 8, ->s1                     # argv
        add     s1, s0<<3, ->t
        addi    t#1, 8, ->s2                    # envp

        BSTART.STD CALL, call_each, ra=1f
        addtpc  %tpcrel_hi(__preinit_array_start), ->t
        addi    t#1, %tpcrel_lo(__preinit_array_start), ->s3
        addtpc  %tpcrel_hi(__preinit_array_end), ->t
        addi    t#1, %tpcrel_lo(__preinit_array_end), ->s4

1:      BSTART.STD CALL, call_each, ra=1f
        addtpc  %tpcrel_hi(__init_array_start), ->t
        addi    t#1, %tpcrel_lo(__init_array_start), ->s3
        addtpc  %tpcrel_hi(__init_array_end), ->t
        addi    t#1, %tpcrel_lo(__init_array_end), ->s4

1:      BSTART.STD CALL, main, ra=1f
        addi    s0, 0, ->a0
        addi    s1, 0, ->a1
        addi    s2, 0, ->a2

1:      BSTART.STD DIRECT, exit

# Calls the functions listed from s3 up to s4, with the same arguments as main.
# A null is no function, but the padding before a list that is aligned to more than 8.
call_each:
        FENTRY  [ra ~ ra], sp!, 16

.Lnext: BSTART.STD COND, .Ldone
        setc.geu s3, s4

        BSTART.STD COND, .Lnext
        ldi     [s3, 0], ->a3
        addi    s3, 8, ->s3
        setc.eq a3, zero

        BSTART.STD ICALL
        setret  .Lnext
        setc.tgt a3
        addi    s0, 0, ->a0
        addi    s1, 0, ->a1
        addi    s2, 0, ->a2

.Ldone: FRET.STK [ra ~ ra], sp!, 16
