# c = a x b, for COUNT x COUNT matrices of FP16 with the sums in FP32, in square
# tiles. TILE divides COUNT. Every product loads both of its factors.

        .equ    TILE, 128                       # 32 KB of FP16, or 64 KB of FP32

        .text
        .globl  kernel
kernel: BSTART.STD FALL
        addi    zero, COUNT, ->a6
        slli    a6, 1, ->a7                     # the strides: of a and b
        slli    a6, 2, ->x0                     # of c
        addi    zero, 0, ->a3                   # i

.Lrow:  BSTART.STD FALL
        addi    zero, 0, ->a4                   # j

.Lcolumn:
        BSTART.STD FALL
        addi    zero, 0, ->a5                   # k

.Lterm: BSTART.STD FALL
        madd    a3, a7, a0, ->t
        add     t#1, a5<<1, ->x1                # &a[i][k]
        madd    a5, a7, a1, ->t
        add     t#1, a4<<1, ->x2                # &b[k][j]

        TLOAD.ND2NZ <LB0:TILE, LB1:TILE, FP16>, [x1, a7], ->T<32KB>
        TLOAD.ND2ZN <LB0:TILE, LB1:TILE, FP16>, [x2, a7], ->U<32KB>

        BSTART.STD COND, .Ladd
        setc.ne a5, zero

        TMATMUL <M:TILE, N:TILE, K:TILE, FP16>, T#1, U#1, ->ACC<64KB>
        BSTART.STD DIRECT, .Lnext

.Ladd:  TMATMUL.ACC <M:TILE, N:TILE, K:TILE, FP16>, T#1, U#1, ACC, ->ACC<64KB>

.Lnext: BSTART.STD COND, .Lterm
        addi    a5, TILE, ->a5
        setc.lt a5, a6

        BSTART.STD FALL
        madd    a3, x0, a2, ->t
        add     t#1, a4<<2, ->x1                # &c[i][j]

        ACCCVT.NZ2ND <Row:TILE, Col:TILE, FP32>, ACC, ->T<64KB>
        TSTORE  <LB0:TILE, LB1:TILE, FP32>, T#1, [x1, x0]

        BSTART.STD COND, .Lcolumn
        addi    a4, TILE, ->a4
        setc.lt a4, a6

        BSTART.STD COND, .Lrow
        addi    a3, TILE, ->a3
        setc.lt a3, a6

        BSTART.STD RET
        setc.tgt ra
        BSTOP
