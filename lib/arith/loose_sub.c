#include "arith/loose.h"

/* ~b is R - 1 - b, so adding p + 1 - (R mod p) as well leaves a - b, and no sum is negative. */
void mote_loose_sub(mote_loose c, const mote_loose a, const mote_loose b)
{
    MOTE_COUNT(add);
    mote_dword sum = 0;
#define STEP(i, p)                                                                                           \
    *c = (mote_word)(sum = mote_high(sum) + *a + (mote_word) ~*b + (i ? p : p + 1 - MOTE_LOOSE_WRAP));       \
    MOTE_NEXT_WORDS(a, b, c);
    MOTE_FP_EACH_WORD(STEP)
#undef STEP
    mote_loose_wrap(c - MOTE_FP_WORDS, (mote_word)mote_high(sum));
}
