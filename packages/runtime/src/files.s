# Unbuffered input, and files by their descriptors.

        .equ    STDIN, 0
        .equ    AT_FDCWD, -100
        .equ    SYS_unlinkat, 35
        .equ    SYS_openat, 56
        .equ    SYS_close, 57
        .equ    SYS_lseek, 62
        .equ    SYS_read, 63

# int open(const char *path, int flags, ...)
        .weak   open
open:
        BSTART.STD DIRECT, .Lcall
        .if     .Lvariadic_on_stack
        ldi     [sp, 0], ->a0
        lwi     [sp, 8], ->a1
        .endif
        addi    zero, 0644, ->a3                # the mode that every file has
        addi    a1, 0, ->a2
        addi    a0, 0, ->a1
        subi    zero, -AT_FDCWD, ->a0
        addi    zero, SYS_openat, ->syscall

# int unlink(const char *path)
        .weak   unlink
unlink:
        BSTART.STD DIRECT, .Lcall
        addi    zero, 0, ->a2
        addi    a0, 0, ->a1
        subi    zero, -AT_FDCWD, ->a0
        addi    zero, SYS_unlinkat, ->syscall

# int close(int file)
        .weak   close
close:
        BSTART.STD DIRECT, .Lcall
        addi    zero, SYS_close, ->syscall

# off_t lseek(int file, off_t offset, int whence)
        .weak   lseek
lseek:
        BSTART.STD DIRECT, .Lcall
        addi    zero, SYS_lseek, ->syscall

# ssize_t read(int file, void *bytes, size_t count)
        .weak   read
read:
        BSTART.STD FALL
        addi    zero, SYS_read, ->syscall

.Lcall: BSTART.SYS
        acrc    1
        BSTOP

        BSTART.STD DIRECT, __syscall_ret

# int getchar(void)
        .weak   getchar
getchar:
        BSTART.SYS
        subi    sp, 16, ->sp
        addi    zero, STDIN, ->a0
        addi    sp, 0, ->a1
        addi    zero, 1, ->a2
        addi    zero, SYS_read, ->syscall
        acrc    1
        BSTOP

        BSTART.STD COND, __syscall_ret
        lbui    [sp, 0], ->x0
        addi    sp, 16, ->sp
        setc.lt a0, zero

        BSTART.STD RET
        subi    a0, 1, ->t                      # all ones unless a byte came
        or      x0, t#1, ->a0
        setc.tgt ra
