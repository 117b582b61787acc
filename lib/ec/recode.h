/* Scalars as odd, signed digits. */
#ifndef MOTE_EC_RECODE_H
#define MOTE_EC_RECODE_H

#include "mote/scalar.h"

/* How bits make digits: each of `columns` digits takes `teeth` bits. They are adjacent, or in a comb they are
 * `columns` apart. */
typedef struct {
    uint8_t teeth, columns;
    bool comb;
} mote_ec_layout;

/* Writes one odd digit for each column, in constant time. The layout covers MOTE_SCALAR_BITS. */
void mote_ec_recode(int8_t *digits, const mote_scalar k, mote_ec_layout layout);
/* The same for an odd number in two's complement, whose sign is bit `sign`. */
void mote_ec_recode_odd(int8_t *digits, const mote_word *odd, unsigned sign, mote_ec_layout layout);

#endif
