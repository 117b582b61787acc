#include "arith/loose.h"

void mote_loose_mul(mote_loose c, const mote_loose a, const mote_loose b)
{
    mote_fp_wide product;
    MOTE_COUNT(mul);
    mote_fp_mul_unreduced(product, a, b);
    mote_loose_reduce(c, product);
}
