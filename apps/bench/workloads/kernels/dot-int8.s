# The product of a matrix of signed bytes with the row that follows it. Each group
# adds its part to the sum of its row.

        .include "driver.s"
        driver  fp32, int32_t, ROWS

kernel: MPAR    clear, <LB0:ROWS, VS8>, [a2]
        BSTART.STD
        li      COUNT, ->a4
        add     a3, a4, ->a4
        MPAR    multiply, <LB0:COLUMNS, LB1:ROWS, VS8>, [a3, a4, a2]
        ret

        .section .text.body
clear:  v.swi   zero.uw, [ri0.ud, lc0<<2, 0]
        BSTOP

multiply:
        v.lb    [ri0.ud, lc0, lc1.uh<<LOG_COLUMNS], ->%weight.w
        v.lbi   [ri1.ud, lc0, 0], ->%input.w
        v.mul   %weight.sw, %input.sw, ->%product.w
        v.rdadd %product.sw, ->%part.d
        l.add   ri2.ud, lc1.uh<<2, ->%sum.d
        l.sw.add [%sum.ud], %part.sw
        BSTOP
