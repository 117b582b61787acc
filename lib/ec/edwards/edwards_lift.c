#include "ec/edwards/curve.h"

void mote_edwards_lift(mote_edwards_sum *r)
{
    mote_zero(r->z, sizeof r->z);
    r->z[0] = 1;
    mote_fp_copy(r->e, r->x);
    mote_fp_copy(r->h, r->y);
}
