#include "arith/loose.h"

void mote_loose_sqr(mote_loose c, const mote_loose a)
{
    mote_fp_wide product;
    MOTE_COUNT(sqr);
    mote_fp_sqr_unreduced(product, a);
    mote_loose_reduce(c, product);
}
