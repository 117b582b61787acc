#include "ec/edwards/curve.h"

/* 3M + 4S. */
void mote_edwards_double(mote_edwards_sum *r)
{
    mote_loose_add(r->e, r->x, r->y);
    mote_loose_sqr(r->e, r->e);
    mote_loose_sqr(r->x, r->x);
    mote_loose_sqr(r->y, r->y);
    mote_loose_sqr(r->z, r->z);
    mote_loose_add(r->h, r->x, r->y);
    mote_loose_sub(r->e, r->h, r->e);
    mote_loose_sub(r->y, r->x, r->y); /* G */
    mote_loose_add(r->z, r->z, r->z);
    mote_loose_add(r->z, r->z, r->y); /* F */
    mote_loose_mul(r->x, r->e, r->z);
    mote_loose_mul(r->z, r->z, r->y);
    mote_loose_mul(r->y, r->y, r->h);
}
