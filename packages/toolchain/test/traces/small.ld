SECTIONS { .text 0x40000000 : { *(.text) } }
