#include "ec/edwards/eddsa/eddsa.h"
#include "mote/sha512.h"

void mote_eddsa_hash(mote_scalar c, const uint8_t *first, const uint8_t *second, const uint8_t *message,
                     size_t size)
{
    mote_word digest[2 * MOTE_SCALAR_WORDS];
    mote_sha512 hash;
    mote_sha512_init(&hash);
    mote_sha512_update(&hash, first, MOTE_EDDSA_BYTES);
    mote_sha512_update(&hash, second, second ? MOTE_EDDSA_BYTES : 0);
    mote_sha512_update(&hash, message, size);
    mote_sha512_final(&hash, (uint8_t *)digest);
    mote_scalar_reduce(c, digest);
    mote_wipe(digest, sizeof digest);
}
