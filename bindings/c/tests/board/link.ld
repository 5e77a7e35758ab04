/* QEMU's mps2-an386, with 2 KiB of stack and no other RAM. */
ENTRY(reset)
SECTIONS {
  .text 0 : { LONG(0x20000800) LONG(reset | 1) *(.text*) *(.rodata*) }
  .data : { *(.data*) *(.bss*) }
  /DISCARD/ : { *(.ARM.exidx*) }
}
ASSERT(SIZEOF(.data) == 0, "the program needs RAM beside its stack")
