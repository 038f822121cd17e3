# void *calloc(size_t count, size_t size)
        .weak   calloc
calloc:
        FENTRY  [ra ~ s0], sp!, 16

        # A product that overflows becomes all ones, which malloc refuses.
        BSTART.STD CALL, malloc, ra=1f
        hl.mulu a0, a1, ->s0, t                 # the low and high halves
        cmp.ne  t#1, zero, ->t
        sub     zero, t#1, ->t
        or      s0, t#1, ->a0

1:      BSTART.STD COND, .Lreturn
        setc.eq a0, zero

        BSTART.STD CALL, memset, ra=.Lreturn
        addi    zero, 0, ->a1
        addi    s0, 0, ->a2

.Lreturn:
        FRET.STK [ra ~ s0], sp!, 16
