#include "ec/montgomery/ladder.h"

/* 5M + 4S. The sum is the same either way round, so only the point to double is chosen. */
void mote_xdh_step(mote_xdh_ladder *l, mote_word mask)
{
    mote_loose plus, minus, t;
    mote_loose_add(plus, l->x2, l->z2);
    mote_loose_sub(minus, l->x2, l->z2);
    mote_loose_add(l->x2, l->x3, l->z3);
    mote_loose_sub(l->z2, l->x3, l->z3);
    mote_loose_mul(l->x3, plus, l->z2);
    mote_loose_mul(t, minus, l->x2);
    mote_fp_copy_if(plus, l->x2, mask);
    mote_fp_copy_if(minus, l->z2, mask);

    mote_loose_sub(l->z3, l->x3, t);
    mote_loose_add(l->x3, l->x3, t);
    mote_loose_sqr(l->x3, l->x3);
    mote_loose_sqr(l->z3, l->z3);
    mote_loose_mul(l->z3, l->z3, l->u);
    mote_xdh_double(l, plus, minus);
}
