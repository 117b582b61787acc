#include "ec/edwards/eddsa/eddsa.h"
#include "mote/sha512.h"

void mote_eddsa_encode(uint8_t *bytes, mote_edwards_sum *p)
{
    mote_loose_inv(p->z, p->z);
    mote_loose_mul(p->x, p->x, p->z);
    mote_loose_mul(p->y, p->y, p->z);
    mote_loose_tighten(p->x);
    mote_loose_tighten(p->y);
    mote_eddsa_pack(bytes, p->x, p->y);
}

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
