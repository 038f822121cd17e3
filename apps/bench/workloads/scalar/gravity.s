# Bodies in a plane that attract each other, in double precision. Each round is a step
# in time, and each body's place depends on all the others. gravity.c is the same program.

        .equ    COUNT, 64

        .equ    X, 0                            # the fields of a body
        .equ    Y, 8
        .equ    VX, 16
        .equ    VY, 24
        .equ    BODY_SIZE, 32

# For (first, end, step). The step also softens the pull, so that of a body on itself is 0.
advance:
        BSTART.STD
        mv      a0, ->a3

.Lbody: BSTART.STD
        ldi     [a3, X], ->a4
        ldi     [a3, Y], ->a5
        ldi     [a3, VX], ->a6
        ldi     [a3, VY], ->a7
        mv      a0, ->x0

.Lother:
        BSTART.FP COND, .Lother
        ldi     [x0, X], ->t
        fsub.fd t#1, a4, ->u                    # dx
        ldi     [x0, Y], ->t
        fsub.fd t#1, a5, ->u                    # dy
        fmul.fd u#2, u#2, ->t
        fmul.fd u#1, u#1, ->t
        fadd.fd t#2, t#1, ->t
        fadd.fd t#1, a2, ->t
        fsqrt.fd t#1, ->t
        fmul.fd t#2, t#1, ->t
        fdiv.fd a2, t#1, ->t                    # the pull
        fmul.fd u#2, t#1, ->t
        fadd.fd a6, t#1, ->a6
        fmul.fd u#1, t#2, ->t
        fadd.fd a7, t#1, ->a7
        addi    x0, BODY_SIZE, ->x0
        setc.ne x0, a1

        BSTART.STD COND, .Lbody
        sdi     a6, [a3, VX]
        sdi     a7, [a3, VY]
        addi    a3, BODY_SIZE, ->a3
        setc.ne a3, a1

.Lmove: BSTART.FP COND, .Lmove
        .irp    axis, X, Y
        ldi     [a0, V\axis], ->t
        fmul.fd t#1, a2, ->t
        ldi     [a0, \axis], ->t
        fadd.fd t#1, t#2, ->t
        sdi     t#1, [a0, \axis]
        .endr
        addi    a0, BODY_SIZE, ->a0
        setc.ne a0, a1
        ret

        .globl  main
main:   FENTRY  [ra ~ s1], sp!, 32

        BSTART.STD
        li      ROUNDS, ->s0
        la      bodies, ->s1
        li      0, ->a0

.Lplace:
        BSTART.FP COND, .Lplace
        add     s1, a0<<5, ->u
        scvtf.sd2fd a0, ->t
        sdi     t#1, [u#1, X]
        mul     a0, a0, ->t
        andi    t#1, 31, ->t
        scvtf.sd2fd t#1, ->t
        sdi     t#1, [u#1, Y]
        addi    a0, 1, ->a0
        setc.lti a0, COUNT

.Lround:
        BSTART.STD CALL, advance, ra=1f
        mv      s1, ->a0
        addi    s1, COUNT * BODY_SIZE, ->a1
        ld.pcr  [step], ->a2

1:      BSTART.STD COND, .Lround
        subi    s0, 1, ->s0
        setc.ne s0, zero

        BSTART.STD CALL, printf, ra=1f
        la      format, ->a0
        ldi     [s1, X], ->a1

1:      BSTART.STD
        li      0, ->a0

        FRET.STK [ra ~ s1], sp!, 32

        .section .rodata
format: .asciz  "%.17g\n"
        .balign 8
step:   .double 0.01

        .bss
        .balign 64
bodies: .zero   COUNT * BODY_SIZE
