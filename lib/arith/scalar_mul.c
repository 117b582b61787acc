#include "arith/scalar_private.h"

/* Montgomery reduction divides by R, so a second one, after multiplying by R^2, puts that right.
 * For an a of n * R or more, the first leaves c below R but not below n, which is enough for the second. */
void mote_scalar_reduce(mote_scalar c, mote_word *a)
{
    mote_scalar factor;
    mote_copy_rom(factor, mote_scalar_radix_squared, sizeof factor);
    mote_mod_reduce(c, a, &mote_scalar_modulus);
    mote_mp_mul(a, c, factor, MOTE_SCALAR_WORDS);
    mote_mod_reduce(c, a, &mote_scalar_modulus);
}

void mote_scalar_mul(mote_scalar c, const mote_scalar a, const mote_scalar b)
{
    mote_word wide[2 * MOTE_SCALAR_WORDS];
    mote_mp_mul(wide, a, b, MOTE_SCALAR_WORDS);
    mote_scalar_reduce(c, wide);
}
