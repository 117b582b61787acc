/* What the functions of mote/eddsa.h share. Words are little-endian, so a number's bytes are its encoding. */
#ifndef MOTE_EC_EDWARDS_EDDSA_H
#define MOTE_EC_EDWARDS_EDDSA_H

#include "arith/scalar_private.h"
#include "ec/edwards/curve.h"
#include "mote/eddsa.h"

#define MOTE_EDDSA_BYTES MOTE_EDDSA_KEY_BYTES /* of a point, and of a scalar */

/* The encoding of a point whose coordinates are in [0, p). */
MOTE_INLINE void mote_eddsa_pack(uint8_t *bytes, const mote_loose x, const mote_loose y)
{
    mote_copy(bytes, y, MOTE_EDDSA_BYTES);
    bytes[MOTE_EDDSA_BYTES - 1] |= (uint8_t)(x[0] << 7);
}

/* The encoding of any point, which it overwrites. */
void mote_eddsa_encode(uint8_t *bytes, mote_edwards_sum *p);

/* c = SHA-512(first || second || message) mod n. The second part may be NULL, for none. */
void mote_eddsa_hash(mote_scalar c, const uint8_t *first, const uint8_t *second, const uint8_t *message,
                     size_t size);

/* r = sB - kA, for s and k below n. */
void mote_eddsa_difference_vartime(mote_edwards_sum *r, const mote_scalar s, const mote_scalar k,
                                   const mote_eddsa_point *a);

/* Generated: B, 3B, 5B and so on; d; the square root 2^((p - 1)/4) of -1; and those of eddsa_decode.c. */
extern MOTE_ROM mote_edwards_entry mote_eddsa_odd_multiples[1 << (MOTE_EDDSA_FLASH_WIDTH - 2)];
extern MOTE_ROM mote_word mote_eddsa_d[MOTE_FP_WORDS], mote_eddsa_i[MOTE_FP_WORDS];
extern MOTE_ROM mote_word mote_eddsa_scale[MOTE_FP_WORDS], mote_eddsa_slope[MOTE_FP_WORDS],
    mote_eddsa_root[MOTE_FP_WORDS];

#endif
