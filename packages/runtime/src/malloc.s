# The heap is a row of chunks below the program break. A chunk is a multiple of 16
# bytes, and starts with a header that holds its size. The free chunks form a list in
# order of address: malloc cuts what it needs from the first that is large enough, and
# free joins a chunk to the free ones beside it.

        .equ    SIZE, 0                         # in bytes, the header included
        .equ    NEXT, 8                         # the next free chunk, or 0
        .equ    HEADER, 16
        .equ    GROWTH_BITS, 16                 # the break moves to multiples of 64 KiB
        .equ    SYS_brk, 214
        .equ    ENOMEM, 12

# void *malloc(size_t size)
        .weak   malloc
malloc:
        # No sum below can wrap if the size is less than 2^62.
        BSTART.STD COND, .Lfail
        srli    a0, 62, ->t
        setc.ne t#1, zero
        addi    a0, HEADER + 15, ->t
        andi    t#1, -16, ->a1                  # the size of the chunk

.Lsearch:
        BSTART.STD FALL
        addtpc  %tpcrel_hi(free_list), ->t
        addi    t#1, %tpcrel_lo(free_list), ->x1

.Lcandidate:
        BSTART.STD COND, .Lgrow
        addi    x1, 0, ->x0                     # the free chunk before it
        ldi     [x0, NEXT], ->x1                # the candidate
        setc.eq x1, zero

        BSTART.STD COND, .Lcandidate
        ldi     [x1, SIZE], ->x2
        setc.ltu x2, a1

        BSTART.STD COND, .Ltake
        ldi     [x1, NEXT], ->x3                # what replaces it in the list
        setc.eq x2, a1

        # What is left over becomes a chunk of its own.
        BSTART.STD FALL
        add     x1, a1, ->u
        sub     x2, a1, ->t
        sdi     t#1, [u#1, SIZE]
        sdi     x3, [u#1, NEXT]
        addi    u#1, 0, ->x3

.Ltake: BSTART.STD RET
        sdi     x3, [x0, NEXT]
        sdi     a1, [x1, SIZE]
        addi    x1, HEADER, ->a0
        setc.tgt ra

        # Nothing fits, and x0 is the last free chunk. Ask where the break is, since
        # the program may have moved it.
.Lgrow: BSTART.SYS
        addi    zero, 0, ->a0
        addi    zero, SYS_brk, ->syscall
        acrc    1
        BSTOP

        # The last chunk grows if it reaches the break. Otherwise a new one starts there.
        BSTART.STD COND, .Lmove_break
        addi    x0, 0, ->x3
        ldi     [x0, SIZE], ->t
        add     x0, t#1, ->t
        setc.eq t#1, a0

        BSTART.STD FALL
        addi    a0, 15, ->t
        andi    t#1, -16, ->x3

.Lmove_break:
        BSTART.SYS
        add     x3, a1, ->t
        hl.addi t#1, (1 << GROWTH_BITS) - 1, ->t
        hl.andi t#1, -(1 << GROWTH_BITS), ->x2  # the new break
        addi    x2, 0, ->a0
        addi    zero, SYS_brk, ->syscall
        acrc    1
        BSTOP

        BSTART.STD COND, .Lfail
        setc.ne a0, x2

        # In this order, the stores are right even if x3 is x0.
        BSTART.STD DIRECT, .Lsearch
        sdi     x3, [x0, NEXT]
        sdi     zero, [x3, NEXT]
        sub     x2, x3, ->t
        sdi     t#1, [x3, SIZE]

.Lfail: BSTART.STD RET
        addi    zero, ENOMEM, ->t
        sw.pcr  t#1, [__errno]
        addi    zero, 0, ->a0
        setc.tgt ra

# void free(void *pointer)
        .weak   free
free:
        BSTART.STD COND, .Lfreed
        setc.eq a0, zero
        subi    a0, HEADER, ->a0                # the chunk
        addtpc  %tpcrel_hi(free_list), ->t
        addi    t#1, %tpcrel_lo(free_list), ->x1

        # Less one, the 0 that ends the list is above every address.
.Lfind_place:
        BSTART.STD COND, .Lfind_place
        addi    x1, 0, ->x0                     # the free chunk below
        ldi     [x0, NEXT], ->x1                # the free chunk above
        subi    x1, 1, ->t
        setc.ltu t#1, a0

        BSTART.STD COND, .Ljoin_below
        ldi     [a0, SIZE], ->a1
        add     a0, a1, ->t
        setc.ne t#1, x1

        # Take in the chunk above.
        BSTART.STD FALL
        ldi     [x1, SIZE], ->t
        add     a1, t#1, ->a1
        ldi     [x1, NEXT], ->x1

.Ljoin_below:
        BSTART.STD COND, .Llink
        ldi     [x0, SIZE], ->x2
        add     x0, x2, ->t
        setc.ne t#1, a0

        BSTART.STD FALL
        addi    x0, 0, ->a0
        add     a1, x2, ->a1

        # In this order, the stores are right even if a0 is x0.
.Llink: BSTART.STD FALL
        sdi     a0, [x0, NEXT]
        sdi     x1, [a0, NEXT]
        sdi     a1, [a0, SIZE]

.Lfreed:
        BSTART.STD RET
        setc.tgt ra

# void *realloc(void *pointer, size_t size) frees the pointer if the size is 0.
        .weak   realloc
realloc:
        FENTRY  [ra ~ s2], sp!, 32

        BSTART.STD COND, .Lallocate
        addi    a0, 0, ->s0                     # the old pointer
        addi    zero, 0, ->s1                   # how many bytes it has
        setc.eq a0, zero

        BSTART.STD COND, .Lrelease
        addi    zero, 0, ->s2                   # the new pointer
        setc.eq a1, zero

        BSTART.STD COND, .Lreturn
        ldi     [s0, SIZE - HEADER], ->t
        subi    t#1, HEADER, ->s1
        setc.geu s1, a1

.Lallocate:
        BSTART.STD CALL, malloc, ra=1f
        addi    a1, 0, ->a0

1:      BSTART.STD COND, .Lreturn
        addi    a0, 0, ->s2
        setc.eq a0, zero

        BSTART.STD CALL, memcpy, ra=.Lrelease
        addi    s0, 0, ->a1
        addi    s1, 0, ->a2

.Lrelease:
        BSTART.STD CALL, free, ra=1f
        addi    s0, 0, ->a0

1:      BSTART.STD FALL
        addi    s2, 0, ->a0

.Lreturn:
        FRET.STK [ra ~ s2], sp!, 32

# The head of the list is a header of size 0, so nothing fits it or joins it.
        .bss
        .balign 8
free_list:
        .zero   HEADER
