/* STM32F405RG. The stack lies at the bottom of RAM, so an overflow faults and corrupts nothing. */
MEMORY {
  FLASH : ORIGIN = 0x08000000, LENGTH = 1024K
  STACK : ORIGIN = 0x20000000, LENGTH = 32K
  RAM : ORIGIN = 0x20000000 + LENGTH(STACK), LENGTH = 128K - LENGTH(STACK)
}
_stack_end = ORIGIN(STACK);
_stack_start = ORIGIN(STACK) + LENGTH(STACK);
__eheap = ORIGIN(RAM) + LENGTH(RAM);
