#include "ec/edwards/eddsa/eddsa.h"

bool mote_eddsa_verify(const uint8_t signature[MOTE_EDDSA_SIGNATURE_BYTES],
                       const mote_eddsa_point *public_key, const uint8_t *message, size_t size)
{
    mote_scalar s, k;
    mote_edwards_sum sum;
    uint8_t *bytes = (uint8_t *)k;
    mote_copy(s, signature + MOTE_EDDSA_BYTES, sizeof s);
    mote_mod_load(k, &mote_scalar_modulus);
    if (!mote_mp_sub(k, s, k, MOTE_SCALAR_WORDS))
        return false;
    mote_eddsa_pack(bytes, public_key->x, public_key->y);
    mote_eddsa_hash(k, signature, bytes, message, size);
    mote_eddsa_difference_vartime(&sum, s, k, public_key);
    mote_eddsa_encode(bytes, &sum);
    return mote_equal(bytes, signature, MOTE_EDDSA_BYTES);
}
