# The program around a kernel. driver.h is the same in C.
#
# It fills x and y with random numbers from -4 to 4, and `bytes` with random bytes.
# Then it calls kernel(x, y, out, bytes) ROUNDS times. Each round moves x and `bytes`
# by a row and samples one result, so no round can be left out. It prints a weighted
# sum of those samples and of all the last results, and the sum of the terms' magnitudes.

        .equ    ROWS, 64
        .equ    LOG_COLUMNS, 10
        .equ    COLUMNS, 1 << LOG_COLUMNS
        .equ    COUNT, ROWS * COLUMNS

        .equ    WINDOWS, 8                      # the places that x moves through
        .equ    LENGTH, COUNT + WINDOWS * COLUMNS
        .equ    PRIME, 251

# Stores the float in t#1 as element a0 of an array.
        .macro  store type, array
        .ifc    \type, fp32
        sw      t#1, [\array, a0<<2]
        .exitm
        .endif
        .ifc    \type, fp16
        fcvt.fs2fh t#1, ->t
        .else
        srliw   t#1, 16, ->t
        .endif
        sh      t#1, [\array, a0<<1]
        .endm

# Each of these pushes out[a0] as a double.
        .macro  load_fp32
        lwu     [s2, a0<<2], ->t
        fcvt.fs2fd t#1, ->t
        .endm

        .macro  load_fp16
        lhu     [s2, a0<<1], ->t
        fcvt.fh2fd t#1, ->t
        .endm

        .macro  load_bf16
        lhu     [s2, a0<<1], ->t
        slli    t#1, 16, ->t
        fcvt.fs2fd t#1, ->t
        .endm

        .macro  load_int32_t
        lw      [s2, a0<<2], ->t
        scvtf.sd2fd t#1, ->t
        .endm

        .macro  load_int8_t
        lb      [s2, a0], ->t
        scvtf.sd2fd t#1, ->t
        .endm

# Adds out[a0], with its weight, to the sums in s5 and s6.
        .macro  sample type
        addi    zero, PRIME, ->t
        remu    a0, t#1, ->t
        addi    t#1, PRIME, ->t
        scvtf.sd2fd t#1, ->u
        load_\type
        fmul.fd t#1, u#1, ->t
        fadd.fd s5, t#1, ->s5
        fabs.fd t#1, ->t
        fadd.fd s6, t#1, ->s6
        .endm

        .macro  random array, type
        maddw   a1, a2, a3, ->a1
        sraiw   a1, 16, ->t
        scvtf.sd2fs t#1, ->t
        fmul.fs t#1, a4, ->t
        store   \type, \array
        .endm

# `input` is the type of x and y, and `output` that of the results.
        .macro  driver input, output, results=COUNT
        .text
        .globl  main
main:   FENTRY  [ra ~ s7], sp!, 80

        BSTART.STD
        la      x, ->s0
        la      y, ->s1
        la      out, ->s2
        la      bytes, ->s3
        li      0, ->s4                         # the round
        li      0, ->s5
        li      0, ->s6
        li      \results, ->s7
        li      0, ->a0
        li      1, ->a1                         # the seed
        li      1664525, ->a2
        li      1013904223, ->a3
        li      0x39000000, ->a4                # 2 to the power -13
        li      LENGTH, ->a5

.Lfill: BSTART.FP COND, .Lfill
        random  s0, \input
        random  s1, \input
        maddw   a1, a2, a3, ->a1
        srliw   a1, 24, ->t
        sb      t#1, [s3, a0]
        addi    a0, 1, ->a0
        setc.lt a0, a5

.Lround:
        BSTART.STD CALL, kernel, ra=1f
        andi    s4, WINDOWS - 1, ->t
        .ifc    \input, fp32
        add     s0, t#1<<(LOG_COLUMNS + 2), ->a0
        .else
        add     s0, t#1<<(LOG_COLUMNS + 1), ->a0
        .endif
        mv      s1, ->a1
        mv      s2, ->a2
        add     s3, t#1<<LOG_COLUMNS, ->a3

1:      BSTART.FP COND, .Lround
        addi    zero, PRIME, ->t
        mul     s4, t#1, ->t
        remu    t#1, s7, ->a0
        sample  \output
        addi    s4, 1, ->s4
        li      ROUNDS, ->a0
        setc.lt s4, a0

        BSTART.STD
        li      0, ->a0

.Lsum:  BSTART.FP COND, .Lsum
        sample  \output
        addi    a0, 1, ->a0
        setc.lt a0, s7

        BSTART.STD CALL, printf, ra=1f
        la      format, ->a0
        mv      s5, ->a1
        mv      s6, ->a2

1:      BSTART.STD
        li      0, ->a0

        FRET.STK [ra ~ s7], sp!, 80
        .endm

        .section .rodata
format: .asciz  "%.17g %.17g\n"

        .bss
        .balign 64
x:      .zero   4 * LENGTH
y:      .zero   4 * LENGTH
out:    .zero   4 * COUNT
bytes:  .zero   LENGTH
