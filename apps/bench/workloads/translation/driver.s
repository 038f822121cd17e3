# Calls `mix` ROUNDS times, each time on its last result, and prints the end result.

        .globl  main
main:   FENTRY  [ra ~ s0], sp!, 16

        BSTART.STD
        li      ROUNDS, ->s0
        li      1, ->a0

1:      call    mix

        BSTART.STD COND, 1b
        subi    s0, 1, ->s0
        setc.ne s0, zero

        BSTART.STD CALL, printf, ra=1f
        mv      a0, ->a1
        la      format, ->a0

1:      BSTART.STD
        li      0, ->a0

        FRET.STK [ra ~ s0], sp!, 16

        .section .rodata
format: .asciz  "%016lx\n"
