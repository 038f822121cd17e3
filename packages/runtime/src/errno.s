# The number of the last error.

# int *__errno_location(void) is what C's `errno` stands for.
        .weak   __errno_location
__errno_location:
        BSTART.STD RET
        la      __errno, ->a0
        setc.tgt ra

# long __syscall_ret(long result) gives a system call's result as C does: -1 for an
# error, whose number it puts in errno.
        .weak   __syscall_ret
__syscall_ret:
        BSTART.STD COND, 1f
        setc.ge a0, zero

        BSTART.STD FALL
        sub     zero, a0, ->t
        sw.pcr  t#1, [__errno]
        subi    zero, 1, ->a0

1:      BSTART.STD RET
        setc.tgt ra
        BSTOP

        .bss
        .balign 4
        .weak   __errno
__errno:
        .zero   4
