# Shifts the signed 16 bits 0xff00 right by 8. With the sign extended first, that is 0xffff.
        .globl  shift
shift:  BSTART.STD
        la      half, ->a1
        MPAR    body, <LB0:1, VS8>, [a1]
        BSTART.STD RET
        lhui    [a1, 2], ->a0
        setc.tgt ra
        BSTOP

        .section .text.body
body:   v.lhi   [ri0.ud, lc0<<1, 0], ->vt.h
        v.srli  vt#1.sh, 8, ->vt.h
        v.shi   vt#1.uh, [ri0.ud, lc0<<1, 2]
        BSTOP

        .data
        .balign 2
half:   .half   0xff00, 0
