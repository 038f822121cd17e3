# Unbuffered output. Each function makes its own system call, because a C program may
# use the name `write` for something else.

        .equ    STDOUT, 1
        .equ    SYS_write, 64
        .equ    SYS_writev, 66

# ssize_t write(int file, const void *bytes, size_t count)
        .weak   write
write:
        BSTART.SYS
        addi    zero, SYS_write, ->syscall
        acrc    1
        BSTOP

        BSTART.STD DIRECT, __syscall_ret

# int putchar(int character)
        .weak   putchar
putchar:
        BSTART.SYS
        andi    a0, 0xff, ->x0
        subi    sp, 16, ->sp
        sbi     x0, [sp, 0]
        addi    zero, STDOUT, ->a0
        addi    sp, 0, ->a1
        addi    zero, 1, ->a2
        addi    zero, SYS_write, ->syscall
        acrc    1
        BSTOP

        BSTART.STD COND, __syscall_ret
        addi    sp, 16, ->sp
        setc.lt a0, zero

        BSTART.STD RET
        addi    x0, 0, ->a0
        setc.tgt ra

# int puts(const char *text)
        .weak   puts
puts:
        FENTRY  [ra ~ ra], sp!, 48

        # The frame holds two pairs of address and length, and then the line break.
        BSTART.STD CALL, strlen, ra=1f
        sdi     a0, [sp, 0]

1:      BSTART.SYS
        sdi     a0, [sp, 8]
        addi    sp, 32, ->t
        sdi     t#1, [sp, 16]
        addi    zero, 1, ->t
        sdi     t#1, [sp, 24]
        addi    zero, '\n', ->t
        sbi     t#1, [sp, 32]
        addi    zero, STDOUT, ->a0
        addi    sp, 0, ->a1
        addi    zero, 2, ->a2
        addi    zero, SYS_writev, ->syscall
        acrc    1
        BSTOP

        BSTART.STD CALL, __syscall_ret, ra=1f

1:      FRET.STK [ra ~ ra], sp!, 48
