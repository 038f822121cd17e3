# Each round fills an array with random numbers, sorts it by quicksort and then by
# insertion, and adds it to a checksum. sort.c is the same program.

        .equ    LENGTH, 10000
        .equ    SHORT, 16

        .text
# Leaves runs of up to SHORT numbers unsorted. a0 points to the first number and a1 to the last.
quicksort:
        FENTRY  [ra ~ s1], sp!, 32

        BSTART.STD COND, .Lsorted
        addi    a1, 0, ->s0
        sub     a1, a0, ->t
        setc.lti t#1, 4 * SHORT

.Lpartition:
        BSTART.STD FALL
        lwi     [a0, 0], ->a2                   # the pivot
        subi    a0, 4, ->a3                     # low
        addi    s0, 4, ->s1                     # high

.Lup:   BSTART.STD COND, .Lup
        addi    a3, 4, ->a3
        lwi     [a3, 0], ->a4
        setc.lt a4, a2

.Ldown: BSTART.STD COND, .Ldown
        subi    s1, 4, ->s1
        lwi     [s1, 0], ->a5
        setc.lt a2, a5

        BSTART.STD COND, .Lparted
        setc.geu a3, s1

        BSTART.STD DIRECT, .Lup
        swi     a5, [a3, 0]
        swi     a4, [s1, 0]

.Lparted:
        BSTART.STD CALL, quicksort, ra=1f
        addi    s1, 0, ->a1

1:      BSTART.STD COND, .Lpartition
        addi    s1, 4, ->a0
        sub     s0, a0, ->t
        setc.gei t#1, 4 * SHORT

.Lsorted:
        FRET.STK [ra ~ s1], sp!, 32

insertion_sort:
        BSTART.STD COND, .Ldone
        addi    a0, 4, ->a2                     # next
        setc.ltu a1, a2

.Linsert:
        BSTART.STD FALL
        lwi     [a2, 0], ->a3                   # the number
        addi    a2, 0, ->a4                     # the hole

.Lshift:
        BSTART.STD COND, .Lplace
        lwi     [a4, -4], ->a5
        setc.ge a3, a5

        BSTART.STD COND, .Lshift
        swi     a5, [a4, 0]
        subi    a4, 4, ->a4
        setc.ne a4, a0

.Lplace:
        BSTART.STD COND, .Linsert
        swi     a3, [a4, 0]
        addi    a2, 4, ->a2
        setc.geu a1, a2

.Ldone: BSTART.STD RET
        setc.tgt ra

        .globl  main
main:   FENTRY  [ra ~ s5], sp!, 64

        BSTART.STD FALL
        lw.pcr  [rounds], ->s0
        addi    zero, 1, ->s1                   # the seed
        addi    zero, 0, ->s2                   # the checksum
        hl.addi zero, 1664525, ->s3
        addtpc  %tpcrel_hi(numbers), ->t
        addi    t#1, %tpcrel_lo(numbers), ->s4
        hl.addi s4, 4 * LENGTH, ->s5            # their end

.Lround:
        BSTART.STD FALL
        addi    s4, 0, ->a0

.Lfill: BSTART.STD COND, .Lfill
        mulw    s1, s3, ->t
        addiw   t#1, 1, ->s1
        swi     s1, [a0, 0]
        addi    a0, 4, ->a0
        setc.ne a0, s5

        BSTART.STD CALL, quicksort, ra=1f
        addi    s4, 0, ->a0
        subi    s5, 4, ->a1

1:      BSTART.STD CALL, insertion_sort, ra=1f
        addi    s4, 0, ->a0
        subi    s5, 4, ->a1

1:      BSTART.STD FALL
        addi    s4, 0, ->a0

.Lsum:  BSTART.STD COND, .Lsum
        slliw   s2, 5, ->t
        subw    t#1, s2, ->t
        lwi     [a0, 0], ->t
        addw    t#2, t#1, ->s2
        addi    a0, 4, ->a0
        setc.ne a0, s5

        BSTART.STD COND, .Lround
        subi    s0, 1, ->s0
        setc.ne s0, zero

        BSTART.STD CALL, printf, ra=1f
        addtpc  %tpcrel_hi(format), ->t
        addi    t#1, %tpcrel_lo(format), ->a0
        addi    s2, 0, ->a1

1:      BSTART.STD FALL
        addi    zero, 0, ->a0

        FRET.STK [ra ~ s5], sp!, 64

        .section .rodata
rounds: .word   ROUNDS
format: .asciz  "%08x\n"

        .bss
        .balign 64
numbers:
        .zero   4 * LENGTH
