#include "arith/loose.h"

void mote_loose_inv(mote_loose c, const mote_loose a)
{
    MOTE_COUNT(inv);
    mote_fp_copy(c, a);
    mote_loose_tighten(c);
    mote_mod_inv(c, c, &mote_fp_modulus, false);
}
