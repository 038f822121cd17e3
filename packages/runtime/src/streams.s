# The standard streams. A FILE holds just its descriptor, as nothing is buffered.

# int fflush(FILE *stream) never has anything left to write.
        .weak   fflush
fflush:
        BSTART.STD RET
        addi    zero, 0, ->a0
        setc.tgt ra
        BSTOP

        .data
        .balign 8
        .weak   stdin, stdout, stderr
stdin:  .dword  .Lfiles
stdout: .dword  .Lfiles + 4
stderr: .dword  .Lfiles + 8
.Lfiles:
        .word   0, 1, 2
