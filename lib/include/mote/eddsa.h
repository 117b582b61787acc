/* Ed25519 (RFC 8032), in the parameter set ed25519, without a context or a prehash.
 *
 * Keys and signatures are the RFC's byte strings. A message may be NULL if its size is 0. */
#ifndef MOTE_EDDSA_H
#define MOTE_EDDSA_H

#include "mote/fp.h"

#define MOTE_EDDSA_KEY_BYTES       32
#define MOTE_EDDSA_SIGNATURE_BYTES 64

/* Secret: mote_wipe it after use. Only mote_eddsa_keygen may fill it: signing one message under two different
 * public halves gives the private key away. */
typedef struct {
    uint8_t private_key[MOTE_EDDSA_KEY_BYTES], public_key[MOTE_EDDSA_KEY_BYTES];
} mote_eddsa_pair;

/* A public key of prime order. Only mote_eddsa_decode makes one. */
typedef struct {
    mote_fp x, y;
} mote_eddsa_point;

/* The key pair of a private key, which is random bytes, and may be the pair's own member. */
void mote_eddsa_keygen(mote_eddsa_pair *pair, const uint8_t private_key[MOTE_EDDSA_KEY_BYTES]);

/* Reads the message twice, so it must neither change meanwhile nor overlap the signature. */
void mote_eddsa_sign(uint8_t signature[MOTE_EDDSA_SIGNATURE_BYTES], const mote_eddsa_pair *pair,
                     const uint8_t *message, size_t size);

/* Decoding and verifying handle no secret, so their time varies. */

/* Accepts exactly the canonical encodings of the points of the prime order n, as every key from
 * mote_eddsa_keygen is. It fails, with nothing of use in the point, on a y of p or more, and on a point that
 * is off the curve, has small order, or has a part of small order. The RFC allows the last two. */
bool mote_eddsa_decode(mote_eddsa_point *point, const uint8_t public_key[MOTE_EDDSA_KEY_BYTES]);

/* Accepts (R, S) exactly if S is below n, and R is the canonical encoding of SB - kA, where A is the key and
 * k = SHA-512(R || A || message) mod n. The equation is not multiplied by the cofactor, so an R with a part
 * of small order fails. R may be the neutral point. */
bool mote_eddsa_verify(const uint8_t signature[MOTE_EDDSA_SIGNATURE_BYTES],
                       const mote_eddsa_point *public_key, const uint8_t *message, size_t size);

#endif
