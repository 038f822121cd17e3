# Rotary embedding in FP16. A row of x is a token, with heads of 128 elements, and
# element i of a head turns with element i + 64. Each token has 64 cosines and 64 sines in y.

        .include "driver.s"
        driver  fp16, fp16

        .equ    HALF, 64

kernel: MPAR    rotate, <LB0:HALF, LB1:COLUMNS / (2 * HALF), LB2:ROWS, VS16>, [a0, a1, a2]
        ret

        .macro  widen base, offset, queue
        v.lhui  [\base, lc0<<1, \offset], ->vt.h
        v.fcvt.fp162fp32 vt#1.fh, ->\queue\().w
        .endm

        .section .text.body
rotate: l.slli  lc2.uh, LOG_COLUMNS + 1, ->t.d
        l.add   t#1.ud, lc1.uh<<8, ->t.d                # the offset of the head
        l.add   ri0.ud, t#1.ud, ->u.d
        widen   u#1.ud, 0, vm                           # vm#2 = a
        widen   u#1.ud, 2 * HALF, vm                    # vm#1 = b
        l.add   ri1.ud, lc2.uh<<8, ->u.d
        widen   u#1.ud, 0, vn                           # vn#2 = the cosine
        widen   u#1.ud, 2 * HALF, vn                    # vn#1 = the sine
        l.add   ri2.ud, t#1.ud, ->u.d

        v.fmul  vm#2.reuse.fs, vn#2.reuse.fs, ->vt.w
        v.fmul  vm#1.reuse.fs, vn#1.reuse.fs, ->vt.w
        v.fsub  vt#2.fs, vt#1.fs, ->vt.w
        v.fcvt.fp322fp16 vt#1.fs, ->vt.h
        v.shi   vt#1.uh, [u#1.ud, lc0<<1, 0]

        v.fmul  vm#2.fs, vn#1.fs, ->vt.w
        v.fmul  vm#1.fs, vn#2.fs, ->vt.w
        v.fadd  vt#2.fs, vt#1.fs, ->vt.w
        v.fcvt.fp322fp16 vt#1.fs, ->vt.h
        v.shi   vt#1.uh, [u#1.ud, lc0<<1, 2 * HALF]
        BSTOP
