# The host does the formatting. It gets the caller's a0 to a7 in a spill area directly
# below the caller's stack arguments, and so finds the arguments wherever the dialect
# puts them.

        .equ    HOST_printf, 0x10000
        .equ    HOST_sprintf, 0x10001
        .equ    HOST_snprintf, 0x10002
        .equ    SPILL, 64

# int snprintf(char *to, size_t capacity, const char *format, ...)
        .weak   snprintf
snprintf:
        BSTART.STD DIRECT, .Lcall_host
        hl.addi zero, HOST_snprintf, ->x0

# int sprintf(char *to, const char *format, ...)
        .weak   sprintf
sprintf:
        BSTART.STD DIRECT, .Lcall_host
        hl.addi zero, HOST_sprintf, ->x0

# int printf(const char *format, ...)
        .weak   printf
printf:
        BSTART.STD FALL
        hl.addi zero, HOST_printf, ->x0

.Lcall_host:
        BSTART.SYS
        subi    sp, SPILL, ->sp
        hl.sdip a0, a1, [sp, 0]
        hl.sdip a2, a3, [sp, 16]
        hl.sdip a4, a5, [sp, 32]
        hl.sdip a6, a7, [sp, 48]
        addi    sp, 0, ->a0
        addi    x0, 0, ->syscall
        acrc    1
        BSTOP

        BSTART.STD RET
        addi    sp, SPILL, ->sp
        setc.tgt ra
        BSTOP
