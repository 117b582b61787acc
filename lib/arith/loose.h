/* F(p) for a prime p = 2^MOTE_FP_BITS - MOTE_LOOSE_GAP just below a power of two, with no final subtraction.
 *
 * An element is any words at all, and stands for their value modulo p, free of the scale of fp.h. A carry out
 * of the top is worth MOTE_LOOSE_WRAP = R mod p, which is below 128. The copying and swapping of fp.h apply.
 * An output may be the same array as an input. `arith/<cpu>/loose.py` may replace any function. */
#ifndef MOTE_ARITH_LOOSE_H
#define MOTE_ARITH_LOOSE_H

#include "arith/fp_private.h"

/* The bits of the top word that p leaves free: at least one. */
#define MOTE_LOOSE_SPARE_BITS (MOTE_FP_WORDS * MOTE_WORD_BITS - MOTE_FP_BITS)

typedef mote_word mote_loose[MOTE_FP_WORDS];

/* A curve's one small constant. */
extern MOTE_ROM mote_word mote_loose_small[MOTE_LOOSE_SMALL_WORDS];

void mote_loose_add(mote_loose c, const mote_loose a, const mote_loose b);
void mote_loose_sub(mote_loose c, const mote_loose a, const mote_loose b);
void mote_loose_mul(mote_loose c, const mote_loose a, const mote_loose b);
void mote_loose_sqr(mote_loose c, const mote_loose a);
/* c = a * small + b. */
void mote_loose_mul_small_add(mote_loose c, const mote_loose a, const mote_loose b);
/* c = 1/a, and 0 for a = 0. */
void mote_loose_inv(mote_loose c, const mote_loose a);
/* Brings a into [0, p). */
void mote_loose_tighten(mote_loose a);

/* The steps of the portable functions. Both leave c below 2p. */

/* c += carry * R, for a carry below 128. */
void mote_loose_wrap(mote_loose c, mote_word carry);
/* c = a, for any words. */
void mote_loose_reduce(mote_loose c, const mote_fp_wide a);

#endif
