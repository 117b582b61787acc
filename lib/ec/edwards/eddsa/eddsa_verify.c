#include "ec/edwards/eddsa/eddsa.h"

bool mote_eddsa_verify(const uint8_t signature[MOTE_EDDSA_SIGNATURE_BYTES],
                       const mote_eddsa_point *public_key, const uint8_t *message, size_t size)
{
    mote_scalar s, k;
    mote_eddsa_point r;
    mote_copy(s, signature + MOTE_EDDSA_BYTES, sizeof s);
    mote_mod_load(k, &mote_scalar_modulus);
    if (!mote_mp_sub(k, s, k, MOTE_SCALAR_WORDS) || !mote_eddsa_decompress(&r, signature))
        return false;
    mote_eddsa_pack((uint8_t *)k, public_key->x, public_key->y);
    mote_eddsa_hash(k, signature, (uint8_t *)k, message, size);
    return mote_eddsa_holds_vartime(s, &r, k, public_key);
}
