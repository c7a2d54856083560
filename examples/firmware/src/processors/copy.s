@ Copying, filling and comparing memory in about 130 bytes of Thumb-1, in place of the toolchain's 3 KB.
@ Aligned data moves by words, and the rest by bytes.

.syntax unified
.macro entry names:vararg
  .irp name, \names
    .global \name
    .type \name, %function
    .thumb_func
    \name:
  .endr
.endm

.pushsection .text.copy, "ax", %progbits

@ r0: to, r1: from, r2: count
entry __aeabi_memmove, __aeabi_memmove4, __aeabi_memmove8
    subs r3, r0, r1
    cmp r3, r2
    bhs 2f                  @ Copying upwards overwrites nothing that is yet to be read.
    orrs r3, r1
    orrs r3, r2
    lsls r3, r3, #30
    bne 1f
0:  subs r2, #4
    ldr r3, [r1, r2]
    str r3, [r0, r2]
    bne 0b
    bx lr
1:  subs r2, #1
    ldrb r3, [r1, r2]
    strb r3, [r0, r2]
    bne 1b
    bx lr

entry __aeabi_memcpy
2:  movs r3, r0
    orrs r3, r1
    lsls r3, r3, #30
    bne 6f
entry __aeabi_memcpy4, __aeabi_memcpy8
    subs r2, #4
    blo 4f
3:  ldm r1!, {{r3}}
    stm r0!, {{r3}}
    subs r2, #4
    bhs 3b
4:  adds r2, #4
    b 6f
5:  ldrb r3, [r1]
    strb r3, [r0]
    adds r0, #1
    adds r1, #1
6:  subs r2, #1
    bhs 5b
    bx lr

@ r0: to, r1: count, r2: the byte
entry __aeabi_memclr, __aeabi_memclr4, __aeabi_memclr8
    movs r2, #0
    movs r3, r0
    orrs r3, r1
    lsls r3, r3, #30
    beq 1f
    b 3f
0:  stm r0!, {{r2}}
1:  subs r1, #4
    bhs 0b
    bx lr
2:  strb r2, [r0, r1]
entry __aeabi_memset, __aeabi_memset4, __aeabi_memset8
3:  subs r1, #1
    bhs 2b
    bx lr

@ r0, r1: the two ranges, r2: count
entry memcmp, bcmp
    push {{r4, lr}}
    movs r3, #0
0:  subs r2, #1
    blo 1f
    ldrb r3, [r0]
    ldrb r4, [r1]
    adds r0, #1
    adds r1, #1
    subs r3, r3, r4
    beq 0b
1:  movs r0, r3
    pop {{r4, pc}}

.popsection
