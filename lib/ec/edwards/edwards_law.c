#include "ec/edwards/curve.h"

void mote_edwards_lift(mote_edwards_sum *r)
{
    mote_zero(r->z, sizeof r->z);
    r->z[0] = 1;
    mote_fp_copy(r->e, r->x);
    mote_fp_copy(r->h, r->y);
}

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

/* 7M. */
void mote_edwards_add(mote_edwards_sum *r, const mote_edwards_entry *p, bool subtract)
{
    mote_loose_mul(r->e, r->e, r->h);
    mote_loose_mul(r->e, r->e, p->product);
    mote_loose_sub(r->h, r->y, r->x);
    mote_loose_add(r->y, r->y, r->x);
    mote_loose_mul(r->h, r->h, subtract ? p->plus : p->minus);
    mote_loose_mul(r->y, r->y, subtract ? p->minus : p->plus);
    if (subtract) {
        mote_loose_add(r->x, r->z, r->e);
        mote_loose_sub(r->z, r->z, r->e);
    } else {
        mote_loose_sub(r->x, r->z, r->e); /* F */
        mote_loose_add(r->z, r->z, r->e); /* G */
    }
    mote_loose_sub(r->e, r->y, r->h);
    mote_loose_add(r->h, r->y, r->h);
    mote_loose_mul(r->y, r->z, r->h);
    mote_loose_mul(r->z, r->z, r->x);
    mote_loose_mul(r->x, r->x, r->e);
}
