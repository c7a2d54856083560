/* nRF51822. The stack lies at the bottom of RAM, so an overflow faults and corrupts nothing. */
MEMORY {
  FLASH : ORIGIN = 0x00000000, LENGTH = 256K
  STACK : ORIGIN = 0x20000000, LENGTH = 6016
  RAM : ORIGIN = 0x20000000 + LENGTH(STACK), LENGTH = 16K - LENGTH(STACK)
}
_stack_end = ORIGIN(STACK);
_stack_start = ORIGIN(STACK) + LENGTH(STACK);
__eheap = ORIGIN(RAM) + LENGTH(RAM);
