/* Diffie-Hellman on a Montgomery curve (RFC 7748): with the parameter set x25519, X25519.
 *
 * Keys and secrets are the RFC's little-endian strings. Any bytes are a key, private or public, so there is
 * nothing to validate. An output may be the same array as an input. */
#ifndef MOTE_XDH_H
#define MOTE_XDH_H

#include "mote/word.h"

#define MOTE_XDH_BYTES MOTE_BYTES(MOTE_FP_BITS)

/* The public key of a private key, which is random bytes. */
void mote_xdh_keygen(uint8_t public_key[MOTE_XDH_BYTES], const uint8_t private_key[MOTE_XDH_BYTES]);
/* The same, several times slower, with no table: it links hardly more than mote_xdh_agree. */
void mote_xdh_keygen_ladder(uint8_t public_key[MOTE_XDH_BYTES], const uint8_t private_key[MOTE_XDH_BYTES]);

/* The secret is not uniform, so derive keys from it with a KDF. Fails, with a secret of all zeros, if the
 * public key has small order. */
bool mote_xdh_agree(uint8_t secret[MOTE_XDH_BYTES], const uint8_t private_key[MOTE_XDH_BYTES],
                    const uint8_t public_key[MOTE_XDH_BYTES]);

#endif
