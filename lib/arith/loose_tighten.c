#include "arith/loose.h"

void mote_loose_tighten(mote_loose a)
{
    mote_loose_wrap(a, 0);
    mote_mod_trim(a, a, 0, &mote_fp_modulus);
}
