/* The ladder of Montgomery (1987) on v^2 = u^3 + Au^2 + u. The field's small constant is (A + 2)/4. */
#ifndef MOTE_EC_MONTGOMERY_LADDER_H
#define MOTE_EC_MONTGOMERY_LADDER_H

#include "arith/loose.h"
#include "mote/xdh.h"

/* Two points (x : z), whose difference has the coordinate u. */
typedef struct {
    mote_loose x2, z2, x3, z3, u;
} mote_xdh_ladder;

/* (P2, P3) becomes (2 P2, P2 + P3), or with a mask of all ones (2 P3, P2 + P3). */
void mote_xdh_step(mote_xdh_ladder *l, mote_word mask);
/* P2 = 2(x : z), given x + z and x - z, which it overwrites. They may lie in P3. */
void mote_xdh_double(mote_xdh_ladder *l, mote_loose plus, mote_loose minus);

#endif
