# Does nothing, with room in x for COUNT elements of 16 bits to load and save.

        .globl  main
main:   BSTART.STD
        li      0, ->a0
        ret

        .bss
x:      .zero   2 * COUNT
