# Clocks. Each function makes its own system call, because a C program may use the
# name `clock_gettime` for something else.

        .equ    SYS_clock_gettime, 113
        .equ    CLOCK_REALTIME, 0
        .equ    CLOCK_PROCESS_CPUTIME_ID, 2

        .equ    SECONDS, 0                      # the fields of a timespec or timeval
        .equ    FRACTION, 8

# int clock_gettime(clockid_t clock, struct timespec *now)
        .weak   clock_gettime
clock_gettime:
        BSTART.SYS
        addi    zero, SYS_clock_gettime, ->syscall
        acrc    1
        BSTOP

        BSTART.STD DIRECT, __syscall_ret

# clock_t clock(void) counts microseconds.
        .weak   clock
clock:
        FENTRY  [ra ~ ra], sp!, 16

        BSTART.STD CALL, read_clock, ra=1f
        addi    zero, CLOCK_PROCESS_CPUTIME_ID, ->a0

1:      BSTART.STD FALL
        hl.addi zero, 1000000, ->t
        madd    a0, t#1, a1, ->a0

        FRET.STK [ra ~ ra], sp!, 16

# time_t time(time_t *copy)
        .weak   time
time:
        FENTRY  [ra ~ s0], sp!, 16

        BSTART.STD CALL, read_clock, ra=1f
        addi    a0, 0, ->s0
        addi    zero, CLOCK_REALTIME, ->a0

1:      BSTART.STD COND, 2f
        setc.eq s0, zero

        BSTART.STD FALL
        sdi     a0, [s0, 0]

2:      FRET.STK [ra ~ s0], sp!, 16

# int gettimeofday(struct timeval *now, void *zone) ignores the zone.
        .weak   gettimeofday
gettimeofday:
        FENTRY  [ra ~ s0], sp!, 16

        BSTART.STD COND, 2f
        addi    a0, 0, ->s0
        setc.eq a0, zero

        BSTART.STD CALL, read_clock, ra=1f
        addi    zero, CLOCK_REALTIME, ->a0

1:      BSTART.STD FALL
        sdi     a0, [s0, SECONDS]
        sdi     a1, [s0, FRACTION]

2:      BSTART.STD FALL
        addi    zero, 0, ->a0

        FRET.STK [ra ~ s0], sp!, 16

# Reads the clock that a0 names: the seconds into a0, and the microseconds into a1.
read_clock:
        BSTART.SYS
        subi    sp, 16, ->sp
        addi    sp, 0, ->a1
        addi    zero, SYS_clock_gettime, ->syscall
        acrc    1
        BSTOP

        BSTART.STD RET
        ldi     [sp, SECONDS], ->a0
        ldi     [sp, FRACTION], ->t
        addi    zero, 1000, ->u
        divu    t#1, u#1, ->a1
        addi    sp, 16, ->sp
        setc.tgt ra
        BSTOP
