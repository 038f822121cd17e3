# Reaches one word in four ways that rely on `addtpc` giving the start of a page.
# It returns 10 + 10 + 10 + 0.
        .globl  main
main:   BSTART.STD RET
        addi    zero, 10, ->a1
        addtpc  %tpcrel_hi(page), ->a2          # one high part for two symbols
        addi    a2, %tpcrel_lo(cell), ->t
        swi     a1, [t#1, 0]
        lwi     [a2, 8], ->a0                   # no low part

        addtpc  cell@got, ->t
        addi    t#1, cell@got, ->t
        ldi     [t#1, 0], ->t
        lwi     [t#1, 0], ->t
        add     a0, t#1, ->a0

        la      cell, ->a3
        lwi     [a3, 0], ->t
        add     a0, t#1, ->a0

        addtpc  1, ->t                          # a number: its low bits are 0
        andi    t#1, 255, ->t
        add     a0, t#1, ->a0
        setc.tgt ra
        BSTOP

        .bss
        .balign 4096
page:   .zero   8
cell:   .zero   4
