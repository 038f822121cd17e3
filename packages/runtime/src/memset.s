# Filling, by doublewords and then by bytes. MSET would take at most 65535 bytes,
# and is slower to simulate.

# void *memset(void *to, int byte, size_t count)
        .weak   memset
memset:
        BSTART.STD COND, .Ltail
        addi    zero, 0, ->x0                   # bytes filled
        andi    a2, -8, ->x1                    # bytes in whole doublewords
        setc.eq x1, zero

        BSTART.STD FALL
        andi    a1, 0xff, ->t
        or      t#1, t#1<<8, ->t
        or      t#1, t#1<<16, ->t
        slli    t#1, 32, ->u
        or      t#1, u#1, ->a1                  # the byte, eight times

.Ldoubleword:
        BSTART.STD COND, .Ldoubleword
        sd.u    a1, [a0, x0]
        addi    x0, 8, ->x0
        setc.ne x0, x1

.Ltail: BSTART.STD COND, .Ldone
        setc.eq x0, a2

.Lbyte: BSTART.STD COND, .Lbyte
        sb      a1, [a0, x0]
        addi    x0, 1, ->x0
        setc.ne x0, a2

.Ldone: BSTART.STD RET
        setc.tgt ra
        BSTOP
