#include "ec/edwards/curve.h"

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
