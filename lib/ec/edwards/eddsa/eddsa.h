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

/* The encoding of kB. */
void mote_eddsa_commit(uint8_t *bytes, const mote_scalar k);
/* Any point of the curve, from its canonical encoding. */
bool mote_eddsa_decompress(mote_eddsa_point *point, const uint8_t *bytes);
/* It brings a into [0, p). */
bool mote_eddsa_is_zero(mote_loose a);

/* c = SHA-512(first || second || message) mod n. The second part may be NULL, for none. */
void mote_eddsa_hash(mote_scalar c, const uint8_t *first, const uint8_t *second, const uint8_t *message,
                     size_t size);

/* Finds an odd t below 2^127, and replaces k, which is below n, by tk or -tk mod n: true for the second. The
 * new k seldom has much more than 128 bits. */
bool mote_eddsa_shorten_vartime(mote_scalar k, mote_scalar t);
/* Whether sB = R + kA, for s and k below n, which it overwrites, and an A of the order n. */
bool mote_eddsa_holds_vartime(mote_scalar s, const mote_eddsa_point *r, mote_scalar k,
                              const mote_eddsa_point *a);

#define MOTE_EDDSA_FLASH_ENTRIES (1 << (MOTE_EDDSA_FLASH_WIDTH - 2))

/* Generated: B, 3B, 5B and so on, then 2^128 times each; d; the square root 2^((p - 1)/4) of -1; and the
 * constants of eddsa_decode.c. */
extern MOTE_ROM mote_edwards_entry mote_eddsa_odd_multiples[2 * MOTE_EDDSA_FLASH_ENTRIES];
extern MOTE_ROM mote_word mote_eddsa_d[MOTE_FP_WORDS], mote_eddsa_i[MOTE_FP_WORDS];
extern MOTE_ROM mote_word mote_eddsa_scale[MOTE_FP_WORDS], mote_eddsa_slope[MOTE_FP_WORDS],
    mote_eddsa_root[MOTE_FP_WORDS];

#endif
