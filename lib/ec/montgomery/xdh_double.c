#include "ec/montgomery/ladder.h"

/* 2M + 2S. */
void mote_xdh_double(mote_xdh_ladder *l, mote_loose plus, mote_loose minus)
{
    mote_loose_sqr(plus, plus);
    mote_loose_sqr(minus, minus);
    mote_loose_mul(l->x2, plus, minus);
    mote_loose_sub(plus, plus, minus);
    mote_loose_mul_small_add(minus, plus, minus);
    mote_loose_mul(l->z2, plus, minus);
}
