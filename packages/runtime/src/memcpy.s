# Copying, by doublewords and then by bytes. MCOPY would take at most 65535 bytes
# and no overlap, and is slower to simulate.

# void *memmove(void *to, const void *from, size_t count)
        .weak   memmove
memmove:
        # A forward copy is wrong only if `to` lies within the source.
        BSTART.STD COND, .Lforward
        sub     a0, a1, ->t
        setc.geu t#1, a2

        BSTART.STD COND, .Lback_tail
        setc.ltui a2, 8

.Lback_doubleword:
        BSTART.STD COND, .Lback_doubleword
        subi    a2, 8, ->a2
        ld      [a1, a2], ->t
        sd.u    t#1, [a0, a2]
        setc.geui a2, 8

.Lback_tail:
        BSTART.STD COND, .Ldone
        setc.eq a2, zero

        BSTART.STD DIRECT, .Lback_tail
        subi    a2, 1, ->a2
        lbu     [a1, a2], ->t
        sb      t#1, [a0, a2]

# void *memcpy(void *to, const void *from, size_t count)
        .weak   memcpy
memcpy:
.Lforward:
        BSTART.STD COND, .Ltail
        addi    zero, 0, ->x0                   # bytes copied
        andi    a2, -8, ->x1                    # bytes in whole doublewords
        setc.eq x1, zero

.Ldoubleword:
        BSTART.STD COND, .Ldoubleword
        ld      [a1, x0], ->t
        sd.u    t#1, [a0, x0]
        addi    x0, 8, ->x0
        setc.ne x0, x1

.Ltail: BSTART.STD COND, .Ldone
        setc.eq x0, a2

.Lbyte: BSTART.STD COND, .Lbyte
        lbu     [a1, x0], ->t
        sb      t#1, [a0, x0]
        addi    x0, 1, ->x0
        setc.ne x0, a2

.Ldone: BSTART.STD RET
        setc.tgt ra
        BSTOP
