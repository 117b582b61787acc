/* What the scalar functions share. */
#ifndef MOTE_ARITH_SCALAR_PRIVATE_H
#define MOTE_ARITH_SCALAR_PRIVATE_H

#include "arith/mod.h"
#include "mote/scalar.h"

extern MOTE_ROM mote_modulus mote_scalar_modulus;
extern MOTE_ROM mote_word mote_scalar_radix_squared[MOTE_SCALAR_WORDS];

/* c = a mod n, for any double-length a, which it overwrites. */
void mote_scalar_reduce(mote_scalar c, mote_word *a);

#endif
