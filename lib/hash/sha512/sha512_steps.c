#include "hash/sha512/steps.h"

enum { NEW, A, B, C, D, E, F, G, H };

MOTE_INLINE uint64_t rotate(uint64_t x, unsigned n)
{
    return x >> n | x << (64 - n);
}

#if MOTE_WORD_BITS == 16
/* clang branches on the carries of a 64-bit addition on MSP430. */
static MOTE_NOINLINE uint64_t add(uint64_t a, uint64_t b)
{
    union {
        uint64_t lane;
        mote_word words[4];
    } x = {a}, y = {b};
    mote_dword sum = 0;
    for (unsigned i = 0; i < 4; i++)
        x.words[i] = (mote_word)(sum = (sum >> MOTE_WORD_BITS) + x.words[i] + y.words[i]);
    return x.lane;
}
#else
#define add(a, b) ((a) + (b))
#endif

void mote_sha512_round(uint64_t *v, const uint64_t *w, MOTE_ROM uint64_t *constant)
{
    uint64_t x = v[E], sum = add(add(v[H], *w), *constant);
    sum = add(sum, v[G] ^ (x & (v[F] ^ v[G])));
    sum = add(sum, rotate(x, 14) ^ rotate(x, 18) ^ rotate(x, 41));
    v[D] = add(v[D], sum);
    x = v[A];
    sum = add(sum, (x & v[B]) | (v[C] & (x | v[B])));
    v[NEW] = add(sum, rotate(x, 28) ^ rotate(x, 34) ^ rotate(x, 39));
}

void mote_sha512_expand(uint64_t *w, const uint64_t *w1, const uint64_t *w14, const uint64_t *w9)
{
    const uint64_t sum = add(add(*w, *w9), rotate(*w1, 1) ^ rotate(*w1, 8) ^ *w1 >> 7);
    *w = add(sum, rotate(*w14, 19) ^ rotate(*w14, 61) ^ *w14 >> 6);
}

void mote_sha512_add(uint64_t *c, const uint64_t *a)
{
    *c = add(*c, *a);
}
