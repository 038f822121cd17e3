# A leaky ReLU of x + y, in a VPAR body between tile loads and a tile store. A tile is 64 x 64.

        .include "driver.s"
        driver  fp32, fp32

        .equ    SIDE, 64

kernel: BSTART.STD
        li      COLUMNS / SIDE, ->a3
        li      4 * COLUMNS, ->a4               # the stride
        li      0x3e000000, ->a5                # the slope, 1/8

1:      TLOAD   <LB0:SIDE, LB1:ROWS, FP32>, [a0, a4], ->T<16KB>
        TLOAD   <LB0:SIDE, LB1:ROWS, FP32>, [a1, a4], ->T<16KB>
        VPAR    leaky, <LB0:SIDE, LB1:ROWS, VS8>, T#2, T#1, [a5], ->U<16KB>
        TSTORE  <LB0:SIDE, LB1:ROWS, FP32>, U#1, [a2, a4]

        BSTART.STD COND, 1b
        addi    a0, 4 * SIDE, ->a0
        addi    a1, 4 * SIDE, ->a1
        addi    a2, 4 * SIDE, ->a2
        subi    a3, 1, ->a3
        setc.ne a3, zero
        ret

        .section .text.body
leaky:  v.lw.local [ta, lc0<<2, lc1.uh<<8], ->vt.w
        v.lw.local [tb, lc0<<2, lc1.uh<<8], ->vt.w
        v.fadd  vt#2.fs, vt#1.fs, ->vt.w
        v.fmul  vt#1.reuse.fs, ri0.fs, ->vt.w
        v.flt   vt#2.reuse.fs, zero.fs, ->vu.w
        v.csel  vu#1.uw, vt#1.uw, vt#2.uw, ->vt.w
        v.sw.local vt#1.uw, [to, lc0<<2, lc1.uh<<8]
        BSTOP
