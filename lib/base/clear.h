/* Clearing what an operation leaves behind: the stack below its caller, and the registers and units.
 *
 * A public function on secrets is a body that is never inlined, and a wrapper of one line:
 *
 *     bool mote_xdh_agree(...) { return MOTE_CLEARED(mote_xdh_agree, xdh_agree(...)); }
 *
 * Only the compiler knows how deep a body goes. So the wrapper reads that from a constant, which
 * stack_depths.awk works out from the object files. */
#ifndef MOTE_BASE_CLEAR_H
#define MOTE_BASE_CLEAR_H

#include "mote/base.h"
#include "mote/public.h"
#include "mote_target.h"

/* Overwrites `depth` bytes of stack below the return address, and every scratch register. Returns `result`.
 * On an AVR, the depth is a multiple of 4. */
bool mote_clear(bool result, unsigned depth);

/* Unoptimised code goes far deeper, so a file of estimates has a depth for each. */
#ifdef __OPTIMIZE__
#define MOTE_DEPTH_OF(name) MOTE_TAGGED(name##_stack_depth, MOTE_DEPTH_TAG)
#else
#define MOTE_DEPTH_OF(name) MOTE_TAGGED(name##_O0_stack_depth, MOTE_DEPTH_TAG)
#endif

/* Libraries that are built apart share names, such as those of the hashes. Each has a tag of its own in
 * mote_target.h, so that a function reads the depth from the library that it was taken from. */
#ifndef MOTE_DEPTH_TAG
#define MOTE_DEPTH_TAG
#endif
#define MOTE_TAGGED(name, tag) MOTE_JOINED(name, tag)
#define MOTE_JOINED(name, tag) name##tag
#define MOTE_QUOTED(name)      #name

/* On a microcontroller a depth is a symbol's value, and so takes no memory. A loader may move every symbol of
 * position-independent code, even the one whose value is 0. */
#if (defined(__arm__) || defined(MOTE_RV32)) && defined(__PIC__)
#define MOTE_DEPTH(name)                                                                                     \
    __extension__({                                                                                          \
        extern const char MOTE_DEPTH_OF(name)[], mote_depth_origin[];                                        \
        (unsigned)MOTE_DEPTH_OF(name) - (unsigned)mote_depth_origin;                                         \
    })
#elif defined(__AVR__) || defined(__MSP430__) || defined(__arm__) || defined(MOTE_RV32)
#define MOTE_DEPTH(name)                                                                                     \
    __extension__({                                                                                          \
        extern const char MOTE_DEPTH_OF(name)[];                                                             \
        (unsigned)MOTE_DEPTH_OF(name);                                                                       \
    })
#else
#define MOTE_DEPTH(name)                                                                                     \
    __extension__({                                                                                          \
        extern const uint32_t MOTE_DEPTH_OF(name);                                                           \
        MOTE_DEPTH_OF(name);                                                                                 \
    })
#endif

#if MOTE_GUARDED

#define MOTE_BODY static MOTE_NOINLINE

/* The last statement keeps this from being a tail call, which would clear from too high an address. */
#define MOTE_CLEAR_AFTER(name, result)                                                                       \
    MOTE_CLEAR_UNITS();                                                                                      \
    bool cleared = mote_clear(result, MOTE_DEPTH(name));                                                     \
    __asm__ volatile("" : : : "memory")

#define MOTE_CLEARED(name, call)                                                                             \
    __extension__({                                                                                          \
        bool accepted = call;                                                                                \
        MOTE_PUBLIC(accepted, "an operation tells its caller whether it succeeded");                         \
        MOTE_CLEAR_AFTER(name, accepted);                                                                    \
        cleared;                                                                                             \
    })

#define MOTE_CLEARED_VOID(name, call)                                                                        \
    do {                                                                                                     \
        call;                                                                                                \
        MOTE_CLEAR_AFTER(name, false);                                                                       \
        (void)cleared;                                                                                       \
    } while (0)

/* Tells stack_depths.awk where a call through a pointer goes in a default operation: to the functions of this
 * name, or to those that the table of this name lists. It is a label, and links nothing. */
#define MOTE_MAY_CALL(name) __asm__ volatile("mote_calls." MOTE_QUOTED(name) ".%=:" : :)

#else

#define MOTE_BODY                     static inline
#define MOTE_CLEARED(name, call)      (call)
#define MOTE_CLEARED_VOID(name, call) (call)
#define MOTE_MAY_CALL(name)           ((void)0)

#endif

/* A function pointer, with the same remark. */
#define MOTE_VIA(name, pointer)                                                                              \
    __extension__({                                                                                          \
        MOTE_MAY_CALL(name);                                                                                 \
        pointer;                                                                                             \
    })

/* The MSP430's multiplier keeps its operands and their product, until it multiplies 0 by 0. */
MOTE_INLINE void mote_clear_multiplier(void)
{
#if MOTE_MULTIPLIER_BITS == 32
    __asm__ volatile("clr &0x4D0\n clr &0x4D2\n clr &0x4E0\n clr &0x4E2");
#elif MOTE_MULTIPLIER_BITS == 16
    __asm__ volatile("clr &0x130\n clr &0x138");
#endif
}

/* ae/cipher.h redefines it. */
#define MOTE_CLEAR_UNITS() mote_clear_multiplier()

#endif
