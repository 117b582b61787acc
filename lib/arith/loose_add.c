#include "arith/loose.h"

void mote_loose_add(mote_loose c, const mote_loose a, const mote_loose b)
{
    MOTE_COUNT(add);
    mote_loose_wrap(c, mote_mp_add(c, a, b, MOTE_FP_WORDS));
}
