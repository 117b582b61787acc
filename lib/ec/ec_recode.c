/* Recoding with every bit read as +1 or -1 (Hamburg 2012), so that no digit is zero. */
#include "arith/mp.h"
#include "ec/recode.h"

/* An odd k of magnitude below 2^L is the sum of (2b - 1) 2^i over the L bits b of (k - 1)/2 + 2^(L-1). */
void mote_ec_recode_odd(int8_t *digits, const mote_word *odd, unsigned sign, mote_ec_layout layout)
{
    const unsigned length = layout.teeth * layout.columns;
    mote_word word = odd[0];
    uint8_t column = 0, weight = 1;
    mote_zero(digits, layout.columns);
    for (unsigned position = 1; position <= length; position++) {
        if (position <= sign)
            word = position % MOTE_WORD_BITS ? word >> 1 : odd[position / MOTE_WORD_BITS];
        if (position == length)
            word ^= 1;
        digits[column] = (int8_t)(digits[column] + 2 * (weight & mote_mask(word & 1)) - weight);
        if (layout.comb) {
            if (++column == layout.columns) {
                column = 0;
                weight *= 2;
            }
        } else if ((weight *= 2) >> layout.teeth) {
            column++;
            weight = 1;
        }
    }
}

void mote_ec_recode(int8_t *digits, const mote_scalar k, mote_ec_layout layout)
{
    /* k or k - n, whichever is odd. */
    mote_word odd[MOTE_WORDS(MOTE_SCALAR_BITS + 1)] = {0};
    const mote_word even = mote_mask((k[0] & 1) ^ 1);
    for (unsigned i = 0; i < MOTE_SCALAR_WORDS; i++)
        odd[i] = mote_scalar_order[i] & even;
    mote_mp_sub(odd, k, odd, MOTE_SCALAR_WORDS);
    odd[MOTE_SCALAR_BITS / MOTE_WORD_BITS] |= (mote_word)(even << MOTE_SCALAR_BITS % MOTE_WORD_BITS);
    mote_ec_recode_odd(digits, odd, MOTE_SCALAR_BITS, layout);
    mote_wipe(odd, sizeof odd);
}
