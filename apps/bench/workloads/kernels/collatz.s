# A divergent loop: the steps of Collatz's sequence from each byte down to 1.
# Neighbouring lanes take from 0 to 127 steps.

        .include "driver.s"
        driver  fp32, int32_t

kernel: MPAR    walk, <LB0:COLUMNS, LB1:ROWS, VS16>, [a3, a2]
        ret

        .section .text.body
walk:   v.lbu   [ri0.ud, lc0, lc1.uh<<LOG_COLUMNS], ->vu.w      # vu#1 = n
        v.mov   zero.uw, ->vn.w                         # vn#1 = this lane's steps
        addi    zero, 0, ->t                            # t#1 = the group's
        l.addi  p, 0, ->u.d

1:      v.cmp.geui vu#1.reuse.uw, 2, ->p
        b.z     2f
        v.andi  vu#1.reuse.uw, 1, ->vm.w
        v.add   vu#1.reuse.uw, vu#1.reuse.uw<<1, ->vt.w
        v.addi  vt#1.uw, 1, ->vt.w
        v.srli  vu#1.uw, 1, ->vt.w
        v.csel  vm#1.uw, vt#2.uw, vt#1.uw, ->vu.w
        addi    t#1, 1, ->t
        v.psel  p, t#1.uw, vn#1.uw, ->vn.w
        j       1b

2:      l.addi  u#1.ud, 0, ->p
        v.sw    vn#1.uw, [ri1.ud, lc0<<2, lc1.uh<<(LOG_COLUMNS + 2)]
        BSTOP
