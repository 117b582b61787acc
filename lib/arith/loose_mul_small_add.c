#include "arith/loose.h"

void mote_loose_mul_small_add(mote_loose c, const mote_loose a, const mote_loose b)
{
    mote_fp_wide sum;
    mote_fp_copy(sum, b);
    mote_zero(sum + MOTE_FP_WORDS, sizeof(mote_loose));
    for (mote_count i = 0; i < MOTE_LOOSE_SMALL_WORDS; i++)
        sum[MOTE_FP_WORDS + i] = mote_mp_mul_add(sum + i, a, mote_loose_small[i], MOTE_FP_WORDS);
    mote_loose_reduce(c, sum);
}
