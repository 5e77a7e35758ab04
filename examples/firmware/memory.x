/* QEMU's mps2-an386, a Cortex-M4. The stack lies below the rest of RAM, so that an overflow is a fault. */
MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = 4M
  STACK : ORIGIN = 0x20000000, LENGTH = 6K
  RAM : ORIGIN = ORIGIN(STACK) + LENGTH(STACK), LENGTH = 65K
}
_stack_start = ORIGIN(STACK) + LENGTH(STACK);
_stack_end = ORIGIN(STACK);
