/* Registers come first, so that an interrupt on the way stores no secret. The stack is then overwritten by
 * pushes, so that a measurement of the stack pointer includes them. */
#include "base/clear.h"

#if defined(__AVR__)

/* Not naked, because avr-gcc then warns of -fstack-usage. It has no frame anyway.
 * A depth may be an estimate with a margin, and RAM is scarce. If it would reach the variables, this clears
 * single bytes until they begin. */
MOTE_NOINLINE bool mote_clear(bool result, unsigned depth)
{
    register bool kept __asm__("r24") = result;
    register unsigned bytes __asm__("r22") = depth;
    __asm__ volatile("clr r0\n movw r20, r0\n clr r25\n movw r26, r22\n"
                     "in r30, __SP_L__\n in r31, __SP_H__\n"
                     "rjmp 2f\n"
                     "1: push r1\n"
                     "2: in r18, __SP_L__\n in r19, __SP_H__\n"
                     ".weak __heap_start\n subi r18, lo8(__heap_start)\n sbci r19, hi8(__heap_start)\n"
                     "brlo 4f\n"
                     "cp r18, r26\n cpc r19, r27\n brlo 1b\n"
                     "sbiw r26, 1\n"
                     "3: push r1\n push r1\n push r1\n push r1\n"
                     "sbiw r26, 4\n brpl 3b\n"
                     "4: clt\n in r0, __SREG__\n cli\n"
                     "out __SP_H__, r31\n out __SREG__, r0\n out __SP_L__, r30"
                     : "+r"(kept)
                     : "r"(bytes)
                     : "r18", "r19", "r20", "r21", "r25", "r26", "r27", "r30", "r31", "memory");
    return kept;
}

#elif defined(__MSP430__) || defined(__arm__) || defined(MOTE_RV32)

#pragma GCC diagnostic ignored "-Wunused-parameter"

/* Being weak keeps link-time optimisation from assuming that the registers survive. */
__attribute__((naked, weak)) bool mote_clear(bool result, unsigned depth)
{
#if defined(__MSP430__)
    __asm__("clr r11\n clr r14\n mov r1, r15\n"
            "dec r13\n"
#if MOTE_HAS_PUSHM
            "1: .word 0x153F\n" /* pushm #4, r15, which clang's assembler lacks */
#else
            "1: push r14\n push r14\n push r14\n push r14\n"
#endif
            "sub #8, r13\n jge 1b\n"
            "mov r15, r1\n"
            "ret");
#elif defined(__riscv)
    __asm__(".irp r, t0, t1, t2, a3, a4, a5\n li \\r, 0\n .endr\n"
#ifndef __riscv_32e
            ".irp r, a6, a7, t3, t4, t5, t6\n li \\r, 0\n .endr\n"
#endif
            "mv a2, sp\n sub a1, sp, a1\n"
            "1: addi sp, sp, -16\n"
            "sw zero, 0(sp)\n sw zero, 4(sp)\n sw zero, 8(sp)\n sw zero, 12(sp)\n"
            "bltu a1, sp, 1b\n"
            "mv sp, a2\n"
            "ret");
#else
    __asm__(".syntax unified\n"
            "movs r2, #0\n movs r3, #0\n mov ip, sp\n"
#ifdef __ARM_FP
            ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n vmov d\\n, r2, r3\n .endr\n"
#endif
#ifdef __ARM_NEON
            ".irp n, 8, 9, 10, 11, 12, 13, 14, 15\n vmov.i32 q\\n, #0\n .endr\n"
#endif
            "1: push {r0-r3}\n"
            "subs r1, #16\n bgt 1b\n"
            "mov sp, ip\n"
            "bx lr");
#endif
}

#else

#if __has_attribute(zero_call_used_regs)
__attribute__((zero_call_used_regs("all")))
#endif
MOTE_NOINLINE bool mote_clear(bool result, unsigned depth)
{
    volatile size_t below[depth / sizeof(size_t) + 1];
    for (size_t i = 0; i < sizeof below / sizeof *below; i++)
        below[i] = 0;
    return result;
}

#endif
