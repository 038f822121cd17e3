# The running totals of each row of bytes. Shuffles add within a group, and the
# groups run in order, so each finds its carry in the last total that was stored.

        .include "driver.s"
        driver  fp32, int32_t

kernel: MSEQ    scan, <LB0:COLUMNS, LB1:ROWS, VS8>, [a3, a2]
        ret

        .section .text.body
scan:   v.rdmin lc0.uh, ->t.d                           # the group's first column
        v.sub   lc0.uh, t#1.ud, ->vu.b                  # vu#1 = this lane's number
        v.rdmax vu#1.reuse.ub, ->u.d                    # u#1 = the last lane's
        v.lbu   [ri0.ud, lc0, lc1.uh<<LOG_COLUMNS], ->vt.w
        addi    zero, 1, ->t                            # the distance

1:      v.shfl.up vt#1.reuse.sw, zero.ub, t#1.ub, ->vt.w
        v.cmp.geu vu#1.reuse.ub, t#1.ub, ->vt.b
        v.csel  vt#1.ub, vt#2.sw, zero.sw, ->vt.w
        v.add   vt#4.sw, vt#1.sw, ->vt.w
        slli    t#1, 1, ->t
        b.geu   u#1, t#1, 1b

        l.add   ri1.ud, lc1.uh<<(LOG_COLUMNS + 2), ->u.d
        v.rdmin lc0.uh, ->t.d
        b.eq    t#1, zero, 2f                           # a row starts with no carry
        subi    t#1, 1, ->t
        l.lw    [u#1.ud, t#1.ud<<2], ->t.d
2:      v.add   vt#1.sw, t#1.sw, ->vt.w
        v.swi   vt#1.sw, [u#1.ud, lc0<<2, 0]
        BSTOP
