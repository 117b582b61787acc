#include "mote/xdh.h"

void mote_xdh_keygen_ladder(uint8_t public_key[MOTE_XDH_BYTES], const uint8_t private_key[MOTE_XDH_BYTES])
{
    uint8_t base[MOTE_XDH_BYTES] = {MOTE_XDH_BASE};
    mote_xdh_agree(public_key, private_key, base);
}
